"""What the library's files say: each material is described and of use, and no cycle of reactions gains anything."""

import itertools
import json
from collections import Counter, namedtuple

import hexworld
import materials
import numpy as np
import pytest
from harness import plain_only, write

pytestmark = plain_only

BLOCKS = materials.sections("block", *materials.files())
REACTIONS = materials.sections("reaction", *materials.files())
IMPURITIES = materials.sections("impurity", *materials.files())

# What the plugins' blocks turn into, which their listing does not tell.
PLUGIN_KEYS = {"ice": {"when_hot": "12 water", "latent_heat": 32},
               "water": {"when_hot": "50 steam", "when_cold": "8 ice", "latent_heat": 40},
               "steam": {"when_cold": "26 water"}, "lava": {"when_cold": "36 stone"}}
NOT_MATTER = {"air", "fire", "blast"}
# These give heat while they stay as they are. The burner is a source, and the rest burn out or blow up.
BURNING = {"burner", "ember", "lit_thermite", "gunpowder", "tnt", "nitroglycerin", "methane"}

# `gains` has the change in the cells of each block, and in the cells' worth of each impurity.
Change = namedtuple("Change", "name gains heat")


@pytest.fixture
def plugins(build):
    listed = json.loads(build.call("rules", "materials", "--json").stdout)["plugins"]
    return [plugin for plugin in listed if plugin["sections"]]


@pytest.fixture
def blocks(plugins):
    """The keys of every block, with those that its plugin gives."""
    declared = {block["name"]: {key: block[key] for key in ("phase", "help", "group")} |
                {f"tag.{tag}": value for tag, value in block["tags"].items()}
                for plugin in plugins for block in plugin["blocks"]}
    return {name: {"phase": "solid"} | declared.get(name, {}) | PLUGIN_KEYS.get(name, {}) | BLOCKS.get(name, {})
            for name in {*declared, *BLOCKS}}


def meant_by(word, blocks):
    if word.startswith("phase."):
        return [name for name, keys in blocks.items() if f"phase.{keys['phase']}" == word]
    return [name for name, keys in blocks.items() if word in keys] if word.startswith("tag.") else [word]


def phase_changes(blocks):
    for name, keys in blocks.items():
        if "when_hot" in keys:
            into = keys["when_hot"].split()[1]
            yield Change(f"{name} warms", {name: -1, into: 1}, -int(keys.get("latent_heat", 0)))
        if "when_cold" in keys:
            into = keys["when_cold"].split()[1]
            is_reverse = blocks[into].get("when_hot", "").endswith(f" {name}")
            yield Change(f"{name} cools", {name: -1, into: 1}, int(blocks[into].get("latent_heat", 0)) * is_reverse)
    for name, keys in IMPURITIES.items():
        if "leaves" in keys:
            yield Change(f"{name} dries", {name: -1, keys["leaves"]: 1}, 0)


def changes_by(name, keys, blocks):
    """One for each choice of blocks, with the most heat that it can give."""
    for reactants in itertools.product(*(meant_by(word, blocks) for word in keys["from"].split())):
        gains, heat = Counter(), 0
        for prefix, old, new in zip(("", "second."), reactants, keys["into"].split()):
            own = {key.removeprefix("both." if key.startswith("both.") else prefix): value
                   for key, value in keys.items() if key.startswith((prefix, "both."))}
            gains[old] -= 1
            gains[old if new == "same" else new] += not (new == "same" and old in BURNING)
            coldest = max(int(own.get("min_heat", 0)), int(blocks[old].get("when_cold", "0").split()[0]))
            held = blocks.get(new, {}).get("holds_heat", own.get("set_heat"))
            heat += int(own.get("add_heat", 0)) if held is None else int(held) - coldest
            if "add_impurity" in own:
                impurity, units = own["add_impurity"].split()
                gains[impurity] += int(units) / 15
            if own.get("max_state") == "14":  # it counts the 15 units that it has given
                gains[old] -= int(own["add_state"]) / 15
        yield Change(name, gains, heat)


