"""Time runs at the full rate near an observer, and ever more slowly further out."""

import pytest
from harness import Client, compile_plugin, wait_for, write
from scenes import AMBIENT, box

# Each counts its steps in its state.
CLOCKS = """
static const hex_block blocks[] = {{.name = "clock"}, {.name = "slow"}};
static void count(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    here.state++;
    hex_set(site, HEX_HERE, here);
}
static const hex_rule rules[] = {{.name = "slow", .block = "slow", .execute = count, .every = 3}};
HEX_PLUGIN(.block = "clock", .execute = count, .blocks = HEX_LIST(blocks), .rules = HEX_LIST(rules));
"""
RINGS = "[focus]\nradius = 1\nring = 2\nslowdown = 2\nslowest = 8\n"


@pytest.fixture(scope="module")
def clocks(tmp_path_factory):
    """Writes a world that is one line of clocks, 16 tiles long."""
    plugin = compile_plugin(tmp_path_factory.mktemp("plugins") / "clocks.so", CLOCKS)

    def make(focus, size="256 1 1", block="clock"):
        shape = f"[shape.line]\nblock = {block}\nbox = 0 0 0 255 255 255\n"
        return write("clocks.ini", f"[world]\nsize = {size}\n[rule.clocks]\nfile = {plugin}\n{shape}{focus}\n")

    return make


