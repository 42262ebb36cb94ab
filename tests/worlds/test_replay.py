"""The journal, replays, checkpoints and rewinding."""

import random
import shutil
from pathlib import Path

import pytest
from harness import Client, plain_only, wait_for, write
from reloadable_rule import marker
from lively_scene import KEPT, SCENE, essence, kill, query, refusal, replay

MARKED = SCENE + "[focus]\nradius = 0\nring = 1\n[block.wall]\n[rule.mark]\n" \
                 "[shape.w]\nblock = wall\nbox = 0 9 0 69 9 0\n"


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_replay_has_the_hash_that_the_world_had_at_any_tick_after_any_inputs(build, serve, seed):
    chance = random.Random(seed)
    noise = "cell.state = hex_param(site, 0) + hex_random(site, 9), hex_set(site, HEX_HERE, cell);"
    versions = [marker("v.so", number, extra).read_bytes() for number, extra in
                [(1, noise), (50, noise), (99, noise + "if (hex_tick(site) % 7 == 6) abort();")]]
    marker("plugins/mark.so", 0)
    daemon = serve(write("scene.ini", MARKED), "--paused", *KEPT)
    daemon.call("checkpoint", name="a")
    seen, at_checkpoint = {}, {}

    def place():
        return [chance.randrange(70), chance.randrange(20), chance.randrange(37)]

    def reload(path, data):
        Path(path).write_bytes(data)
        daemon.call("reload")

    inputs = {
        "paint": lambda: daemon.call("paint", block=chance.choice(["sand", "water"]), sphere=[*place(), 3], density=.6),
        "heat": lambda: daemon.call("paint", heat=60, sphere=[*place(), 5]),
        "tweak": lambda: daemon.call("set", **{"rule.water.friction": chance.random()}),
        "observe": lambda: daemon.call("observe", at=place()),
        "code": lambda: reload("plugins/mark.so", chance.choice(versions)),
        "config": lambda: reload("scene.ini", (MARKED + f"[rule.spring]\nrate = {chance.random():.2f}\n").encode()),
        "undo": lambda: daemon.call("undo"),
        "save": lambda: daemon.call("save"),
        "checkpoint": lambda: daemon.call("checkpoint", name="a"),
        "rewind": lambda: daemon.call("rewind", name="a"),
    }
    for name in chance.sample([*inputs, *list(inputs)[:6]] * 2, 32):
        inputs[name]()
        at_checkpoint = dict(seen) if name == "checkpoint" else at_checkpoint
        seen = dict(at_checkpoint) if name == "rewind" else seen
        for _ in range(chance.randrange(4)):
            status = daemon.status()
            seen[status["tick"]] = status["hash"]
            daemon.call("step")
    end = daemon.status()
    daemon.call("quit")
    shutil.rmtree("plugins")
    Path("scene.ini").unlink()
    assert replay(build, "--set", "engine.threads=3")["hash"] == end["hash"]
    for tick in chance.sample(sorted(seen), min(len(seen), 8 if build.folder.name == "build" else 2)):
        assert replay(build, "--tick", tick)["hash"] == seen[tick], tick
    assert f"its journal ends at tick {end['tick']}" in build.refusal("replay", "w.hexworld", "--tick", 9999)


def test_a_reload_and_a_fallback_each_force_a_save(serve):
    marker("plugins/mark.so", 1)
    daemon = serve(write("scene.ini", MARKED), "--paused", *KEPT)
    daemon.call("step", ticks=3)
    marker("plugins/mark.so", 2, "if (hex_tick(site) == 5) abort();")
    wait_for(lambda: daemon.status()["world"]["saved_tick"] == 3)
    daemon.call("step", ticks=9)
    wait_for(lambda: daemon.status()["world"]["saved_tick"] == 5)


