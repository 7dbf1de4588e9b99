"""Measures the figures of docs/performance.md, and fails if one misses its target."""

import argparse
import sys
from pathlib import Path

import archives
import chart
import clients
import growth
import load
import scans
import speed

PARTS = [
    speed.race,
    speed.small,
    speed.first_piece,
    speed.memory,
    speed.paging,
    growth.growth,
    growth.cores,
    growth.long_pdf,
    growth.csv,
    archives.archives,
    scans.no_scan,
    scans.scans,
    load.load,
    clients.python,
]


def main() -> int:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[*parts, []], metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--chart", type=Path, help="write the ratios to this SVG file")
    arguments = parser.parse_args()
    figures = []
    for name in arguments.parts or parts:
        for figure in parts[name]():
            verdict = "ok  " if figure.value <= figure.most else "MISS"
            print(
                f"{verdict} {figure.label:52} {figure.value:7.2f}  at most {figure.most:<5} {figure.detail}", flush=True
            )
            figures.append(figure)
    if arguments.chart:
        arguments.chart.write_text(chart.svg([figure for figure in figures if figure.is_ratio]))
    return int(any(figure.value > figure.most for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