def best_cycle(changes, worth):
    """The names in the mix of changes that is worth most and uses nothing up, if it is worth anything.

    It is a linear program, solved by the simplex method with Bland's rule.
    """
    stuffs = sorted({stuff for change in changes for stuff in change.gains} - NOT_MATTER)
    limits = np.array([[-change.gains.get(stuff, 0) for change in changes] for stuff in stuffs] + [[1] * len(changes)])
    rows = len(limits)
    tableau = np.block([[limits, np.eye(rows), np.eye(rows)[:, -1:]],
                        [-np.array([[worth(change) for change in changes]]), np.zeros((1, rows + 1))]])
    basis = list(range(len(changes), len(changes) + rows))
    while len(better := np.flatnonzero(tableau[-1, :-1] < -1e-9)):
        column = tableau[:, better[0]].copy()
        row = min(np.flatnonzero(column[:-1] > 1e-9), key=lambda i: (round(tableau[i, -1] / column[i], 9), basis[i]))
        pivot = tableau[row] / column[row]
        tableau -= np.outer(column, pivot)
        tableau[row], basis[row] = pivot, better[0]
    used = {changes[index].name for index, share in zip(basis, tableau[:, -1]) if index < len(changes) and share > 1e-9}
    return used if tableau[-1, -1] > 1e-9 else set()


def all_changes(blocks, reactions):
    return [*phase_changes(blocks), *(change for item in reactions.items() for change in changes_by(*item, blocks))]


def cells_gained(change):
    """An impurity that leaves no block only tints."""
    tints = {name for name, keys in IMPURITIES.items() if "leaves" not in keys}
    return sum(gain for stuff, gain in change.gains.items() if stuff not in NOT_MATTER | tints)


def test_no_cycle_of_reactions_gains_cells(blocks):
    assert not best_cycle(all_changes(blocks, REACTIONS), cells_gained)
    wrong = REACTIONS | {"dry": {"from": "mud", "into": "dust"}, "seep": {"from": "mud air", "into": "water dust"}}
    assert {"wet_dust", "seep"} <= best_cycle(all_changes(blocks, wrong), cells_gained)


def test_no_cycle_of_reactions_gains_heat_without_a_battery(blocks):
    unpowered = {name: keys for name, keys in REACTIONS.items() if not keys["from"].startswith("graphite")}
    assert not best_cycle(all_changes(blocks, unpowered), lambda change: change.heat)
    assert "free_hydrogen" in best_cycle(all_changes(blocks, REACTIONS), lambda change: change.heat)


def test_each_material_has_help_and_a_group_and_there_are_enough(blocks):
    assert not [name for name, keys in blocks.items() if not (keys.get("help") and keys.get("group"))]
    assert len(blocks) >= 14 + 60
    colors = Counter(keys["color"] for keys in BLOCKS.values() if "color" in keys and "color.2" not in keys)
    assert max(colors.values()) == 1, colors.most_common(1)


def test_each_material_takes_part_in_something(blocks, plugins):
    """That is a reaction, a change by heat, or a rule that knows it by its name or by a tag."""
    words = {word for keys in REACTIONS.values() for word in f"{keys['from']} {keys['into']}".split()}
    words |= {stuff for change in phase_changes(blocks) for stuff in change.gains}
    words |= {value for keys in materials.sections("rule", *materials.files()).values() for value in keys.values()}
    words |= {name for name, keys in blocks.items() if "holds_heat" in keys}
    for plugin in plugins:
        words |= {rule["block"] for rule in plugin["rules"]}
        words |= {"tag." * (parameter["type"] == "tag") + parameter["default"] for parameter in plugin["parameters"]
                  if parameter["type"] in ("tag", "block") and parameter["default"]}
    words -= {None, "phase.solid", "tag.hardness", "tag.loose"}
    assert not set(blocks) - {name for word in words for name in meant_by(word, blocks)}


def test_the_library_has_every_file_of_its_folder(build):
    assert sorted(materials.files()) == sorted(materials.LIBRARY.with_suffix("").glob("*.ini"))


@pytest.mark.parametrize("path", materials.files(), ids=lambda path: path.stem)
def test_each_group_loads_alone_with_no_warning(build, path):
    config = write("scene.ini", f"include = materials/{path.name}\n[world]\nsize = 4 4 4\n")
    done = build.call("run", config, "--ticks=1")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_island_has_every_material_and_its_own_blocks_have_the_first_ids(blocks):
    with hexworld.World("island") as world:
        ids = world.blocks
        assert set(blocks) <= set(ids)
        assert max(np.unique(world.cells()["block"]).max(), *(ids[name] for name in ("char", "steam", "stone"))) < 48


def test_the_manual_has_the_tables_of_the_files(build):
    assert materials.PAGE.read_text() == materials.page(), "run docs/materials.py"
