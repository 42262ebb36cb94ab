"""Collects episodes on a Ray cluster: python rollouts.py [--address HOST:PORT] [--task tasks/flood] [--episodes 64]

Every node needs the hexworld package. An episode depends only on its seed, so its return is the same wherever it runs.
Ray is imported late, since `local_cluster` must come first.
"""

import argparse
import contextlib
import os
import site
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import hexworld

# A policy gets an observation, how many actions there are, and the episode's own random numbers.
Policy = Callable[[dict[str, Any], int, np.random.Generator], int]


class Episode(NamedTuple):
    seed: int
    reward: float
    steps: int
    hash: int  # of the world at its end


def at_random(observation: dict[str, Any], actions: int, chance: np.random.Generator) -> int:
    return int(chance.integers(actions))


def play(env: hexworld.Env, policy: Policy, seed: int, start: bytes | None = None) -> Episode:
    """One episode, from the seed's world or from a snapshot."""
    observation, _ = env.restore(start) if start else env.reset(seed=seed)
    chance = np.random.default_rng(seed)
    total, steps, has_ended = 0.0, 0, False
    while not has_ended:
        observation, reward, terminated, truncated, _ = env.step(policy(observation, len(env.actions), chance))
        total, steps, has_ended = total + reward, steps + 1, terminated or truncated
    return Episode(seed, total, steps, env.world.hash)


def play_all(env: hexworld.Env, policy: Policy, seeds: Sequence[int], start: bytes | None = None) -> list[Episode]:
    return [play(env, policy, seed, start) for seed in seeds]


def collect(env: hexworld.Env, policy: Policy, seeds: Sequence[int], start: bytes | None = None,
            share: int = 8) -> list[Episode]:
    """`play_all`, spread over the cluster in shares. The environment travels as a pickle."""
    import ray
    remote = ray.remote(scheduling_strategy="SPREAD")(play_all)
    sent_env, sent_policy, sent_start = ray.put(env), ray.put(policy), ray.put(start)
    jobs = [remote.remote(sent_env, sent_policy, seeds[first:first + share], sent_start)
            for first in range(0, len(seeds), share)]
    return [episode for episodes in ray.get(jobs) for episode in episodes]


@contextlib.contextmanager
def local_cluster(nodes: int) -> Iterator[None]:
    """Starts some nodes that listen only on loopback. Ray reads these settings when it is imported."""
    if "ray" in sys.modules:
        raise RuntimeError("local_cluster must come before Ray is imported")
    with tempfile.TemporaryDirectory() as home:
        # Without this file in its home Ray asks the clouds' metadata servers where it is, even with no statistics.
        Path(home, "ray_bootstrap_config.yaml").write_text(f"max_workers: {nodes}\n")
        settings = {"HOME": home, "PYTHONUSERBASE": site.getuserbase(), "RAY_TMPDIR": home,
                    "RAY_USAGE_STATS_ENABLED": "0",
                    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # on Linux too, that keeps it to loopback
        with mock.patch.dict(os.environ, settings):
            import ray.cluster_utils
            cluster = ray.cluster_utils.Cluster()
            try:
                for _ in range(nodes):
                    cluster.add_node(node_ip_address="127.0.0.1", include_dashboard=False)
                ray.init(cluster.address, _node_ip_address="127.0.0.1")
                yield
            finally:
                ray.shutdown()
                cluster.shutdown()


def join_cluster(address: str) -> Any:
    import ray
    return ray.init(address)


def main() -> None:
    parser = argparse.ArgumentParser(description="Collects episodes of a random policy on a Ray cluster.")
    parser.add_argument("--address", help="of a running cluster; without it, two nodes are started here")
    parser.add_argument("--task", default="tasks/flood", help="a shipped task, or a path that every node has")
    parser.add_argument("--episodes", type=int, default=64)
    options = parser.parse_args()
    env = hexworld.Env(options.task)
    with join_cluster(options.address) if options.address else local_cluster(2):
        episodes = collect(env, at_random, range(options.episodes))
    print(f"{len(episodes)} episodes, {sum(episode.steps for episode in episodes)} steps, "
          f"mean return {statistics.fmean(episode.reward for episode in episodes):.3f}")


if __name__ == "__main__":
    main()
