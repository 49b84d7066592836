#!/usr/bin/env python3
"""Redraw docs/performance.svg from the first table of docs/performance.md, whose last column is a ratio."""

import math
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
ROW = re.compile(r"^\| (?P<work>[^|]+) \| [^|]+ \| (?P<peer>[^|]+) \| [^|]+ \| (?P<ratio>[\d.]+)× \|$", re.MULTILINE)
WIDTH, AXIS, TOP, PITCH, DECADE = 860, 370, 58, 24, 190  # Pixels.


def text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(content.replace("`", ""))}</text>'


def place(ratio: float) -> float:
    return AXIS + DECADE * math.log10(ratio)


def main() -> None:
    rows = list(ROW.finditer((DOCS / "performance.md").read_text(encoding="utf-8")))
    bottom = TOP + PITCH * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 12}" '
        'font-family="sans-serif" font-size="13" fill="#1f2328">',
        f'<rect width="{WIDTH}" height="{bottom + 12}" fill="#ffffff"/>',
        text(AXIS, 22, "Times as fast as the best peer measured (log scale)"),
    ]
    for mark in (1, 2, 5, 10, 20, 50, 100):
        parts.append(f'<path d="M{place(mark):.0f} {TOP - 6}V{bottom}" stroke="#d1d9e0"/>')
        parts.append(text(place(mark), TOP - 12, f"{mark}×", "middle"))
    for index, row in enumerate(rows):
        top, end = TOP + PITCH * index, max(place(float(row["ratio"])), AXIS + 2)
        parts.append(text(AXIS - 10, top + 14, row["work"], "end"))
        parts.append(f'<rect x="{AXIS}" y="{top + 2}" width="{end - AXIS:.0f}" height="16" fill="#2f81f7"/>')
        parts.append(text(end + 6, top + 14, row["peer"]))
    (DOCS / "performance.svg").write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