def steps_by_tile(build, config, ticks):
    steps = [int(cell["state"]) for _, cell in sorted(build.cells(config, ticks).items())]
    assert all(count == steps[index // 16 * 16] for index, count in enumerate(steps))
    return steps[::16]


def focus_beside(scene, at):
    """The rings are a tile wide, from the tile of `at` on."""
    scene.write()
    scene.configure("[focus]\nradius = 0\nring = 1\nslowest = 4\nobserver = {} {} {}".format(*scene.place(at)))


@pytest.mark.parametrize("size, observer", [("256 1 1", "143 0 0"), ("1 256 1", "0 128 0"), ("1 1 256", "0 0 135")])
def test_each_ring_steps_more_slowly_than_the_one_inside_down_to_the_slowest(build, clocks, size, observer):
    config = clocks(f"{RINGS}observer = {observer}", size)
    assert steps_by_tile(build, config, 48) == [6, 6, 6, 12, 12, 24, 24, 48, 48, 48, 24, 24, 12, 12, 6, 6]


def test_by_default_five_tiles_run_at_the_full_rate_even_from_outside_the_world(build, clocks):
    assert steps_by_tile(build, clocks("[focus]\nobserver = -1 0 0"), 64)[:8] == [64] * 5 + [32, 32, 16]


def test_every_counts_a_cell_s_own_steps(build, clocks):
    config = clocks("[focus]\nradius = 0\nring = 1\nslowdown = 3\nslowest = 9\nobserver = 0 0 0", block="slow")
    assert steps_by_tile(build, config, 54) == [18, 6] + [2] * 14


@pytest.mark.parametrize("keys", ["", "observer = 0 0 0\nenabled = false", "observer = 0 0 0\nslowdown = 1"])
def test_with_no_observer_or_no_slowdown_the_world_is_as_without_focus(scene, keys):
    scene.load("water", "air")
    scene.paint("air", box(0, 0, 0, 70, 12, 3))
    scene.paint("water", box(50, 0, 0, 70, 9, 3), heat=40)
    expected = scene.run(30, cells=False).hash
    scene.configure(f"[focus]\nradius = 0\n{keys}")
    assert scene.run(30, cells=False).hash == expected


def test_a_flood_loses_neither_water_nor_ink_between_rings_and_still_levels(turned):
    turned.configure("[rule.water]\n[impurity.ink]")
    turned.paint("air", box(0, 0, 0, 63, 19, 3))
    turned.paint("water", box(0, 0, 0, 15, 17, 3))
    turned.paint("water", box(12, 0, 0, 15, 17, 3), impurity="ink 15")
    focus_beside(turned, (5, 0, 0))
    early, end = turned.run(41), turned.run(8000)
    assert early.hash != turned.run(41, "focus.enabled=false", cells=False).hash
    assert early.count("water") == end.count("water") and early.total("ink") == end.total("ink") == 15 * 4 * 18 * 4
    assert box(0, 0, 0, 63, 3, 3) < end.where("water") < box(0, 0, 0, 63, 4, 3)


def test_heat_crosses_between_rings_and_none_is_lost(turned):
    turned.configure("[block.iron]")
    turned.paint("iron", box(-6, -6, -6, 5, 5, 5))
    turned.paint("iron", box(-6, -6, -6, -2, -2, -2), heat=63)
    focus_beside(turned, (-3, -3, -3))
    for end in turned.run(33), turned.run(2000):
        assert sum(heat - AMBIENT for heat in end.heats("iron").values()) == 125 * (63 - AMBIENT)
    assert end.cells[-3, 0, -3].heat > AMBIENT


@pytest.mark.parametrize("block", ["plate", "wax"])
def test_slow_rings_do_not_miss_a_slow_conductor_s_turns(build, block):
    """A ring steps on every Nth tick, and a low rate acts on few ticks: the two must still meet."""
    config = write("far.ini", "[world]\nsize = 128 1 1\n[focus]\nradius = 0\nring = 1\nobserver = 0 0 0\n"
                   "[block.plate]\nconductivity = 0.02\n[block.wax]\nconductivity = 0\ncooling = 0.02\n"
                   f"[shape.bar]\nblock = {block}\nbox = 0 0 0 127 0 0\n"
                   f"[shape.hot]\nblock = {block}\nbox = 120 0 0 120 0 0\nheat = 24\n")
    assert build.run(config, 200000, "--until-rest")["at_rest"]


def steps_in(daemon, ticks, xs):
    def read():
        return [daemon.call("cell", at=[x, 0, 0])["state"] for x in xs]

    before = read()
    daemon.call("step", ticks=ticks)
    return [(after - start) % 256 for start, after in zip(before, read())]


def test_observers_come_and_move_over_the_socket_and_go_with_their_connection(serve, clocks):
    daemon = serve(clocks(RINGS), "--paused")
    xs = (0, 128, 255)
    assert steps_in(daemon, 8, xs) == [8, 8, 8]
    first, second = Client(daemon.path), Client(daemon.path)
    assert first.call("observe", at=[0, 0, 0]) == {"tick": 8, "focus": True}
    assert steps_in(daemon, 8, xs) == [8, 1, 1]
    first.call("observe", at=[128, 0, 0])
    second.call("observe", at=[0, 0, 0], target=[255, 0, 0])
    assert steps_in(daemon, 8, xs) == [8, 8, 8]
    second.close()
    wait_for(lambda: steps_in(daemon, 8, xs) == [1, 8, 1])
    first.call("observe")
    assert steps_in(daemon, 8, xs) == [8, 8, 8]
    first.close()


def test_observe_says_when_focus_is_off_and_refuses_what_is_no_point(serve, clocks):
    daemon = serve(clocks(""), "--paused")
    assert daemon.call("observe", at=[0, 0, 0]) == {"tick": 0, "focus": False}
    assert steps_in(daemon, 8, [255]) == [8]
    daemon.client.send("observe", 2, at=[1, 2])
    assert "at: needs 3 numbers" in daemon.client.receive()["error"]["message"]


def test_the_same_moves_of_an_observer_give_the_same_world(scene, serve):
    scene.configure("[rule.water]\n[rule.air]\n[focus]\nradius = 0\nring = 1")
    scene.paint("air", box(0, 0, 0, 70, 12, 3))
    scene.paint("water", box(20, 0, 0, 50, 9, 3), heat=40)
    config = scene.write()

    def follow(path, *options):
        daemon = serve(config, "--paused", *options)
        for q in path:
            daemon.call("observe", at=scene.place((q, 0, 0)))
            daemon.call("step", ticks=13)
        found = daemon.status()["hash"]
        daemon.call("quit")
        assert daemon.process.wait(30) == 0
        return found

    expected = follow([0, 70, 35])
    assert follow([0, 70, 35], "--set", "engine.threads=3", "--set", "engine.sleep=false") == expected
    assert follow([70, 0, 35]) != expected
