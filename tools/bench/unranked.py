#!/usr/bin/python3
"""Times a chain of ten ops compiled for unranked arrays, and for the static shapes of each run."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

Shape = tuple[int, ...]

OPS = [
    "multiply(x, y)",
    "add(v0, x)",
    "abs(v1)",
    "subtract(v2, y)",
    "maximum(v3, x)",
    "multiply(v4, v1)",
    "negate(v5)",
    "add(v6, v3)",
    "minimum(v7, y)",
    "multiply(v8, v2)",
]
CASES: dict[str, tuple[Shape, Shape]] = {
    "equal shapes": ((1000, 1000), (1000, 1000)),
    "row broadcast": ((1000, 1000), (1000,)),
    "four elements": ((2, 2), (2, 2)),
}
ROUNDS = 5


def module(x: Shape | None, y: Shape | None) -> str:
    """With no shapes, the unranked one."""

    def spell(shape: Shape | None) -> str:
        return "f32[*]" if shape is None else f"f32[{','.join(map(str, shape))}]"

    lines = [f"x = {spell(x)} parameter(0)", f"given = {spell(y)} parameter(1)"]
    ops = "\n".join(f"v{i} = {op}" for i, op in enumerate(OPS))
    if x == y:
        ops = ops.replace(" y)", " given)")
    else:
        lines.append(f"y = {spell(x)} broadcast(given), dimensions={{1}}")
    return "ENTRY main {\n" + "\n".join([*lines, ops]) + "\n}\n"


def time_us(picohlo: str, hlo: str, folder: Path) -> float:
    (folder / "module.hlo").write_text(hlo)
    words = [picohlo, "bench", str(folder / "module.hlo"), "--inputs", str(folder / "inputs.npz")]
    reply = subprocess.check_output([*words, "--seconds", "0.2", "--json"])
    return float(json.loads(reply)["run_us"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picohlo", help="the picohlo command")
    picohlo = parser.parse_args().picohlo
    random = np.random.default_rng(0)
    print("| case | static us | unranked us | ratio |\n| --- | ---: | ---: | ---: |")
    for name, (x, y) in CASES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            arrays = [random.standard_normal(shape, dtype=np.float32) for shape in (x, y)]
            np.savez(folder / "inputs.npz", arrays[0], arrays[1])
            modules = module(x, y), module(None, None)
            rounds = [[time_us(picohlo, hlo, folder) for hlo in modules] for _ in range(ROUNDS)]
        static, unranked = (min(times) for times in zip(*rounds, strict=True))
        print(f"| {name} | {static:.2f} | {unranked:.2f} | {unranked / static:.2f} |")


if __name__ == "__main__":
    main()
