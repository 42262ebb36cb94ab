"""Trains PPO to follow a scent, tries it on seeds that it never met, and draws the learning curve.

It needs Stable-Baselines3 and Matplotlib.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnvWrapper

import hexworld
from hexworld.sb3 import VecEnv

TASK = "tasks/scent"
WORLDS = 32
ROLLOUT = 64
CHECKS = 15

# Training starts from the seeds 0 to WORLDS - 1, and each later one is 64 bits mixed from the one before.
HELD_OUT = range(10**9, 10**9 + 200)

FEATURES = 13


def features(observation: dict[str, Any]) -> Any:
    """For a batch: how each side smells against the rest, which sides are shut, and how strong the scent is.

    A network learns little from raw ids and ratios, and the slope of a scent is only one unit in fifteen.
    """
    smell = observation["smell"][:, :, :6].sum(axis=1, dtype=np.float32)
    shut = observation["touch"][:, 1, 1:, 1] == 0  # level with the agent, around it, the phase: solid
    mean = smell.sum(axis=1, keepdims=True) / np.maximum((~shut).sum(axis=1, keepdims=True), 1)
    return np.concatenate([(smell - mean) * ~shut, shut, mean / 8], axis=1, dtype=np.float32)


class Features(VecEnvWrapper):  # type: ignore[misc]
    def __init__(self, worlds: VecEnv) -> None:
        super().__init__(worlds, observation_space=spaces.Box(-15, 15, (FEATURES,), np.float32))

    def reset(self) -> Any:
        observation: Any = self.venv.reset()
        return features(observation)

    def step_wait(self) -> Any:
        observation: Any
        observation, rewards, ended, infos = self.venv.step_wait()
        for index in np.flatnonzero(ended):
            last = infos[index]["terminal_observation"]
            infos[index]["terminal_observation"] = features({name: array[None] for name, array in last.items()})[0]
        return features(observation), rewards, ended, infos


class Score(NamedTuple):
    won: float
    """The share of the episodes."""
    mean_return: float


def evaluate(worlds: hexworld.VectorEnv, policy: Callable[[Any], Any]) -> Score:
    """Plays one episode for each held-out seed."""
    observation, _ = worlds.reset(seed=list(HELD_OUT))
    returns, won, going = np.zeros(len(HELD_OUT)), np.zeros(len(HELD_OUT), bool), np.ones(len(HELD_OUT), bool)
    while going.any():
        observation, rewards, terminated, truncated, info = worlds.step(policy(features(observation)))
        returns += rewards * going
        won |= info["is_success"] & going
        going &= ~(terminated | truncated)
    return Score(float(won.mean()), float(returns.mean()))


def train(steps: int, seed: int = 0, checks: int = CHECKS) -> tuple[dict[int, Score], Score]:
    """Returns the policy's score after so many steps, and that of a random one."""
    torch.set_num_threads(1)
    model = PPO("MlpPolicy", Features(VecEnv(TASK, WORLDS)), n_steps=ROLLOUT, batch_size=256, n_epochs=4,
                learning_rate=1e-3, gamma=0.95, ent_coef=0.01, seed=seed, device="cpu")
    trials = hexworld.VectorEnv(TASK, len(HELD_OUT))
    dice = np.random.default_rng(seed)
    chance = evaluate(trials, lambda seen: dice.integers(3, size=len(seen)))
    curve: dict[int, Score] = {}
    for check in range(checks + 1):
        if (due := steps * check // checks - model.num_timesteps) > 0:
            model.learn(due, reset_num_timesteps=not model.num_timesteps)
        score = curve[model.num_timesteps] = evaluate(trials, lambda seen: model.predict(seen)[0])
        print(f"{model.num_timesteps:7} steps: won {score.won:4.0%}, mean return {score.mean_return:5.2f}", flush=True)
    return curve, chance


def draw(curve: dict[int, Score], chance: Score, path: str) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    figure.suptitle(f"Following a scent, on {len(HELD_OUT)} seeds that were not trained on")
    thousands = [steps / 1000 for steps in curve]
    wins, returns = figure.subplots(1, 2)
    for axes, field, scale, label in (wins, 0, 100, "episodes won, %"), (returns, 1, 1, "mean return"):
        axes.plot(thousands, [score[field] * scale for score in curve.values()], ".-", color="#1f6fb2", label="PPO")
        axes.axhline(chance[field] * scale, color="#888888", linestyle="--", label="random")
        axes.set(xlabel="thousands of steps", ylabel=label)
        axes.spines[["top", "right"]].set_visible(False)
    wins.set_ylim(0, 102)
    wins.legend(frameon=False, loc="center right")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains PPO to follow a scent.")
    parser.add_argument("--steps", type=int, default=61_440)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--picture", default="learning-curve.png", help="where to draw the curve")
    arguments = parser.parse_args()
    curve, chance = train(arguments.steps, arguments.seed)
    draw(curve, chance, arguments.picture)
    print(f"       random: won {chance.won:4.0%}, mean return {chance.mean_return:5.2f}")
    print(f"It took {time.process_time():.0f} s of CPU time. The curve is in {arguments.picture}.")


if __name__ == "__main__":
    main()
