"""The daemon and its socket."""

import json
import os
import signal
import socket
import stat
import time

from harness import Client, cpu_ticks, wait_for, write

STILL = "[world]\nsize = 96 32 48\n[block.wall]\n[rule.water]\nfriction = 1\n[daemon]\nrate = 200\n"
MIST = STILL.replace("friction = 1", "enabled = false") + (
    "[rule.flow]\n[shape.mist]\nblock = water\nbox = 0 0 0 95 31 47\ndensity = 0.2\n"
)


def test_stepping_gives_the_same_world_as_run(build, serve):
    daemon = serve(write("scene.ini", MIST), "--paused")
    assert daemon.ctl("step") == {"tick": 1} and daemon.ctl("step", "ticks=9") == {"tick": 10}
    status, expected = daemon.ctl("status"), build.run("scene.ini", 10)
    assert all(status[key] == expected[key] for key in ("tick", "hash", "at_rest", "counts")) and status["paused"]
    assert (status["rules"]["flow"]["generation"], status["rules"]["flow"]["error"]) == (1, None)


def test_it_ticks_no_faster_than_its_rate_and_not_while_paused(serve):
    daemon = serve(write("scene.ini", MIST), "--paused", "--set", "daemon.rate=20")
    start = time.monotonic()
    daemon.ctl("resume")
    wait_for(lambda: daemon.status()["tick"] >= 6)
    tick = daemon.ctl("pause")["tick"]
    assert tick <= (time.monotonic() - start) * 20 + 2
    time.sleep(0.2)
    assert daemon.status()["tick"] == tick


def test_paint_wakes_a_resting_world_which_then_sleeps_again(serve):
    daemon = serve(write("scene.ini", STILL + "[rule.sand]\n"), "--set", "block.sand.conductivity=0")
    assert daemon.status()["at_rest"]
    assert daemon.ctl("paint", "block=sand", "sphere=31 20 15 0", "heat=33")["painted"] == 1
    wait_for(lambda: daemon.status()["at_rest"])
    cell = daemon.ctl("cell", "at=31 0 15")
    assert (cell["block"], cell["heat"], daemon.status()["tick"]) == ("sand", 33, 37)

    def wake_ups():
        with open(f"/proc/{daemon.process.pid}/status") as lines:
            return [line for line in lines if line.startswith("voluntary")]

    def sleeps_through():
        before = wake_ups()
        time.sleep(0.5)
        return wake_ups() == before

    wait_for(sleeps_through)  # it watches every folder above its plugins, so other programs' files can wake it
    assert daemon.call("step", ticks=2_000_000_000) == {"tick": 2_000_000_037}


def test_every_subscriber_hears_of_the_dirty_chunks_and_of_their_borders(serve):
    daemon = serve(write("scene.ini", STILL), "--paused")
    clients = [Client(daemon.path) for _ in range(3)]
    for client in clients:
        assert client.call("subscribe") == {"protocol": 1, "size": [96, 32, 48], "chunk": [32, 16, 16]}
        assert set(client.batch()[1]) == set(range(18))
        client.send("ack")
    daemon.call("paint", block="water", sphere=[63, 24, 24, 0])
    for client in clients:
        tick, chunks = client.batch()
        assert (tick, set(chunks), chunks[14]) == (0, {13, 14}, None)
        assert chunks[13].index(2) == (8 * 16 + 8) * 32 + 31
        client.send("ack")
    daemon.call("step", ticks=6)  # in which it falls by a cell
    tick, chunks = clients[0].batch()
    while tick < 6:
        clients[0].send("ack")
        tick, chunks = clients[0].batch()
    assert (tick, set(chunks), chunks[13].index(2)) == (6, {13, 14}, (7 * 16 + 8) * 32 + 31)


def test_a_subscriber_may_know_of_more_planes_than_there_are(serve):
    daemon = serve(write("planes.ini", "[world]\nsize = 40 8 8\n"))
    plain, later = Client(daemon.path), Client(daemon.path)
    later.send("subscribe", 1, planes=6)
    assert "planes" in later.receive()["error"]["message"]
    plain.call("subscribe")
    later.call("subscribe", planes=255)
    assert later.batch()[1] == plain.batch()[1]


def test_a_subscriber_that_falls_behind_gets_the_newest_state_and_no_backlog(serve):
    daemon = serve(write("scene.ini", MIST), "--paused")
    slow, gone = Client(daemon.path), Client(daemon.path)
    slow.call("subscribe")
    gone.send("subscribe", 1)
    gone.close()
    for _ in range(20):
        daemon.call("step")
    assert slow.batch()[0] == 0
    slow.send("ack")
    tick, chunks = slow.batch()
    assert tick == 20 and sum(blocks.count(2) for blocks in chunks.values()) == daemon.count("water")


