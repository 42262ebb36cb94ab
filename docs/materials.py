#!/usr/bin/env python3
"""Writes the tables of materials.md from the files of config/materials/."""

import configparser
import re
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).resolve().with_suffix(".md")
LIBRARY = PAGE.parents[1] / "config/materials.ini"
MARK = "<!-- docs/materials.py writes the rest of this page. -->\n"
INCLUDE = re.compile(r"^include = (\S+)$", re.MULTILINE)

Keys = dict[str, str]

SOLIDS = {"sand": "powder", "earth": "cohesive", "rigid": "rigid"}
CONDITION = re.compile(r"(?:(second|both)\.)?(min|max|has)_(\w+)")
WORDING = {"min": "{} ≥ {}", "max": "{} ≤ {}", "has": "{} `{}`"}


def files() -> list[Path]:
    return [LIBRARY.parent / name for name in INCLUDE.findall(LIBRARY.read_text())]


def sections(kind: str, *paths: Path) -> dict[str, Keys]:
    """Those of one kind by name, without the files that these include."""
    parser = configparser.ConfigParser(delimiters="=", inline_comment_prefixes=";", interpolation=None)
    for path in paths:
        parser.read_string(INCLUDE.sub("", path.read_text()), str(path))
    return {title.split(".")[1]: dict(parser[title]) for title in parser if title.startswith(f"{kind}.")}


def table(heads: list[str], rows: list[list[str]]) -> Iterator[str]:
    if rows:
        lines = ["| " + " | ".join(row) + " |" for row in [heads, *rows]]
        yield "\n".join([lines[0], "|" + "---|" * len(heads), *lines[1:]])


def material_row(name: str, keys: Keys) -> list[str]:
    turns = [f"`{keys[key].split()[1]}` at {sign} {keys[key].split()[0]}"
             for key, sign in (("when_hot", "≥"), ("when_cold", "≤")) if key in keys]
    tags = [f"`{key[4:]}`" + f" {value}" * (value != "1") for key, value in keys.items() if key.startswith("tag.")]
    kind = keys.get("phase", SOLIDS.get(keys.get("rules", "").split(" ")[0], "solid"))
    about = [keys["help"], kind] if "help" in keys else ["As in [Elements](elements.md), with these added.", ""]
    return [f"`{name}`", *about, keys.get("density", ""), keys.get("conductivity", ""), ", ".join(turns),
            ", ".join(tags)]


def reaction_row(name: str, keys: Keys) -> list[str]:
    before, after = keys["from"].split(), keys["into"].split()
    after = [old if new == "same" else new for old, new in zip(before, after)]
    whose = {None: "", "second": f"`{before[-1]}`: ", "both": "both: "}
    needs = [whose[found[1]] + WORDING[found[2]].format(found[3], value)
             for key, value in keys.items() if (found := CONDITION.fullmatch(key))]
    needs += [f"`{before[-1]}` {keys['where']}"] if "where" in keys else []
    return [f"`{name}`", keys["help"], *(" + ".join(f"`{block}`" for block in side) for side in (before, after)),
            ", ".join(needs), keys.get("chance", "1")]


def paragraphs(path: Path) -> Iterator[str]:
    summary = path.read_text().splitlines()[0].removeprefix("; ")
    yield f"### {path.stem.capitalize()}"
    yield re.sub(r"docs/(\w+\.md)", r"[\1](\1)", summary) + \
        f" In [`materials/{path.name}`](../config/materials/{path.name})."
    yield from table(["Material", "What it does", "Kind", "Density", "Conductivity", "Turns into", "Tags"],
                     [material_row(*item) for item in sections("block", path).items()])
    yield from table(["Reaction", "What it does", "From", "Into", "Needs", "Chance"],
                     [reaction_row(*item) for item in sections("reaction", path).items()])


def page() -> str:
    tables = "".join(f"\n{paragraph}\n" for path in files() for paragraph in paragraphs(path))
    return PAGE.read_text().partition(MARK)[0] + MARK + tables


if __name__ == "__main__":
    PAGE.write_text(page())
