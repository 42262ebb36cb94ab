"""Puts the benchmark's figures into the docs, as tables and a chart.

Usage: publish.py FIGURES.json [DOCS_FOLDER]
"""

import json
import re
import sys
from pathlib import Path

import chart
from rig import ROOT, Failure, Figures
from tables import TABLES


def read_figures(path: Path) -> Figures:
    try:
        figures = json.loads(path.read_text())
    except ValueError as error:
        raise Failure(f"{path}: is not JSON: {error}")
    if not isinstance(figures, dict) or not all(isinstance(one, dict) and "cases" in one for one in figures.values()):
        raise Failure(f"{path}: does not hold the benchmark's figures")
    return figures


def publish(figures: Figures, docs: Path) -> None:
    """A table stays as it is unless the figures have all its parts. Only Luanti may be missing."""
    page = docs / "performance.md"
    text = page.read_text()
    for table in TABLES:
        if missing := [part for part in table.parts if part not in figures and part != "luanti"]:
            print(f"{page}: the table `{table.name}` is left as it was, for want of {', '.join(missing)}")
            continue
        place = re.search(rf"<!-- table: {table.name} -->\n(.*?)<!-- end -->", text, re.S)
        if not place:
            raise Failure(f"{page}: there is no <!-- table: {table.name} --> with an <!-- end --> after it")
        text = f"{text[:place.start(1)]}\n{table.markdown(figures)}\n\n{text[place.end(1):]}"
        if table.name == "goals":
            (docs / "pictures/speed.svg").write_text(chart.draw(figures))
    page.write_text(text)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        publish(read_figures(Path(sys.argv[1])), Path(sys.argv[2]) if len(sys.argv) == 3 else ROOT / "docs")
    except (Failure, OSError) as error:
        sys.exit(f"publish: {error}")
