#!/usr/bin/env python3
"""Checks that an image which the host makes for a device is the one that the device makes.

It must also give the host's bits there. The device is aarch64, with the picohlo command, or a
Cortex-M4, with the firmware //tools/board:recompile.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

EXTERNAL_RAM = "0x21000000"


def arrays_of(path: Path) -> list[bytes]:
    """The elements of each array of an .npz, in the order of their numbers."""
    if not path.exists():
        return []
    with zipfile.ZipFile(path) as archive:
        names = sorted(archive.namelist(), key=lambda name: (len(name), name))
        files = [archive.read(name) for name in names]
    return [file[file.index(b"\n", 10) + 1 :] for file in files]


def option(case: Path, name: str) -> list[str]:
    path = case / f"{name}.npz"
    return [f"--{name}", str(path)] if path.exists() else []


def spec_of(case: Path) -> dict[str, list[str]]:
    path = case / "case.json"
    return dict(json.loads(path.read_text())) if path.exists() else {}


def call(*words: str | Path) -> None:
    subprocess.run(words, check=True, capture_output=True, text=True)


def fault(module: Path, arguments: argparse.Namespace) -> str | None:
    case = module.parent
    inputs = option(case, "inputs")
    model = [str(module), *option(case, "weights"), *inputs, *spec_of(case).get("flags", [])]
    compile_words = ["compile", *model, "--target", arguments.target, "--output"]
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs, want, got = (Path(folder, name) for name in ("a", "b", "want", "got"))
        call(*arguments.host, *compile_words, ours)
        call(*arguments.host, "run", *model, "--output", want)
        if arguments.firmware:
            memory = ours.read_bytes()
            for array in arrays_of(case / "inputs.npz"):
                memory += bytes(-len(memory) % 64) + array
            ours.write_bytes(memory)
            loader = ["-device", f"loader,file={ours},addr={EXTERNAL_RAM},force-raw=on"]
            said = subprocess.check_output([*arguments.device, *loader], text=True, timeout=300)
            same_bytes = "same bytes" in said
            sums = [int(number) for number in re.findall(r"^crc (\d+)", said, re.M)]
            same_bits = sums == [zlib.crc32(array) for array in arrays_of(want)]
        else:
            # QEMU is slow to map an arena as large as the memory.
            arena = ["--arena-bytes", "256000000"]
            call(*arguments.device, *compile_words, theirs, *arena)
            call(*arguments.device, "run", ours, *inputs, "--output", got, *arena)
            same_bytes = ours.read_bytes() == theirs.read_bytes()
            same_bits = arrays_of(want) == arrays_of(got)
    if not same_bytes:
        return "the device makes another image"
    # The transcendentals of f64 are the C library's, so they may differ between platforms.
    has_f64_math = re.search(rb"(power|exponential|log|sine|tanh)\b.*f64>", module.read_bytes())
    return None if same_bits or arguments.any_bits or has_f64_math else "the bits differ"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", type=shlex.split, help="the host's picohlo")
    parser.add_argument("target", help="the device's target")
    parser.add_argument("device", type=shlex.split, help="the words that run the device's program")
    parser.add_argument("folders", nargs="+", type=Path, help="cases, or folders of cases")
    parser.add_argument("--firmware", action="store_true", help="the device is the Cortex-M4")
    parser.add_argument("--any-bits", action="store_true", help="for NaN payloads and f64 maths")
    arguments = parser.parse_args()

    def report(module: Path) -> bool:
        try:
            found = fault(module, arguments)
        except subprocess.CalledProcessError as error:
            found = (error.stderr or error.stdout).strip()
        except subprocess.TimeoutExpired:
            found = "the device did not finish"
        if found:
            print(f"{module}: {found}", flush=True)
        return found is None

    # Of the two forms of a case, this keeps the StableHLO.
    paths = sorted(path for top in arguments.folders for path in top.rglob("module.*"))
    modules = {path.parent: path for path in paths if "error" not in spec_of(path.parent)}
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(report, modules.values()))
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
