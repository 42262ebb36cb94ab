"""Tasks: each kind of measure, ends, bad keys, shapes that the seed moves, and the shipped three."""

import itertools
import runpy

import hexworld
import pytest
from harness import ROOT, plain_only, write
from hexworld import Outcome

YARD = """
[world]
size = 16 8 8
[block.rock]
tag.hardness = 1
[impurity.ink]
spread = 0
[rule.spring]
gives = air
[shape.floor]
block = rock
box = 0 0 0 15 0 7
[shape.step]
block = rock
box = 4 1 2 4 1 2
[shape.spring]
block = spring
box = 12 1 6 12 1 6
[shape.stain]
impurity = ink 7
box = 4 2 2 5 2 2
[agent.ann]
at = 2 1 2
facing = 0
"""


def play(sections, *actions):
    """The reward and the outcome of each step."""
    with hexworld.World(write("yard.ini", YARD + sections)) as world:
        return [(rewards[0], outcomes[0]) for rewards, outcomes in (world.task_step([action]) for action in actions)]


@plain_only
@pytest.mark.parametrize("measure, changes", [
    ("", [1, 1, 1, 1]),
    ("counter = sprung", [1, 1, 1, 1]),
    ("block = rock", [0, -1, 1, 0]),
    ("block = rock\nbox = 15 0 7 0 0 0", [0, 0, 0, 0]),
    ("block = rock\nnear = 1", [1, -1, 1, -7]),
    ("impurity = ink\nnear = 1", [7, 0, 0, 7]),
    ("smell = ink", [0, 0, 0, 7]),
    ("body = load", [0, 1, -1, 0]),
    ("body = x", [1, 0, 0, 1]),
    ("body = y", [0, 0, 0, 1]),
    ("body = z", [0, 0, 0, 0]),
])
def test_a_reward_is_its_weight_times_the_change_in_its_measure(build, measure, changes):
    steps = play(f"[reward.it]\nweight = -0.01\n{measure}", "forward", "dig", "place", "forward")
    assert steps == [(-0.01 * change, Outcome.GOING) for change in changes]


@plain_only
def test_drowning_costs_breath_and_then_health_and_loses(build):
    steps = play("breath_loss = 50\ndrown_damage = 50\n[block.brine]\nphase = liquid\n"
                 "[shape.sea]\nblock = brine\nbox = 0 1 0 15 7 7\nreplace = air\n"
                 "[reward.breath]\nbody = breath\nweight = 1\n[reward.health]\nbody = health\nweight = 10\n"
                 "[end.never]\nat_least = 4\noutcome = won\nreward = 7", *["wait"] * 5)
    assert steps == [(-50, Outcome.GOING), (-50, Outcome.GOING), (-500, Outcome.GOING), (-500, Outcome.LOST),
                     (0, Outcome.LOST)]


@plain_only
def test_the_first_end_that_is_met_counts_and_comes_before_the_limit(build):
    ends = ("[task]\nsteps = 2\n[end.up]\nbody = y\nat_least = 2\noutcome = won\nreward = 3\n"
            "[end.far]\nbody = x\nat_least = 4\nat_most = 4\noutcome = lost\nreward = -5")
    assert play(ends, "forward", "forward") == [(0, Outcome.GOING), (3, Outcome.WON)]
    assert play(ends, "forward", "wait") == [(0, Outcome.GOING), (0, Outcome.OUT_OF_TIME)]
    assert play(ends.replace("at_least = 2", "at_least = 3"), "forward", "forward")[1] == (-5, Outcome.LOST)


@plain_only
def test_a_step_has_its_ticks_and_the_warm_up_earns_nothing(build):
    task = "[task]\nactions = dig, wait\nticks = 3\nwarm_up = 10\n[reward.flow]\ncounter = sprung\nweight = 1"
    with hexworld.World(write("yard.ini", YARD + task)) as world:
        world.reset(0)
        assert (world.tick, world.task_actions) == (10, ("dig", "wait"))
        assert (world.task_step(["wait"])[0], world.tick) == ([3], 13)


@plain_only
def test_a_reward_that_a_reload_changes_starts_from_where_its_measure_stands(build):
    with hexworld.World(write("yard.ini", YARD + "[reward.it]\nbody = x\nweight = 1")) as world:
        write("yard.ini", YARD + "[reward.it]\nblock = rock\nweight = 1")
        world.reload()
        assert [world.task_step([action])[0] for action in ("forward", "dig")] == [[0], [-1]]


def add_rock(world):
    world.paint(block="rock", box="8 1 5 9 1 5")


def write_rock(world):
    world.write(world.cells((0, 0, 0), (3, 1, 1)), (8, 1, 5))


def walk(world):
    world.act("forward")
    world.step(7)


def restore_with_rock(world):
    add_rock(world)
    snapshot = world.snapshot()
    world.reset(0)
    world.restore(snapshot)


def reload_with_rock(world):
    add_rock(world)
    world.reload()


@plain_only
@pytest.mark.parametrize("edit", [add_rock, write_rock, walk, restore_with_rock, reload_with_rock])
def test_what_happens_between_two_steps_earns_nothing(build, edit):
    rewards = ("[reward.rock]\nblock = rock\nweight = 100\n[reward.way]\nbody = x\nweight = 10\n"
               "[reward.flow]\ncounter = sprung\nweight = 1")
    with hexworld.World(write("yard.ini", YARD + rewards)) as world:
        for steps_before in range(2):
            world.reset(0)
            assert [world.task_step(["wait"])[0] for _ in range(steps_before)] == [[1]] * steps_before
            edit(world)
            assert [world.task_step([action])[0] for action in ("wait", "back")] == [[1], [-9]]


