"""Reactions that are added, changed and taken away while a world runs, and worlds that are kept across that."""

from pathlib import Path

from harness import wait_for, write
from lively_scene import KEPT, essence, kill, refusal, replay

POND = """\
[world]
size = 40 20 20
[daemon]
rate = 1000
[rule.water]
[block.zinc]
[block.tarnish]
[shape.bed]
block = zinc
box = 0 0 0 39 15 19
[shape.pond]
block = water
box = 0 16 0 39 17 19
"""
DULL = "[reaction.dull]\nfrom = zinc water\ninto = tarnish same\nchance = 0.05\ncounter = dulled\n"
SHINE = "[block.foil]\n[reaction.shine]\nfrom = tarnish\ninto = foil\nchance = 0.1\n"
BED = 40 * 20


def test_a_saved_reaction_wakes_a_resting_world_and_a_wrong_one_leaves_the_last_in_force(serve):
    daemon = serve(write("pond.ini", POND))
    wait_for(lambda: daemon.call("state")["resting"])
    write("pond.ini", POND + DULL)
    wait_for(lambda: daemon.status()["counters"].get("dulled") == BED)

    write("pond.ini", POND + DULL.replace("= tarnish", "= tarnsh"))
    assert "pond.ini:16: [reaction.dull] into:" in wait_for(lambda: daemon.status()["config_error"])
    daemon.call("paint", block="zinc", box=[0, 15, 0, 9, 15, 0])
    wait_for(lambda: daemon.status()["counters"]["dulled"] == BED + 10)

    write("pond.ini", POND)
    wait_for(lambda: daemon.call("reactions") == [])
    daemon.call("paint", block="zinc", box=[0, 15, 0, 9, 15, 0])
    daemon.call("step", ticks=5)
    assert daemon.status()["at_rest"] and daemon.count("tarnish") == BED - 10


def test_sleeping_cells_wake_when_their_partner_gains_a_tag(serve):
    daemon = serve(write("pond.ini", POND + DULL.replace("zinc water", "zinc tag.wet") + "[block.mud]\ntag.wet = 1\n"))
    wait_for(lambda: daemon.call("state")["resting"])
    assert daemon.count("tarnish") == 0
    daemon.call("set", **{"block.water.tag.wet": 1})
    wait_for(lambda: daemon.count("tarnish") == BED)


def test_ctl_changes_and_lists_reactions(serve):
    daemon = serve(write("pond.ini", POND + DULL), "--paused")
    daemon.ctl("set", "reaction.dull.chance=1")
    daemon.call("step")
    assert daemon.count("tarnish") == BED
    assert "chance: 2 is out of range" in refusal(daemon, "set", **{"reaction.dull.chance": 2})
    assert daemon.ctl("reactions") == [
        {"name": "dull", "keys": {"from": "zinc water", "into": "tarnish same", "chance": "1", "counter": "dulled"}}]


def test_a_replay_and_a_recovery_follow_each_change_of_the_reactions(build, serve):
    daemon = serve(write("pond.ini", POND), "--paused", *KEPT)
    seen = []
    for text in (DULL, SHINE + DULL, SHINE, DULL):
        write("pond.ini", POND + text)
        daemon.call("reload")
        daemon.call("step", ticks=3)
        seen.append(essence(daemon.status()))
        daemon.call("step", ticks=2)
    daemon.call("set", **{"reaction.dull.chance": 0.2})
    daemon.call("step", ticks=2)
    daemon.call("paint", block="zinc", box=[0, 15, 0, 9, 15, 0])
    end = essence(daemon.status())
    kill(daemon)
    assert len({moment["hash"] for moment in seen}) == 4 and end["counts"]["foil"] > 0
    assert essence(build.run("pond.ini", 0, *KEPT)) == end
    Path("pond.ini").unlink()
    assert [essence(replay(build, "--tick", moment["tick"])) for moment in seen] == seen


def test_a_world_that_is_saved_and_opened_goes_on_as_if_it_had_not_stopped(build):
    config = write("pond.ini", POND + DULL + SHINE)
    build.run(config, 7, *KEPT)
    assert essence(build.run(config, 8, *KEPT)) == essence(build.run(config, 15))
