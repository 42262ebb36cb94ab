"""What a library of 200 reactions costs a world, beside the few of them that it uses."""

from pathlib import Path

from rig import Case, Rig, Scene

LIBRARY, MATERIALS = 200, 60
BLOCKS = """
[rule.water]
[rule.sand]
[block.salt]
rules = sand
[block.iron]
tag.metal = 1
[block.rust]
[impurity.brine]
""" + "".join(f"[block.m{n}]\ntag.kind{n % 6} = 1\n" for n in range(MATERIALS))
USED = ["from = salt water\ninto = air same\nsecond.add_impurity = brine 4\nchance = 0.01",
        "from = tag.metal water\ninto = rust same\nchance = 0.001",
        "from = rust sand\ninto = sand same\nadd_heat = 2\nchance = 0.001"]


def unused(number: int) -> str:
    """Each lacks a block, but most name one that the world is full of, as those of a real library do."""
    own, other = f"m{number % MATERIALS}", f"m{(number + 1) % MATERIALS}"
    common = ("water", "air", "sand", "salt", "tag.metal", "phase.liquid", "phase.solid")[number % 7]
    return (f"from = {common} {own}\ninto = {other} air", f"from = {own} {common}\ninto = {other} same\nmin_heat = 30",
            f"from = {common} tag.kind{number % 6}\ninto = {other} same\nchance = 0.1",
            f"from = {own}\ninto = {other}\nmin_light = 8")[number % 4]


def written(rig: Rig, name: str, world: str, count: int) -> Path:
    """The reactions that are used lie scattered in the library."""
    reactions = {f"unused{n}": unused(n) for n in range(count - len(USED))}
    names = list(reactions)
    for n, keys in enumerate(USED):
        reactions[f"used{n}"] = keys
        names.insert(n * count // len(USED), f"used{n}")
    path = rig.build / f"bench-reactions-{name}-{count}.ini"
    path.write_text(world + BLOCKS + "".join(f"[reaction.{each}]\n{reactions[each]}\n" for each in names))
    return path


def world_of(side: int, height: int, *shapes: tuple[str, int, int, float]) -> str:
    """A shape is a block, the bottom and top of its layer, and its density."""
    return f"[world]\nsize = {side} {height} {side}\n" + "".join(
        f"[shape.s{n}]\nblock = {block}\nbox = 0 {bottom} 0 {side} {top} {side}\ndensity = {density}\n"
        for n, (block, bottom, top, density) in enumerate(shapes))


def cases(rig: Rig) -> list[Case]:
    side, ticks = (32, 10) if rig.small else (128, 40)
    worlds = {"lake": world_of(side, 48, ("iron", 0, 1, 1), ("water", 2, 17, 1), ("sand", 20, 47, 0.03),
                               ("salt", 20, 47, 0.03)),
              "air": world_of(side, 128, ("sand", 64, 127, 0.05), ("salt", 64, 127, 0.05), ("rust", 0, 127, 0.002)),
              "bed": world_of(side, 32, ("iron", 0, 31, 1), ("rust", 0, 31, 0.5), ("sand", 0, 31, 0.2))}
    return [rig.case(f"{name} {count}", Scene(written(rig, name, world, count), ticks).on(1, "auto"), "--warmup=5",
                     world=name)
            for name, world in worlds.items() for count in (len(USED), LIBRARY)]
