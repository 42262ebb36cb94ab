"""Agents in a daemon: the socket's methods, and saves, replay, undo and faults."""

import base64
import random
import struct

from harness import Client, compile_plugin, plain_only, wait_for, write
from scenes import ENGINE_SETTINGS
from lively_scene import KEPT, kill, refusal, replay

ACTIONS = "forward forward forward back turn_left turn_right look_up look_down jump dive dig dig dig place".split()
FLAT = "[world]\nsize = 40 8 20\n[agent.ann]\nat = 31 0 15\n[agent.bob]\nat = 2 0 2\n"
SHORE = """[world]
size = 40 20 20
[rule.air]
[rule.sand]
[rule.water]
[impurity.ink]
[shape.beach]
block = sand
box = 0 0 0 39 14 19
[shape.wave]
block = water
box = 33 15 0 39 18 19
impurity = ink 9
""" + "".join(f"[agent.a{i}]\nbox = 29 0 13 33 19 18\nfacing = random\nbreath_loss = 0\n" for i in range(6))


def play(daemon, ticks, seed):
    chance = random.Random(seed)
    for _ in range(ticks):
        for agent in range(6):
            daemon.client.send("act", agent=agent, action=chance.choice(ACTIONS))
        daemon.call("step")
    return daemon.status()


def essence(status):
    return status["tick"], status["hash"], status["agents"]


def test_an_observation_carries_its_tick_and_follows_the_step_that_was_sent_before_it(serve):
    daemon = serve(write("scene.ini", FLAT + "[senses]\nposition = yes\n"), "--paused")
    client = daemon.client
    client.send("act", agent="bob", action="forward")
    client.send("step")
    client.send("sense", 1, agent=1, color=True, width=5, height=2, touch=False)
    answer = client.receive()["result"]
    body, color = answer["senses"]["body"], answer["senses"]["color"]
    numbers = struct.unpack(f"<{body['shape'][0]}i", base64.b64decode(body["data"]))
    assert (answer["tick"], answer["agent"], dict(zip(body["fields"], numbers))["x"]) == (1, "bob", 3)
    assert (color["type"], color["shape"], "touch" in answer["senses"]) == ("uint8", [2, 5, 3], False)
    for width in (2, 3, 4, 5):
        plain = daemon.call("sense", agent="bob", color=True, width=width, height=2, base64=False)["senses"]
    assert plain["color"]["data"] == list(base64.b64decode(color["data"])) and plain["body"]["data"] == list(numbers)
    daemon.ctl("act", "action=turn_left")
    assert daemon.ctl("agents")["agents"][0]["action"] == "turn_left"
    assert 'no agent "anne"; did you mean "ann"?' in refusal(daemon, "act", agent="anne", action="dig")
    assert 'no agent "2"' in refusal(daemon, "sense", agent=2)
    assert "forward" in refusal(daemon, "act", action="froward") and "needs an action" in refusal(daemon, "act")


def test_an_action_wakes_a_resting_world_and_subscribers_hear_of_it(serve):
    daemon = serve(write("scene.ini", FLAT))
    watcher = Client(daemon.path)
    watcher.call("subscribe", agents=True, distance=0, around=[-999, -999])
    wait_for(lambda: daemon.call("state")["resting"])
    daemon.call("act", action="turn_right")
    while (message := watcher.receive())["method"] != "agents" or message["params"]["agents"][0]["facing"] != 1:
        pass
    assert message["params"]["tick"] == 1 and daemon.status()["at_rest"]
    watcher.close()


@plain_only
def test_a_new_agent_needs_a_reset_and_a_new_build_does_not(serve):
    daemon = serve(write("scene.ini", "[world]\nsize = 8 8 8\n"), "--paused")
    assert "the world has no agent" in refusal(daemon, "act", action="dig") and "agents" not in daemon.status()
    write("scene.ini", "[world]\nsize = 8 8 8\n[agent.a]\n")
    assert "[agent.a] is new" in daemon.call("reload")["needs_restart"][0]
    daemon.call("reset")
    daemon.call("set", **{"agent.a.hang": 5})
    assert daemon.status()["needs_restart"] == [] and daemon.count("body") == 1


def test_a_crowd_loses_nothing_and_comes_back_the_same_from_undo_a_checkpoint_a_crash_and_a_replay(build, serve):
    daemon = serve(write("scene.ini", SHORE), "--paused", *KEPT)
    start = daemon.status()
    middle = play(daemon, 30, 1)
    loads = [agent["carried"] for agent in middle["agents"]]
    assert any(loads) and all(middle["counts"][b] + loads.count(b) == start["counts"][b] for b in ("sand", "water"))
    daemon.call("checkpoint", name="middle")
    daemon.call("paint", block="air", box="0 0 0 39 19 19")
    daemon.call("undo")
    daemon.call("reset")
    assert essence(daemon.status()) == essence(start)
    daemon.call("rewind", name="middle")
    assert essence(daemon.status()) == essence(middle)
    play(daemon, 10, 2)
    daemon.call("act", agent=3, action="jump")
    end = daemon.status()
    kill(daemon)
    assert essence(replay(build)) == essence(end)
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert essence(daemon.status()) == essence(end)
    daemon.call("paint", block="water", sphere="31 17 15 1")
    assert play(daemon, 5, 3)["agents"] != end["agents"]
    daemon.call("undo")
    assert essence(daemon.status())[1:] == essence(end)[1:]


@plain_only
def test_every_engine_setting_gives_one_result(build, serve):
    daemon = serve(write("scene.ini", SHORE + "[focus]\nradius = 0\nring = 1\n"), "--paused", *KEPT)
    end = play(daemon, 30, 4)
    daemon.call("quit")
    for setting in ENGINE_SETTINGS:
        assert essence(replay(build, "--set", f"engine.{setting}")) == essence(end), setting


@plain_only
def test_a_load_outlives_its_block_in_a_save(serve):
    daemon = serve(write("scene.ini", FLAT + "carries = gem\n[block.gem]\n"), "--paused", *KEPT)
    before = daemon.status()
    daemon.call("quit")
    daemon.process.wait()
    assert essence(serve(write("scene.ini", FLAT), "--paused", *KEPT).status()) == essence(before)


def test_a_tick_that_a_rule_spoils_is_taken_back_for_the_agents_too(serve):
    compile_plugin("plugins/trap.so", """
        static void spring(hex_site *site) { if (hex_position(site).x == 32) hex_get(site, 3 * HEX_UP); }
        HEX_PLUGIN(.block = "body", .execute = spring);""", "-O0")
    daemon = serve(write("scene.ini", FLAT + "[plugins]\npath = plugins\n[rule.trap]\n"), "--paused",
                   "--set", "agent.ann.heat_limit=0")
    daemon.call("act", action="forward")
    daemon.call("step")
    status = daemon.status()
    assert status["rules"]["trap"]["error"] and status["counts"]["body"] == 2
    assert (status["tick"], status["agents"][0]["at"], status["agents"][0]["health"]) == (1, [32, 0, 15], 98)
