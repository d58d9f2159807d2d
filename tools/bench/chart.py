#!/usr/bin/python3
"""Draws picohlo's time over the fastest peer's for each model, as SVG on standard output.

Each report is a JSON object with `threads`, and `models` whose values have `vs_fastest_peer`.
"""

import argparse
import json
from pathlib import Path
from xml.sax.saxutils import escape

LABEL_WIDTH = 120
PEER_WIDTH = 400
BAR_HEIGHT = 11
MARGIN = 40
COLOURS = ("#1f5fa8", "#e08a2e", "#3a9a5b")


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(x: float, y: float, width: float, series: int) -> str:
    colour = COLOURS[series % len(COLOURS)]
    return f'<rect x="{x}" y="{y}" width="{width:.0f}" height="{BAR_HEIGHT - 1}" fill="{colour}"/>'


def chart(ratios: dict[int, dict[str, float]]) -> str:
    """`ratios` has each model's ratio for each number of threads."""
    first = next(iter(ratios.values()))
    row_height = BAR_HEIGHT * len(ratios) + 8
    bottom = MARGIN + row_height * len(first)
    longest = max(1.0, *(ratio for series in ratios.values() for ratio in series.values()))
    width, peer = LABEL_WIDTH + PEER_WIDTH * longest + 2 * MARGIN, LABEL_WIDTH + PEER_WIDTH
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + 8}"',
        ' font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<path d="M{peer} {MARGIN - 8}V{bottom}" stroke="#555" stroke-dasharray="4 3"/>',
        text(peer, MARGIN - 14, "time of the fastest peer", "middle"),
    ]
    for series, threads in enumerate(ratios):
        x = LABEL_WIDTH + 100 * series
        label = "1 thread" if threads == 1 else f"{threads} threads"
        parts += [bar(x, MARGIN - 23, 14, series), text(x + 20, MARGIN - 14, label)]
    for row, model in enumerate(sorted(first, key=first.__getitem__)):
        top = MARGIN + row * row_height
        parts.append(text(LABEL_WIDTH - 8, top + row_height / 2, model, "end"))
        for series, by_model in enumerate(ratios.values()):
            y, length = top + series * BAR_HEIGHT, PEER_WIDTH * by_model[model]
            parts.append(bar(LABEL_WIDTH, y, length, series))
            parts.append(text(LABEL_WIDTH + length + 4, y + 9, f"{by_model[model]:.2f}"))
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    ratios = {}
    for path in parser.parse_args().reports:
        report = json.loads(path.read_text())
        models = report["models"].items()
        ratios[report["threads"]] = {name: row["vs_fastest_peer"] for name, row in models}
    print(chart(ratios))


if __name__ == "__main__":
    main()
