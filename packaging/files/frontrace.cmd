@setlocal
@set PYTHONHOME=
@"%~dp0runtime\python.exe" -I -m frontrace_app %*
