; Installs for the current user alone, so it needs no administrator.
Unicode true
!if /FileExists "${NSISDIR}\Stubs\zlib-amd64-unicode" ; Debian's NSIS has it.
  Target amd64-unicode
!endif
RequestExecutionLevel user
ManifestDPIAware true
Name "Frontrace"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Frontrace"

!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Frontrace"
!define ARCHIVE "Software\Classes\Frontrace.Archive"
!define PYTHON "$INSTDIR\runtime\pythonw.exe"
!define START "-I -m frontrace_app"
!define ICON "$INSTDIR\frontrace.ico"

!include MUI2.nsh
!define MUI_ICON "frontrace.ico"
!define MUI_UNICON "frontrace.ico"
!define MUI_FINISHPAGE_RUN "${PYTHON}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${START}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Remove the program, but never from under a running tuning, and nothing that a user put beside it.
!macro RemoveProgram
  ClearErrors
  Delete "$INSTDIR\runtime\python311.dll"
  IfErrors 0 +3
    MessageBox MB_ICONSTOP "Frontrace is running. Close it, then try again." /SD IDOK
    Abort
  RMDir /r "$INSTDIR\runtime"
  RMDir /r "$INSTDIR\licences"
!macroend

Section
  IfFileExists "$INSTDIR\frontrace.cmd" 0 install
  !insertmacro RemoveProgram
  install:
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; Where the shortcuts start.
  CreateShortcut "$SMPROGRAMS\Frontrace.lnk" "${PYTHON}" "${START}" "${ICON}"
  CreateShortcut "$DESKTOP\Frontrace.lnk" "${PYTHON}" "${START}" "${ICON}"
  CreateShortcut "$SMPROGRAMS\Frontrace command line.lnk" "$SYSDIR\cmd.exe" \
    '/k set "PATH=$INSTDIR;%PATH%"' "${ICON}"

  ; Other programs use .h5 too, so Frontrace joins them and displaces none.
  WriteRegStr HKCU "${ARCHIVE}" "" "Frontrace archive"
  WriteRegStr HKCU "${ARCHIVE}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${ARCHIVE}\Application" "ApplicationName" "Frontrace"
  WriteRegStr HKCU "${ARCHIVE}\shell\open\command" "" '"${PYTHON}" ${START} "%1"'
  WriteRegStr HKCU "Software\Classes\.h5\OpenWithProgids" "Frontrace.Archive" ""

  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "Frontrace"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${ICON}"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\frontrace.cmd"
  Delete "${ICON}"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Frontrace.lnk"
  Delete "$SMPROGRAMS\Frontrace command line.lnk"
  Delete "$DESKTOP\Frontrace.lnk"
  DeleteRegKey HKCU "${ARCHIVE}"
  DeleteRegValue HKCU "Software\Classes\.h5\OpenWithProgids" "Frontrace.Archive"
  DeleteRegKey HKCU "${UNINSTALL}"
SectionEnd
