#!/usr/bin/python3
"""Compares the FLOPs and collective bytes of partitioned modules with those of XLA's partitioner.

Each case is a folder with a module.hlo and a case.json, which holds the `flags` to run it with and,
where they are known, `xla_flops_per_partition` and `xla_collective_bytes`.
"""

import argparse
import json
import re
import statistics
import subprocess
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picohlo", help="the command")
    parser.add_argument("cases", type=Path, help="the folder of cases")
    arguments = parser.parse_args()

    flop_ratios = []
    total_bytes = xla_total_bytes = counted = 0
    print(f"{'case':32}{'flops':>9}{'XLA':>9}{'bytes':>9}{'XLA':>9}  replicated ops")
    for path in sorted(arguments.cases.glob("*/case.json")):
        case = json.loads(path.read_text())
        if "xla_collective_bytes" not in case:
            continue
        module = path.with_name("module.hlo")
        command = [arguments.picohlo, "plan", module, "--json", *case["flags"]]
        plan = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        flops, xla_flops = plan["flops_per_partition"], case.get("xla_flops_per_partition", 0)
        moved, xla_moved = plan["collective_bytes"], case["xla_collective_bytes"]
        if xla_flops and re.search(r" (dot|convolution)\(", module.read_text()):
            flop_ratios.append(flops / xla_flops)
        total_bytes += moved
        xla_total_bytes += xla_moved
        counted += 1
        replicated = len(plan["replicated_ops"]) or ""
        print(f"{path.parent.name:32}{flops:9}{xla_flops:9}{moved:9}{xla_moved:9}  {replicated}")
    print(
        f"FLOPs per partition: {statistics.geometric_mean(flop_ratios):.3f} times XLA's"
        f" (geometric mean of {len(flop_ratios)} cases with a dot or convolution)"
    )
    print(
        f"Collective bytes: {total_bytes / xla_total_bytes:.3f} times XLA's"
        f" ({total_bytes} against {xla_total_bytes}, over {counted} cases)"
    )


if __name__ == "__main__":
    main()
