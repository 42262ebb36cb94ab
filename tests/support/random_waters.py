"""Random caves and terrains with liquid in them, and no source."""

from pathlib import Path
from random import Random

from harness import write

KINDS = ("cave", "sponge", "terrain", "shelves")


def shape(block, **keys):
    return "".join(f"{key} = {value}\n" for key, value in {"block": block, **keys}.items())


def random_box(chance, size, longest):
    low = [chance.randrange(side) for side in size]
    high = [min(start + chance.randrange(most), side - 1) for start, most, side in zip(low, longest, size)]
    return " ".join(map(str, low + high))


def ground(chance, kind, size):
    whole = "0 0 0 {} {} {}".format(*(side - 1 for side in size))
    if kind == "cave":
        return [shape("wall", box=whole), shape("air", box=whole, density=0.012, lump=chance.choice([2, 3]))]
    if kind == "sponge":
        return [shape("wall", box=whole, density=chance.choice([0.15, 0.3, 0.5]))]
    if kind == "terrain":
        return [shape("wall", terrain=f"0 0 0 {size[0] - 1} {chance.randint(3, 16)} {size[2] - 1}",
                      scale=chance.choice([5, 12, 30]), roughness=f"{chance.random():.2f}")]
    slabs = [shape("wall", box=random_box(chance, size, chance.sample([2, 30, 30], 3))) for _ in range(24)]
    return slabs + [shape("air", box=random_box(chance, size, (3, 6, 3))) for _ in range(24)]


def random_waters(kind, seed):
    """Writes a config. It lies across chunks. Some seeds have ink, oil, a second flowing liquid or another gravity."""
    chance = Random(f"{kind} {seed}")
    size = (chance.randint(34, 40), chance.randint(18, 24), chance.randint(17, 22))
    liquids = ["water", "water"] + chance.choice([[], [], ["oil"], ["syrup"]])
    shapes = ground(chance, kind, size)
    for _ in range(chance.randint(3, 9)):
        keys = chance.choice([{}, {}, {"density": 0.5}, {"impurity": "ink 9"}])
        shapes.append(shape(chance.choice(liquids), box=random_box(chance, size, (24, 16, 16)), replace="air", **keys))
    text = f"""\
[world]
size = {size[0]} {size[1]} {size[2]}
seed = {seed}
[engine]
threads = 1
[physics]
gravity = 1/{chance.choice([32, 32, 32, 8, 128])}
[block.wall]
[block.syrup]
phase = liquid
density = 1400
fluidity = 0.3
[impurity.ink]
spread = 0
[rule.oil]
[rule.water]
"""
    text += "also_applies_to = syrup\n" * ("syrup" in liquids)
    return Path(write(f"{kind}-{seed}.ini", text + "".join(f"[shape.s{i}]\n{keys}" for i, keys in enumerate(shapes))))