@plain_only
def test_an_edit_earns_nothing_in_a_batch_but_can_end_the_episode(build):
    task = ("[reward.rock]\nblock = rock\nweight = 1\n"
            "[end.full]\nblock = rock\nat_least = 130\noutcome = won\nreward = 5")
    envs = hexworld.VectorEnv(write("yard.ini", YARD + task), 2)
    envs.reset(seed=0)
    add_rock(envs.worlds[1])
    _, rewards, terminated, _, _ = envs.step([0, 0])
    assert (rewards.tolist(), terminated.tolist()) == ([0, 5], [False, True])


def many(kind, keys):
    return "".join(f"[{kind}.n{number}]\n{keys}\n" for number in range(17))


REFUSALS = {
    "[task]\nactions = forward dgi": '"dgi" is not one of wait, forward',
    "[task]\nactions = dig dig": "[task] actions: has dig twice",
    "[task]\nactions =": "needs at least one",
    "[task]\nticks = 0": "[task] ticks: 0 is out of range",
    "[reward.a]\nwieght = 1": 'did you mean "weight"?',
    "[reward.a]\nbody = y": "[reward.a] needs a weight",
    "[reward.a]\nweight = nan": '"nan" is not a number',
    "[reward.a]\nweight = 1e99": "out of range",
    "[reward.a]\ncounter = sprang": 'no rule has a counter named "sprang"; did you mean "sprung"?',
    "[reward.a]\nblock = rokc": 'did you mean "rock"?',
    "[reward.a]\nsmell = inc": 'did you mean "ink"?',
    "[reward.a]\nbody = helth": '"helth" is not one of health, breath',
    "[reward.a]\nblock = rock\nbody = y": "body: the section already measures by its key block",
    "[reward.a]\nbody = y\nnear = 1": "near: is only for counting",
    "[reward.a]\nblock = rock\nnear = 1\nbox = 0 0 0 1 1 1": "the region is already a box",
    "[end.a]\noutcome = won": "[end.a] needs a bound",
    "[end.a]\nat_least = 1": "[end.a] needs outcome",
    "[end.a]\nat_least = 2\nat_most = 1": "at_most: 1 is out of range",
    "[shape.step]\nshift = 1 -1 0": "it goes either way",
    "[shape.step]\ngroup = a": "group: is for shapes with a shift",
    many("reward", "weight = 1"): "[reward.n16]: a task has at most 16 rewards",
    many("end", "at_least = 1\noutcome = won"): "[end.n16]: a task has at most 16 ends",
}


@plain_only
def test_a_bad_key_is_refused_with_its_place_and_cause(build):
    for sections, cause in REFUSALS.items():
        refusal = build.refusal("run", write("yard.ini", YARD + sections))
        assert "yard.ini:" in refusal and cause in refusal


@plain_only
def test_the_seed_shifts_shapes_within_bounds_and_a_group_as_one(build):
    shapes = {"a": "8 4 8 0\ngroup = pair", "b": "9 4 9 0\ngroup = pair", "c": "24 4 8 0"}
    config = "[world]\nsize = 32 8 16\n" + "".join(
        f"[block.{name}]\n[shape.{name}]\nblock = {name}\nshift = 2 1 3\nsphere = {keys}\n"
        for name, keys in shapes.items())
    shifts, alike = set(), 0
    with hexworld.World(write("dots.ini", config)) as world:
        ids = [world.blocks[name] for name in shapes]
        for seed in range(400):
            world.reset(seed)
            blocks = world.cells()["block"]
            a, b, c = ([int(axis[0]) for axis in (blocks == id).nonzero()] for id in ids)
            assert b == [a[0] + 1, a[1], a[2] + 1]
            shifts.add(tuple(a))
            alike += c == [a[0] + 16, a[1], a[2]]
    assert shifts == set(itertools.product(range(6, 11), range(3, 6), (6, 8, 10))) and alike < 40


@pytest.fixture(scope="module")
def scripted():
    return runpy.run_path(str(ROOT / "examples/learning/scripted.py"))


@plain_only
@pytest.mark.parametrize("task", ["Scent", "Fire", "Flood"])
def test_a_script_wins_most_episodes_of_a_shipped_task_and_chance_few(build, scripted, task):
    score = scripted["score"]
    assert score(task, scripted["POLICIES"][task], range(10)).won >= 0.6
    assert score(task, None, range(10)).won <= 0.2


@plain_only
@pytest.mark.parametrize("task, action", [("Fire", "wait"), ("Flood", "wait"), ("Flood", "jump")])
def test_one_action_over_and_over_does_not_win(build, scripted, task, action):
    assert scripted["score"](task, lambda senses, dice: itertools.repeat(action), range(5)).won == 0


@plain_only
def test_the_manuals_example_rewards_sand_in_its_pit(build):
    example = (ROOT / "docs/tasks.md").read_text().split("```ini\n")[1].split("```")[0]
    with hexworld.World(write("pit.ini", example)) as world:
        world.paint(block="sand", box="1 1 3 1 1 7")
        assert world.task_step(["turn_left"]) == ([5 - 0.01], [Outcome.WON])
