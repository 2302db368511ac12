"""Run by the bundle's Python as it starts, in the application and in each worker."""

import sys

# Packages on PYTHONPATH or in the user's folder may add to the bundle's, but not replace them.
sys.path.sort(key=lambda folder: not folder.startswith(sys.prefix))

# A worker started by pythonw.exe has no hidden console, so each of its targets would open one.
sys.executable = sys.executable.replace("pythonw.exe", "python.exe")
