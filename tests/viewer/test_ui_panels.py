"""The viewer's panel of rules, its messages, and the connection that carries its calls."""

import contextlib
import json
import socket
import threading
import time

import pytest
from harness import PATIENCE, compile_plugin, cpu_ticks, plain_only, wait_for, write
from mouse_and_keys import MEADOW, Player, count, pixel_of
from viewing import close, color_at, is_red, xdotool

TURN = """
static const hex_parameter params[] = {
    {.name = "count", .value = 3}, {.name = "share", .type = HEX_DECIMAL, .value = 0.5},
    {.name = "loud", .type = HEX_BOOLEAN}, {.name = "into", .type = HEX_BLOCK, .text = "brick"}};
static void turn(hex_site *site) {
    if (hex_param(site, 2)) hex_log(site, "turning");
    if (hex_get(site, HEX_UP).block == HEX_AIR) hex_become(site, HEX_HERE, hex_param(site, 3));
}
HEX_PLUGIN(.block = "trävä", .execute = turn, .params = HEX_LIST(params));
"""
RULED = MEADOW + "[rule.turn]\nenabled = false\ncount = 4\n"
BANNER, CORNER = (8, 72, 472, 104), (8, 276, 60, 304)


def is_dark(pixel):
    return max(pixel[:3]) < 60


def is_alarm(pixel):
    return pixel[0] > 120 and max(pixel[1:3]) < 45


@plain_only
def test_a_rule_is_switched_and_its_parameters_are_set_and_put_back(build, serve, display):
    compile_plugin("plugins/turn.so", TURN)
    daemon = serve(write("scene.ini", RULED))
    player = Player(build, display)

    def until(**wanted):
        wait_for(lambda: daemon.call("state")["tweaks"] == {f"rule.turn.{key}": text for key, text in wanted.items()})

    player.click("rules")
    player.click((260, 117))
    player.drag((350, 182), (400, 182), (479, 182))
    until(count="10")
    player.drag((400, 182), (479, 182))
    until(count="100")
    xdotool("mousemove", 400, 182, "key", "Left")
    player.drag((350, 222), (292, 222))
    until(count="99", share="0.25")
    player.wait_to_see((270, 152, 296, 172), lambda pixel: min(pixel[:3]) > 200)
    player.click((281, 162))
    until(share="0.25")
    assert daemon.call("state")["rules"]["turn"]["parameters"][0]["value"] == 4

    player.click((447, 242))
    player.click((447, 117))
    until(share="0.25", loud="true", enabled="true")
    wait_for(lambda: is_red(color_at(player.screen(), 100, 130)))
    player.wait_to_see(CORNER, is_dark, 300)  # its log
    player.click((410, 266))
    player.click((280, 290))
    until(share="0.25", loud="true", enabled="true", into="air")


@plain_only
def test_news_fades_an_error_stays_and_open_panels_use_no_cpu(build, serve, display):
    compile_plugin("plugins/turn.so", TURN)
    serve(write("scene.ini", RULED))
    player = Player(build, display)
    write("scene.ini", RULED + "share = 0.3\n")
    player.wait_to_see(CORNER, is_dark, 300)
    write("scene.ini", RULED + "shäre = " + "x" * 40 + "\n")
    player.wait_to_see(BANNER, is_alarm, 5000)
    wait_for(lambda: not count(player.screen(), CORNER, is_dark))
    player.key("r", "2")
    player.click((100, 200))
    player.key("h")
    wait_for(lambda: not count(player.screen(), BANNER, is_alarm))

    def is_idle():
        before = cpu_ticks(player.viewer)
        time.sleep(0.6)
        return cpu_ticks(player.viewer) == before

    wait_for(is_idle)
    player.key("Escape")  # closes only the help
    player.wait_to_see(BANNER, is_alarm, 5000)
    write("scene.ini", RULED)
    wait_for(lambda: not count(player.screen(), BANNER, is_alarm))
    player.key("Escape", "Tab")
    wait_for(lambda: not count(player.screen(), (0, 0, 480, 360), is_dark))
    close(player.viewer)


