#!/usr/bin/env python3
"""Checks that kImageFingerprint is the hash of the sources that give an image its meaning.

A runtime takes only images with its own fingerprint, so no change to a kernel or its parameters can
make it misread an older one. Comments and spacing do not count.
"""

import argparse
import os
import re
import sys
import zlib
from pathlib import Path

FOLDERS = ["interp/kernels", "interp/math", "interp/runtime", "interp/simd"]
OTHERS = [Path("hlo/types/element_type.h")]
HOME = Path("interp/runtime/file_format.cc")
CONSTANT = r"(?<=kImageFingerprint = )0x[0-9a-f]{8}"


def fingerprint() -> str:
    paths = sorted(path for folder in FOLDERS for path in Path(folder).rglob("*")) + OTHERS
    crc = 0
    for path in paths:
        if path.suffix in (".cc", ".h", ".inc") and "test" not in str(path) and path != HOME:
            crc = zlib.crc32(re.sub(r"//.*|\s", "", path.read_text()).encode(), crc)
    return f"0x{crc:08x}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help=f"put the hash in {HOME}")
    arguments = parser.parse_args()
    os.chdir(Path(__file__).resolve().parents[2])
    text = HOME.read_text()
    wanted, count = re.subn(CONSTANT, fingerprint(), text)
    if count == 1 and arguments.write:
        HOME.write_text(wanted)
    elif count != 1 or wanted != text:
        print("the runtime or a kernel has changed: run tools/ci/fingerprint.py --write")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
