#!/usr/bin/env python3
"""Checks that another platform gives the very bits that the host's picohlo command gives."""

import argparse
import json
import re
import shlex
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path


def results(command: list[str], case: Path, *flags: str) -> list[bytes]:
    """The .npy files that `picohlo run` writes for a case."""
    words = [*command, "run", str(case / "module.hlo"), *flags]
    for name in ("weights", "inputs"):
        if (case / f"{name}.npz").exists():
            words += [f"--{name}", str(case / f"{name}.npz")]
    if (case / "case.json").exists():
        words += json.loads((case / "case.json").read_text()).get("flags", [])
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output.npz")
        subprocess.run([*words, "--output", str(output)], check=True, stdout=subprocess.DEVNULL)
        with zipfile.ZipFile(output) as archive:
            return [archive.read(name) for name in archive.namelist()]


def command_agrees(host: list[str], other: list[str], case: Path, *flags: str) -> bool:
    return results(host, case, *flags) == results(other, case, *flags)


def firmware_agrees(host: list[str], firmware: list[str], case: Path, *flags: str) -> bool:
    """It prints `score_bits`, and the bits of each f32 of its one result."""
    line = re.findall(r"^score_bits (.+)", subprocess.check_output(firmware, text=True), re.M)[0]
    bits = [int(word) for word in line.split()]
    (array,) = results(host, case, *flags)
    elements = array[array.index(b"\n", 10) + 1 :]
    return elements == struct.pack(f"<{len(bits)}I", *bits)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", type=shlex.split, help="the host's picohlo")
    parser.add_argument("other", type=shlex.split, help="the words that run the other platform's")
    parser.add_argument("folders", nargs="+", type=Path, help="cases, or folders of cases")
    parser.add_argument("--firmware", action="store_true", help="`other` has the one case built in")
    parser.add_argument("--weights-in-place", action="store_true", help="as `other` has them")
    arguments = parser.parse_args()
    flags = ["--weights-in-place"] if arguments.weights_in_place else []
    host, other = arguments.host, arguments.other
    agrees = firmware_agrees if arguments.firmware else command_agrees
    cases = sorted(path.parent for top in arguments.folders for path in top.rglob("module.hlo"))
    failed = [case for case in cases if not agrees(host, other, case, *flags)]
    for case in failed:
        print(f"{case}: the bits differ")
    print(f"{len(cases) - len(failed)} passed, {len(failed)} failed")
    return 0 if cases and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
