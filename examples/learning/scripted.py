"""Policies for the shipped tasks that go by observations alone. Run it to compare them with a random one.

A policy is a generator of actions' names, and finds the newest observation in its `Senses` each time that it goes on.
"""

import argparse
import itertools
import random
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

import gymnasium

import hexworld

# The layers of `touch`; its columns are the agent's own, and then the six sides from straight ahead to the right.
BELOW, LEVEL, ABOVE = range(3)
SIDES = range(6)
EAST, SOUTHEAST, SOUTHWEST, WEST, NORTHWEST, NORTHEAST = SIDES  # east is +x, and south +z
WARM = 22  # the ambient heat is 20


class Senses:
    """The newest observation, by name. Sides are counted from straight ahead."""

    def __init__(self, world: hexworld.World) -> None:
        self.fields = world.fields
        self.blocks = {id: name for name, id in world.blocks.items()}
        self.observation: Any = None

    def body(self, field: str) -> int:
        return int(self.observation["body"][self.fields["body"].index(field)])

    def touch(self, field: str, side: int, layer: int = LEVEL) -> int:
        return int(self.observation["touch"][layer, 1 + side % 6, self.fields["touch"].index(field)])

    def block(self, side: int, layer: int = LEVEL) -> str:
        return self.blocks.get(self.touch("block", side, layer), "outside")

    def underfoot(self) -> str:
        return self.blocks.get(int(self.observation["touch"][BELOW, 0, self.fields["touch"].index("block")]), "outside")

    def is_open(self, side: int, layer: int = LEVEL) -> bool:
        return self.block(side, layer) in ("air", "water")

    def side_toward(self, heading: int) -> int:
        return (heading - self.body("facing")) % 6


Actions = Generator[str, None, None]
Policy = Callable[[Senses, random.Random], Actions]


def toward(side: int) -> str:
    """The next action on the way to a side."""
    return "forward" if side == 0 else "turn_right" if side <= 3 else "turn_left"


def face(senses: Senses, heading: int) -> Actions:
    while side := senses.side_toward(heading):
        yield toward(side)


def go(senses: Senses, side: int) -> Actions:
    yield from face(senses, senses.body("facing") + side)
    yield "forward"


def follow_scent(senses: Senses, dice: random.Random) -> Actions:
    """Goes where the scent is strongest, and straight on while there is no telling."""
    while True:
        ways = [side for side in (0, 1, 5, 2, 4, 3) if senses.is_open(side)] or [0]
        if 0 not in ways:
            dice.shuffle(ways)
        yield from go(senses, max(ways, key=lambda side: senses.touch("ratio", side)))


def carry_water(senses: Senses, dice: random.Random) -> Actions:
    """Scoops water from the brook, takes it to the hedge, follows that to the fire, and wets what lies in its way."""
    def walk(headings: list[int], has_arrived: Callable[[], bool]) -> Actions:
        while not has_arrived():
            ways = [side for side in map(senses.side_toward, headings) if senses.is_open(side)]
            yield from go(senses, ways[0] if ways else dice.choice(SIDES))

    def beside(block: str, layer: int = LEVEL) -> list[int]:
        return [side for side in SIDES if senses.block(side, layer) == block]

    def go_to_brook() -> Actions:
        return walk([SOUTHEAST, SOUTHWEST], lambda: bool(beside("water", BELOW)))

    yield from go_to_brook()
    yield from face(senses, senses.body("facing") + beside("water", BELOW)[0])
    yield from ("look_down", "dig", "look_up")
    # From the east edge, a slant meets the hedge between the fire and the haystack.
    yield from walk([EAST], lambda: senses.block(senses.side_toward(EAST)) == "outside")
    yield from walk([NORTHWEST, WEST], lambda: bool(beside("hedge")))
    yield from walk([WEST, SOUTHWEST], lambda: senses.observation["warmth"].max() > WARM or not beside("hedge"))
    yield from face(senses, EAST)
    yield from ("forward", "forward", "place")
    yield from go_to_brook()
    while True:
        yield "wait"


def climb_to_air(senses: Senses, dice: random.Random) -> Actions:
    """Crosses each terrace in straight lines until it meets a step up, and treads water over the summit."""
    while senses.underfoot() != "summit":
        steps = [side for side in SIDES if senses.block(side) in ("terrace", "summit")]
        level = [side for side in SIDES if senses.is_open(side) and not senses.is_open(side, BELOW)]
        if steps:
            yield from go(senses, steps[0])
        elif not senses.body("standing"):
            yield "dive"
        else:
            yield from go(senses, 0 if 0 in level else dice.choice(level or SIDES))
    while True:
        yield "jump" if senses.body("liquid") else "wait"


POLICIES: dict[str, Policy] = {"Scent": follow_scent, "Fire": carry_water, "Flood": climb_to_air}


class Score(NamedTuple):
    won: float
    """The share of the episodes."""
    mean_return: float


def score(task: str, policy: Policy | None, seeds: range) -> Score:
    """Plays an episode for each seed. With no policy, every action is picked at random."""
    wins, total = 0, 0.0
    with gymnasium.make(f"hexworld/{task}-v0") as wrapped:
        env: Any = wrapped.unwrapped
        senses = Senses(env.world)
        for seed in seeds:
            dice = random.Random(seed)
            senses.observation, info = env.reset(seed=seed)
            actions = policy(senses, dice) if policy else (dice.choice(env.actions) for _ in itertools.count())
            for action in actions:
                senses.observation, reward, terminated, truncated, info = env.step(action)
                total += reward
                if terminated or truncated:
                    break
            wins += info["is_success"]
    return Score(wins / len(seeds), total / len(seeds))


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares a scripted policy with a random one, on each task.")
    parser.add_argument("--episodes", type=int, default=200)
    seeds = range(max(parser.parse_args().episodes, 1))
    for task, policy in POLICIES.items():
        for name, result in ("scripted", score(task, policy, seeds)), ("random", score(task, None, seeds)):
            print(f"{task:6} {name:9} won {result.won:4.0%}, mean return {result.mean_return:5.2f}")


if __name__ == "__main__":
    main()
