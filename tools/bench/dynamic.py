#!/usr/bin/python3
"""Times models whose length is bounded, against the programs specialised to each length.

It exports the models of export_encoder.py and export_audio.py, so it needs JAX.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

BOUND, ROUNDS = 128, 5


def compare(picohlo: str, case: Path, length: int) -> tuple[float, float]:
    """The best of alternating medians, in microseconds: specialised, and bounded."""
    with np.load(case / "weights.npz") as weights, np.load(case / "inputs.npz") as inputs:
        mark = f"{len(weights.files)}:1={BOUND}"
        np.savez(case / "short.npz", inputs["arr_0"][:, :length])
    bench = [picohlo, "bench", str(case / "module.mlir"), "--seconds", "0.3", "--json"]
    bench += ["--weights", str(case / "weights.npz"), "--inputs", str(case / "short.npz")]

    def time(*flags: str) -> float:
        return float(json.loads(subprocess.check_output([*bench, *flags]))["run_us"])

    times = [(time(), time("--dynamic", mark)) for _ in range(ROUNDS)]
    return min(pair[0] for pair in times), min(pair[1] for pair in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picohlo", help="the picohlo command")
    parser.add_argument("lengths", type=int, nargs="*", default=[BOUND, 16])
    args = parser.parse_args()
    print("| model | length | specialised us | bounded us | ratio |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for model in ("encoder", "audio"):
        with tempfile.TemporaryDirectory() as case:
            script = Path(__file__).with_name(f"export_{model}.py")
            subprocess.run([sys.executable, str(script), case], check=True)
            for length in args.lengths:
                fixed, bounded = compare(args.picohlo, Path(case), length)
                print(
                    f"| {model} | {length} | {fixed:.0f} | {bounded:.0f} | {bounded / fixed:.2f} |"
                )


if __name__ == "__main__":
    main()
