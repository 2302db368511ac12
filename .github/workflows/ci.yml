name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git gcc python3 python3-venv
      - uses: actions/checkout@v4
      - run: python3 packaging/run.py test

  # Each build runs the self-test in its bundle. Then the installed copy runs it, with the window.
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y binutils bzip2 git python3 xvfb xz-utils
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: python3 packaging/build.py linux
      - run: dpkg --install dist/*.deb && xvfb-run frontrace self-test
      - uses: actions/upload-artifact@v4
        with: { name: linux, path: dist }

  windows:
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"
      - run: python packaging/build.py windows
      - run: |
          Start-Process (Get-Item dist\*-setup.exe) -ArgumentList /S -Wait
          & "$env:LOCALAPPDATA\Programs\Frontrace\frontrace.cmd" self-test
      - uses: actions/upload-artifact@v4
        with: { name: windows, path: dist }

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - uses: mamba-org/setup-micromamba@v2
      - run: python packaging/build.py macos
      - run: |
          hdiutil attach dist/*.dmg
          /Volumes/Frontrace/Frontrace.app/Contents/MacOS/frontrace self-test
      - uses: actions/upload-artifact@v4
        with: { name: macos, path: dist }