class Relay:
    """Stands between a viewer and a daemon, and can hold back or spoil what goes on the connection of the controls."""

    def __init__(self, daemon):
        self.calls, self.controls, self.flowing = [], [], threading.Event()
        self.flowing.set()
        self.path = daemon.path
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind("relay.sock")
        self.listener.listen()
        self.listener.settimeout(PATIENCE)
        self.start(self.accept)

    def start(self, job, *arguments):
        def run():
            with contextlib.suppress(OSError):
                job(*arguments)

        threading.Thread(target=run, daemon=True).start()

    def accept(self):
        while True:
            self.start(self.carry_calls, self.listener.accept()[0])

    def carry_calls(self, viewer):
        with viewer, socket.socket(socket.AF_UNIX) as daemon:
            daemon.connect(self.path)
            self.start(self.carry_answers, daemon, viewer)
            for line in viewer.makefile("rb"):
                call = json.loads(line)
                if call["method"] == "follow":
                    self.controls.append(viewer)
                if viewer in self.controls:
                    self.flowing.wait()
                    self.calls.append(call)
                daemon.sendall(line)

    def carry_answers(self, daemon, viewer):
        while data := daemon.recv(1 << 16):
            viewer.sendall(data)


@pytest.fixture
def relayed(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW))
    relay = Relay(daemon)
    with relay.listener:
        yield daemon, relay, Player(build, display, "--socket", "relay.sock")


@plain_only
def test_a_stalled_daemon_holds_up_no_frame_and_gets_only_the_last_of_a_setting(relayed):
    daemon, relay, player = relayed
    relay.flowing.clear()
    player.key("space", *["equal"] * 5, "minus")
    wait_for(lambda: player.has_lit("pause"))
    player.change((0, 100, 480, 300), lambda: xdotool("click", 4))
    assert not daemon.call("state")["paused"]
    relay.flowing.set()
    wait_for(lambda: daemon.call("state")["rate"] == 500)
    assert [call["params"] for call in relay.calls if call["method"] == "set"] == [{"daemon.rate": 500}]


@pytest.mark.parametrize("build", ["plain", "asan"], indirect=True)
def test_the_controls_outlive_nonsense_from_the_daemon(relayed):
    daemon, relay, player = relayed
    player.key("r", "3")
    odd = {"name": 7, "type": "integer", "min": 5, "max": -1e300, "value": 1e300}
    state = {"paused": True, "rate": "x", "blocks": [1, {"name": "é" * 900, "id": 9, "color": 3}], "impurities": 4,
             "rules": {"\x01" * 300: {"parameters": [None, odd, {"type": "block"}], "share": -4}, "b": []}}
    for params in ([], {"text": 5}, state):
        for method in ("notice", "state"):
            relay.controls[0].sendall(json.dumps({"method": method, "params": params}).encode() + b"\n")
    wait_for(lambda: player.has_lit("pause"))
    player.change((220, 140, 460, 200), lambda: player.click((260, 117)))
    for connections, nonsense in enumerate([b"\xff{\n", b'{"id": 99, "result": {}}\n'], 2):
        relay.controls[-1].sendall(nonsense)
        wait_for(lambda: len(relay.controls) == connections)
        daemon.call("pause" if connections == 3 else "resume")
        wait_for(lambda: player.has_lit("pause") == (connections == 3))
    player.key("space")
    wait_for(lambda: not daemon.call("state")["paused"])
    close(player.viewer)


@plain_only
def test_a_long_palette_is_in_groups_that_a_click_or_a_key_opens_and_each_block_has_its_help(build, serve, display):
    library = "".join(f"[block.b{i}]\ngroup = g{i % 4}\nhelp = This is the block number {i}.\n" for i in range(120))
    daemon = serve(write("scene.ini", MEADOW + library), "--paused")
    player = Player(build, display, "--samples", "1")

    def row(index):
        return 60, 120 + 24 * index

    def painted(block, x):
        player.click(pixel_of(x, 26))
        wait_for(lambda: daemon.count(block))

    player.key("3")
    player.wait_to_see((20, 110, 130, 130), lambda pixel: is_red(pixel[:3]), 20)  # brick
    player.change((8, 230, 140, 300), lambda: player.click(row(4)))  # the second group, under the three with none
    xdotool("mousemove", *row(6))
    player.wait_to_see((150, 250, 300, 280), is_dark, 1500)
    player.click(row(6))
    painted("b5", 28)
    player.change((8, 230, 140, 300), lambda: player.click(row(4)))
    player.change((8, 255, 140, 300), lambda: player.key("b"))  # the next is in the third, which opens
    painted("b6", 34)