def test_the_file_holds_no_code_and_replay_names_a_plugin_that_the_cache_lacks(build):
    marker("plugins/mark.so", 1, before='__attribute__((constructor)) static void f(void) { fopen("ran", "w"); }')
    config = write("scene.ini", MARKED + f"[rule.mark]\nfile = {Path('plugins/mark.so').resolve()}\n")
    expected = build.run(config, 5, *KEPT)["hash"]
    assert b"\x7fELF" not in Path("w.hexworld").read_bytes()
    cached = next(path for path in Path("cache/hexworld/plugins").iterdir() if b"ran\0" in path.read_bytes())
    cached.write_bytes(cached.read_bytes() + b"\0")
    assert "has been changed" in build.refusal("replay", "w.hexworld")
    cached.unlink()
    Path("ran").unlink()
    assert "the plugin that [rule.mark] ran is missing from the cache" in build.refusal("replay", "w.hexworld")
    assert build.run(write("mine.ini", "[world]\nsize = 1 1 1\n"), 0, *KEPT)["hash"] == expected
    assert not Path("ran").exists()


def test_replay_fails_if_a_rule_with_hidden_state_gives_another_world(build):
    marker("plugins/mark.so", 1, 'cell.state = getenv("LUCK") != 0, hex_set(site, HEX_HERE, cell);')
    build.run(write("scene.ini", MARKED), 5, *KEPT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LUCK", "1")
        assert "tick 5: the replay has hash" in build.refusal("replay", "w.hexworld")


@pytest.mark.parametrize("options", [KEPT, ()], ids=["kept", "unsaved"])
def test_rewind_change_the_rule_and_watch_the_same_moment_again(build, serve, options):
    daemon = serve(write("scene.ini", SCENE), "--paused", *options)
    viewer = Client(daemon.path)
    viewer.call("subscribe")
    viewer.batch()
    daemon.call("step", ticks=10)
    name = "it's \"ten\"; é"
    assert daemon.ctl("checkpoint", f"name={name}") == {"name": name, "tick": 10}
    moment = essence(daemon.status())
    ends = []
    for friction in (0.1, 0.9, 0.1):
        daemon.call("set", **{"rule.water.friction": friction})
        daemon.call("step", ticks=25)
        ends.append(essence(daemon.status()))
        assert daemon.ctl("rewind", f"name={name}")["tick"] == 10 and essence(daemon.status()) == moment
    assert ends[0] == ends[2] == essence(build.run("scene.ini", 35)) and ends[1] != ends[0]
    viewer.send("ack")
    tick, chunks = viewer.batch()
    assert tick == 10 and len(chunks) == 18 and daemon.call("undo") and daemon.status()["hash"] == ends[2]["hash"]


def test_checkpoints_outlast_the_daemon_and_a_reset_until_they_are_forgotten(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    daemon.call("step", ticks=4)
    daemon.call("checkpoint")
    moment = essence(daemon.status())
    daemon.call("set", **{"world.size": "20 20 20"})
    daemon.call("reset")
    daemon.call("checkpoint", name="small")
    kill(daemon)
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert daemon.call("checkpoints") == [{"name": "tick-4", "tick": 4}, {"name": "small", "tick": 0}]
    assert 'did you mean "tick-4"' in refusal(daemon, "rewind", name="tick-5")
    assert "1 to 80 bytes" in refusal(daemon, "checkpoint", name="x" * 81)
    assert daemon.status()["size"] == [20, 20, 20] and daemon.call("rewind", name="tick-4")["size"] == [70, 20, 37]
    assert essence(daemon.status()) == moment
    daemon.call("forget", name="small")
    assert daemon.call("state")["checkpoints"] == [{"name": "before-rewind-1", "tick": 0, "automatic": True},
                                                   {"name": "tick-4", "tick": 4}]


@plain_only
def test_a_world_can_be_replayed_while_its_daemon_runs(build, serve):
    daemon = serve(write("scene.ini", SCENE), *KEPT)
    wait_for(lambda: daemon.status()["tick"] > 5)
    tick = daemon.call("paint", block="rock", sphere="9 15 9 1")["tick"]
    assert replay(build, "--tick", tick)["counts"]["rock"] == daemon.count("rock")
    assert query("SELECT kind FROM journal") == [("start",), ("paint",), ("hash",)]
