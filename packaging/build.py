"""Build the installers into `dist`. Needs Python 3.11 or newer, micromamba and a network.

python3 packaging/build.py linux     on Debian: a .deb and a portable archive
python3 packaging/build.py windows   on Windows, or on Linux with Wine: an NSIS installer
python3 packaging/build.py macos     on a Mac: a disk image
"""

import sys

import linux
import macos
import windows
from bundle import DIST

BUILDERS = {"linux": linux.build, "windows": windows.build, "macos": macos.build}

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in BUILDERS:
        sys.exit(__doc__)
    DIST.mkdir(exist_ok=True)
    for product in BUILDERS[sys.argv[1]]():
        print(f"Built {product} ({product.stat().st_size / 1e6:.0f} MB)")
