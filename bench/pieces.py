"""Rigid pieces: a thousand on waves, a thousand at rest, and how the cost of a moving one grows with its size."""

from pathlib import Path

from rig import Case, Failure, Figures, Rig, Scene

SPACING, CLEARING = 8, 32
RIGID = "[block.plank]\ndensity = 600\nrules = rigid\n"


def shape(name: str, block: str, *corners: int) -> str:
    return f"[shape.{name}]\nblock = {block}\nbox = {' '.join(map(str, corners))}\n"


def written(rig: Rig, name: str, size: tuple[int, int, int], *sections: str) -> Path:
    path = rig.build / f"bench-{name}.ini"
    path.write_text("[world]\nsize = {} {} {}\n".format(*size) + RIGID + "".join(sections))
    return path


def blocks(columns: int, rows: int, y: int, first: int = 0) -> list[str]:
    """Each is 3 by 2 by 3."""
    return [shape(f"p{x}_{z}", "plank", x, y, z, x + 2, y + 1, z + 2)
            for x in range(first + 2, first + columns * SPACING, SPACING)
            for z in range(2, rows * SPACING, SPACING)]


def afloat(rig: Rig, columns: int, rows: int) -> Scene:
    """The water starts in bands that are a cell higher, so there are waves under every piece throughout."""
    width, depth = columns * SPACING, rows * SPACING
    bands = [shape(f"b{x}", "water", x, 6, 0, x + 31, 6, depth - 1) for x in range(0, width, 64)]
    lake = shape("lake", "water", 0, 0, 0, width - 1, 5, depth - 1)
    config = written(rig, "afloat", (width, 16, depth), "[rule.water]\n", lake, *bands, *blocks(columns, rows, 5))
    return Scene(config, 10 if rig.small else 200).on(2)


def ashore(rig: Rig, name: str, columns: int, rows: int, pieces: list[str]) -> Scene:
    """A drip in a corner keeps the world from resting."""
    drip = ["[rule.water]\n[rule.spring]\n[rule.drain]\n", shape("spring", "spring", 7, 15, 7, 7, 15, 7),
            shape("drain", "drain", 0, 0, 0, 15, 0, 15)]
    config = written(rig, name, (columns * SPACING + CLEARING, 16, rows * SPACING), *drip, *pieces)
    return Scene(config, 100 if rig.small else 10000).on(1)


def falling(rig: Rig, side: int) -> Figures:
    ticks = 8 if rig.small else 100
    config = written(rig, "cube", (side + 8, side + 2 * ticks, side + 8),
                     shape("cube", "plank", 4, 2 * ticks, 4, side + 3, 2 * ticks + side - 1, side + 3))
    figures = rig.bench(Scene(config, ticks).on(1), "--warmup=1")
    if figures["at_rest"]:
        raise Failure("the cube has landed")
    return figures | {"side": side}


def cases(rig: Rig) -> list[Case]:
    columns, rows = (4, 2) if rig.small else (40, 25)
    small, large = (4, 16) if rig.small else (32, 128)
    resting = blocks(columns, rows, 0, CLEARING)
    return [rig.case("afloat", afloat(rig, columns, rows), "--warmup=10"),
            rig.case("none", ashore(rig, "none", columns, rows, []), "--warmup=30"),
            rig.case("resting", ashore(rig, "resting", columns, rows, resting), "--warmup=30"),
            Case("small cube", lambda: falling(rig, small)), Case("large cube", lambda: falling(rig, large))]