def test_a_long_step_holds_up_only_its_own_connection_and_pause_ends_it(serve):
    daemon = serve(write("scene.ini", MIST), "--paused")
    other = Client(daemon.path)
    other.send("step", "long", ticks=2_000_000_000)
    other.send("blocks", "after")
    wait_for(lambda: daemon.status()["tick"] > 2)
    tick = daemon.call("pause")["tick"]
    assert other.receive() == {"jsonrpc": "2.0", "id": "long", "result": {"tick": tick}}
    assert other.receive()["id"] == "after"


def test_a_step_whose_client_has_gone_is_called_off(serve):
    daemon = serve(write("scene.ini", MIST), "--paused")
    other = Client(daemon.path)
    other.send("step", 1, ticks=2_000_000_000)
    wait_for(lambda: daemon.status()["tick"] > 2)
    other.close()
    wait_for(lambda: daemon.status()["tick"] == daemon.status()["tick"])
    assert daemon.status()["tick"] + 1 == daemon.call("step")["tick"]


def test_a_daemon_leaves_its_successor_s_socket_alone(serve):
    first = serve(write("scene.ini", STILL))
    os.rename(first.path, "old.sock")
    second = serve("scene.ini")
    first.call("quit")
    assert first.process.wait(30) == 0 and second.ctl("status")["tick"] == 0


def test_a_bad_call_gets_an_error_and_the_connection_lives_on(build, serve):
    daemon = serve(write("scene.ini", STILL))
    for line, code in [
        (b"{not json", -32700), (b"\xff\xfe", -32700), (b"[" * 5000, -32700), (b"[]", -32600), (b'{"id": 1}', -32600),
        (b'{"id": 1, "method": "dance"}', -32601), (b'{"id": 1, "method": "step", "params": [1]}', -32602),
        (b'{"id": 1, "method": "step", "params": {"ticks": {}}}', -32602),
        (b'{"id": 1, "method": "quit", "params": {"now": true}}', -32602),
    ]:
        daemon.client.socket.sendall(line + b"\n")
        assert daemon.client.receive()["error"]["code"] == code
    assert 'did you mean "status"?' in build.refusal("ctl", "--socket", daemon.path, "stats", status=2)
    message = build.refusal("ctl", "--socket", daemon.path, "paint", "block=watr", "box=0 0 0 1 1 1", status=2)
    assert 'no block is named "watr"; did you mean "water"?' in message
    assert daemon.count("water") == 0


def test_a_line_past_the_limit_ends_the_connection(serve):
    daemon = serve(write("scene.ini", STILL))
    client = Client(daemon.path)
    client.socket.sendall(b"x" * (2**20 + 1))
    assert "at most 1 MiB" in client.receive()["error"]["message"]
    assert client.stream.read() == b"" and daemon.status()["tick"] == 0


def test_a_client_that_sends_and_hangs_up_still_gets_its_answers(serve):
    client = Client(serve(write("scene.ini", STILL)).path)
    client.socket.sendall(b'{"id": 1, "method": "step"}\r\n\n{"id": 2, "method": "status"}')
    client.socket.shutdown(socket.SHUT_WR)
    assert [json.loads(line)["result"]["tick"] for line in client.stream] == [1, 1]


def test_the_socket_is_private_exclusive_and_cleaned_up(build, serve):
    config = write("scene.ini", STILL)
    first = serve(config)
    assert stat.S_IMODE(os.stat(first.path).st_mode) == 0o600
    assert "another daemon is listening" in build.refusal("serve", config, "--socket", first.path)
    first.process.send_signal(signal.SIGKILL)
    first.process.wait()
    second = serve(config)
    second.ctl("quit")
    assert second.process.wait(30) == 0 and not os.path.exists(second.path)


def test_serve_and_ctl_agree_on_the_default_socket(build):
    daemon = build.start(build.hexworld, "serve", write("scene.ini", STILL))
    wait_for(lambda: build.call("ctl", "status").returncode == 0)
    before = cpu_ticks(daemon)
    time.sleep(0.3)
    assert cpu_ticks(daemon) - before <= 2
    assert build.call("ctl", "quit").returncode == 0 and daemon.wait(30) == 0


def test_a_subscriber_is_told_the_impurities_and_their_new_colours(serve):
    daemon = serve(write("scene.ini", STILL), "--paused")
    assert daemon.call("impurities") == []
    subscriber = Client(daemon.path)
    subscriber.call("subscribe")
    assert subscriber.receive()["params"]["impurities"] == []
    subscriber.batch()
    for color in ("#e01010", "#00ff07"):
        write("scene.ini", STILL + f"[impurity.ink]\ncolor = {color}\n")
        daemon.call("reload")
        expected = [{"id": 1, "name": "ink", "color": color}]
        assert daemon.call("impurities") == expected
        wait_for(lambda: subscriber.receive()["params"].get("impurities") == expected)
    subscriber.close()
