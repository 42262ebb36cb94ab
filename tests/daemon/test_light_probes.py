"""Light, the time of day and looks by state, as the socket and an agent's eye have them."""

import numpy
import pytest
from harness import Client, plain_only, wait_for, write
from lit_scenes import BULB, DAY, WALL, WALLED


def test_a_cell_and_a_field_give_the_light_of_the_sky_and_of_a_bulb_on_its_side_of_a_wall(serve):
    daemon = serve(write("scene.ini", WALLED), "--paused", *DAY)

    def row():
        levels = list(bytes.fromhex(daemon.call("field", name="light", box=[14, 1, 16, 22, 1, 16])["data"]))
        assert levels == [daemon.call("cell", at=[x, 1, 16])["light"] for x in range(14, 23)]
        return levels[:3], levels[5], levels[7:]

    assert row() == ([0, 0, 0], 0, [0, 0])
    daemon.call("paint", block="bulb", state=1, box=BULB)
    assert row() == ([12, 13, 14], 14, [0, 0])
    daemon.call("step", ticks=60)
    assert row() == ([12, 13, 14], 14, [8, 8])
    assert daemon.status()["time"] == {"day": 240, "hour": 6, "daylight": 8} and not daemon.status()["at_rest"]


def test_with_no_day_it_is_noon_and_the_world_rests(serve):
    daemon = serve(write("scene.ini", WALLED), "--paused")
    daemon.call("step", ticks=50)
    assert daemon.call("cell", at=[3, 1, 3])["light"] == 15
    assert daemon.status()["time"] == {"day": 0, "hour": 12, "daylight": 15} and daemon.status()["at_rest"]


def test_only_a_subscriber_that_asks_is_told_the_time_though_no_cell_changes(serve):
    daemon = serve(write("scene.ini", WALLED), "--paused", *DAY)

    def hours(client):
        client.send("backlog", 2)
        told = []
        while (message := client.receive()).get("id") != 2:
            client.stream.read(message["params"]["bytes"] if message.get("method") == "chunks" else 0)
            told += [message["params"]["hour"]] if message.get("method") == "time" else []
        return told

    asking, other = Client(daemon.path), Client(daemon.path)
    asking.call("subscribe", time=True)
    other.call("subscribe")
    daemon.call("step", ticks=15)
    daemon.call("status")
    told = hours(asking)
    assert told[0] == 0 and told[-1] == 1.5 and told == sorted(set(told))
    assert hours(asking) == hours(other) == []
    asking.close()
    other.close()


def test_only_a_block_that_goes_by_its_state_has_looks(serve):
    blocks = {block["name"]: block for block in serve(write("scene.ini", WALLED), "--paused").call("blocks")}
    assert blocks["bulb"]["looks"] == {"colors": [[1, "#ff8000"]], "glows": [[1, 1]], "mask": 15}
    assert "looks" not in blocks["white"]


# Both look at the wall, from its two sides.
WATCHED = WALLED + "[agent.near]\nat = 13 1 16\nfacing = 0\n[agent.far]\nat = 26 1 16\nfacing = 3\n"


def sight(daemon, agent, sense="color"):
    seen = daemon.call("sense", agent=agent, base64=False, width=32, height=32, **{sense: True})["senses"][sense]
    return numpy.reshape(seen["data"], seen["shape"])


def test_an_eye_sees_by_the_clock_and_by_a_bulb_that_no_wall_hides(serve):
    daemon = serve(write("scene.ini", WATCHED), "--paused", *DAY)
    dark, depth = {agent: sight(daemon, agent) for agent in ("near", "far")}, sight(daemon, "far", "depth")
    assert 0 < dark["far"].max() < 40
    daemon.call("paint", block="bulb", state=1, box=BULB)
    lit = sight(daemon, "near")
    assert lit[15, 16].tolist() == pytest.approx([255, 128, 0], abs=2) and lit[28].mean() > 4 * dark["near"][28].mean()
    assert (sight(daemon, "far") == dark["far"]).all()
    daemon.call("paint", block="glass", box=WALL)
    assert sight(daemon, "far")[28].mean() > 2 * dark["far"][28].mean()
    daemon.call("paint", block="white", box=WALL)
    means = []
    for ticks in 60, 60, 60, 60:
        daemon.call("step", ticks=ticks)
        means.append(sight(daemon, "far").mean())
        assert (sight(daemon, "far", "depth") == depth).all()
    dawn, noon, dusk, night = means
    assert night == dark["far"].mean() and 2 * night < dawn == dusk < 0.7 * noon


@plain_only
def test_in_the_open_the_noon_of_a_day_looks_as_a_world_with_no_day_and_under_a_roof_only_that_is_dark(serve):
    sights = []
    for options in (), ("--set=world.day=240",):
        daemon = serve(write("scene.ini", WATCHED), "--paused", *options)
        sights.append(sight(daemon, "far"))
        daemon.call("paint", block="white", box=[20, 15, 0, 39, 15, 31])
        sights.append(sight(daemon, "far"))
        daemon.call("quit")
        daemon.process.wait(30)
    timeless, roofed, at_noon, dark = sights
    assert (timeless == at_noon).all() and (roofed[16:] == timeless[16:]).all() and dark[16:].max() < 30


@plain_only
def test_an_eye_sees_a_block_in_the_colour_of_the_bits_of_its_state_that_count(serve):
    daemon = serve(write("scene.ini", WATCHED), "--paused")
    colors = {}
    for state in 0, 1, 0xf0, 0xf3:
        daemon.call("paint", block="bulb", state=state, box=BULB)
        colors[state] = sight(daemon, "near")[15, 16].tolist()
    assert colors[0] == colors[0xf0] and colors[0][2] > 3 * colors[0][0]
    assert colors[1] == colors[0xf3] == pytest.approx([255, 128, 0], abs=2)


FADING = WALLED + "[block.faded]\n[reaction.fade]\nfrom = white\ninto = faded\nmin_light = 12\nchance = 0.1\n"


def test_the_day_and_the_hour_change_while_a_world_runs_and_wake_it(serve):
    daemon = serve(write("scene.ini", FADING.replace("[world]", "[world]\nhour = 0")))
    wait_for(lambda: daemon.call("state")["resting"])
    assert not daemon.count("faded")
    write("scene.ini", FADING)
    wait_for(lambda: daemon.count("faded"))
    daemon.call("set", **{"world.day": 1000})
    status = daemon.status()
    assert status["time"]["day"] == 1000 and not status["at_rest"] and not status["needs_restart"]


@plain_only
def test_a_kept_world_keeps_a_change_of_the_hour_and_replays_it(build, serve):
    daemon = serve(write("scene.ini", FADING), "--paused", "--world", "w.hexworld")
    for hour in 0, 12, 2:
        daemon.call("set", **{"world.hour": hour})
        daemon.call("step", ticks=3)
    before = daemon.status()
    daemon.call("quit")
    assert daemon.process.wait(30) == 0 and before["counts"]["faded"]
    replayed = build.call("replay", "w.hexworld")
    assert replayed.returncode == 0, replayed.stderr
    after = serve("scene.ini", "--paused", "--world", "w.hexworld").status()
    assert (after["hash"], after["time"]["hour"]) == (before["hash"], 2)
