"""Rollouts on a cluster of two nodes are those of one process."""

import hexworld
import pytest
import rollouts
from rollouts import at_random, collect, local_cluster, play_all


@pytest.fixture(scope="module")
def ray():
    with local_cluster(2):
        import ray
        ray.cloudpickle.register_pickle_by_value(rollouts)  # as when it is the script
        yield ray


@pytest.mark.parametrize("task", ["scent", "fire", "flood"])
def test_the_same_seeds_give_the_same_returns_as_in_one_process(ray, task):
    env = hexworld.Env(f"tasks/{task}")
    episodes = collect(env, at_random, range(12), share=2)
    assert episodes == play_all(env, at_random, range(12))
    assert len({episode.hash for episode in episodes}) == 12


def test_each_node_goes_on_from_a_snapshot_and_a_pickle_as_this_process_does(ray):
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    env = hexworld.Env("tasks/flood")
    env.reset(seed=5, options={"overrides": {"task.steps": 30}})
    for _ in range(10):
        env.step(1)
    start = env.snapshot()

    @ray.remote
    def go_on(env):
        return ray.get_runtime_context().get_node_id(), env.world.hash, play_all(env, at_random, range(3), start)

    nodes = ray.nodes()
    assert [node["NodeManagerAddress"] for node in nodes] == ["127.0.0.1"] * 2
    ids = [node["NodeID"] for node in nodes]
    found = ray.get([go_on.options(scheduling_strategy=NodeAffinitySchedulingStrategy(id, False)).remote(env)
                     for id in ids])
    expected = env.world.hash, play_all(env, at_random, range(3), start)
    assert found == [(id, *expected) for id in ids]
