#!/usr/bin/python3
"""Times a sequence model whose length is marked dynamic, against the static program.

The case folder has module.hlo, weights.npz and inputs.npz. Every input is [batch, length, ...].
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picohlo", help="the picohlo command")
    parser.add_argument("case", type=Path)
    parser.add_argument("lengths", type=int, nargs="+")
    args = parser.parse_args()
    with np.load(args.case / "weights.npz") as weights, np.load(args.case / "inputs.npz") as file:
        first_input = len(weights.files)
        inputs = [file[name] for name in file.files]
    bench = [args.picohlo, "bench", str(args.case / "module.hlo"), "--seconds", "0.3", "--json"]
    bench += ["--weights", str(args.case / "weights.npz")]
    marks = [word for i in range(len(inputs)) for word in ("--dynamic", f"{first_input + i}:1")]

    with tempfile.TemporaryDirectory() as scratch:
        commands = {"static": [*bench, "--inputs", str(args.case / "inputs.npz")]}
        for length in args.lengths:
            path = Path(scratch) / f"{length}.npz"
            np.savez(path, *(array[:, :length] for array in inputs))
            commands[f"dynamic, length {length}"] = [*bench, *marks, "--inputs", str(path)]
        best = dict.fromkeys(commands, float("inf"))
        for _ in range(ROUNDS):
            for name, words in commands.items():
                best[name] = min(best[name], json.loads(subprocess.check_output(words))["run_us"])

    print("| program | us | ratio |\n| --- | ---: | ---: |")
    for name, time in best.items():
        print(f"| {name} | {time:.0f} | {time / best['static']:.2f} |")


if __name__ == "__main__":
    main()
