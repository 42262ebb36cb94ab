"""The socket under abuse: the limits that docs/protocol.md states."""

import contextlib
import json
import os
import re
import resource
import socket
from pathlib import Path

import pytest
from harness import PATIENCE, Client, plain_only, wait_for, write

SMALL = "[world]\nsize = 64 16 32\n[block.stone]\n[rule.sand]\n"
FIELD = b'{"id": 1, "method": "field", "params": {"name": "block", "box": "0 0 0 63 63 63"}}\n'
MIB = 2**20


def noisy(size):
    """A scene whose batches are large, even when they are compressed."""
    shapes = (f"[shape.s{i}]\nstate = {i * 17}\nbox = 0 0 0 999 999 999\ndensity = {1 / i:.3f}\n"
              for i in range(1, 9))
    return write("scene.ini", SMALL.replace("64 16 32", size) + "".join(shapes))


def mebibytes(daemon, kind):
    return int(re.search(rf"{kind}:\s*(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1]) / 1024


def descriptors(daemon):
    return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))


def stuff(client, lines):
    """Sends as many of the lines as the socket has room for, and reads nothing."""
    client.socket.setblocking(False)
    with contextlib.suppress(BlockingIOError):
        while client.socket.send(lines) == len(lines):
            pass
    client.socket.settimeout(PATIENCE)


def has_heard(client):
    client.socket.setblocking(False)
    try:
        return client.socket.recv(1, socket.MSG_PEEK) is not None
    except BlockingIOError:
        return False
    finally:
        client.socket.settimeout(PATIENCE)


def test_a_line_is_taken_up_to_each_limit_and_refused_past_it(serve):
    client = serve(write("scene.ini", SMALL)).client

    def outcome(members):
        client.socket.sendall(b'{"method": "state", ' + members + b"}\n")
        answer = client.receive()
        return "taken" if "result" in answer else "{code} {message}".format(**answer["error"])

    for members, expected in [
        (b'"id": 1, "x": ' + b"[" * 63 + b"]" * 63, "taken"),
        (b'"id": 1, "x": ' + b"[" * 64 + b"]" * 64, "-32700 .* 64 deep"),
        (b'"id": ' + b"[" * 400000 + b"]" * 400000, "-32700 .* 64 deep"),
        (b'"id": 1, "params": ' + b'{"a":' * 100000 + b"1" + b"}" * 100000, "-32700 .* 64 deep"),
        (b'"id": "\\"' + b"[," * 20000 + b'"', "taken"),
        (b'"id": 1, "x": [' + b"0," * 16379 + b"0]", "taken"),
        (b'"id": 1, "x": [' + b"0," * 16380 + b"0]", "-32700 .* 16384 values"),
        (b'"id": "' + b"x" * (MIB - 29) + b'"', "taken"),
        (b'"id": 1, "params": {' + b",".join(b'"k%d": 1' % i for i in range(257)) + b"}", "-32602 .* 256 keys"),
        (b'"id": [[1]]', "-32600"), (b'"id": 1e999', "taken"), (b'"id": 1\0', "-32700 .* NUL"),
        (b'"id": "\\u0000"', "-32700"), (b'"id": "\xc3("', "-32700"), (b'"id": "\\ud800"', "-32700"),
    ]:
        assert re.match(expected, outcome(members)), members[:40]


def test_a_half_sent_line_waits_for_its_rest_or_gets_an_error_at_the_end(serve):
    daemon = serve(write("scene.ini", SMALL))
    client = Client(daemon.path)
    for piece in b'{"id": 1, "met', b'hod": "blocks"', b'}\n{"id": 2, "meth':
        client.socket.sendall(piece)
        daemon.status()
    client.socket.shutdown(socket.SHUT_WR)
    first, second = map(json.loads, client.stream)
    assert "result" in first and second["error"]["code"] == -32700


def test_calls_are_carried_out_though_their_client_left_without_reading(serve):
    daemon = serve(write("scene.ini", SMALL), "--paused", "--world", "kept.world")
    client = Client(daemon.path)
    for x in range(40):
        client.send("paint", x + 1 if x < 20 else None, block="stone", box=[x, 0, 0, x, 0, 0])
    client.close()
    wait_for(lambda: daemon.count("stone") == 40)


@plain_only
def test_half_sent_lines_share_one_limit(serve):
    daemon = serve(write("scene.ini", SMALL))
    clients = [Client(daemon.path) for _ in range(150)]
    for client in clients:
        with contextlib.suppress(ConnectionError):
            client.socket.sendall(b" " * MIB)
    wait_for(lambda: sum(map(has_heard, clients)) >= 150 - 64)
    assert "64 MiB" in next(filter(has_heard, clients)).receive()["error"]["message"]
    assert daemon.status() and mebibytes(daemon, "VmHWM") < 100


@plain_only
@pytest.mark.parametrize("limit", [1024, 48])
def test_a_client_too_many_is_turned_away_and_the_daemon_can_still_save_and_reload(build, serve, limit):
    daemon = serve(write("scene.ini", SMALL), "--world", "kept.world")
    daemon.call("reset")
    before = descriptors(daemon)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (limit, limit))
    clients = [Client(daemon.path) for _ in range(520)]
    assert clients[-1].receive()["error"]["code"] == -32001
    admitted = sum(not has_heard(client) for client in clients[:-1])
    assert admitted in ([511] if limit == 1024 else range(1, 36))
    assert "all the clients" in build.refusal("ctl", "--socket", daemon.path, "status")
    write("scene.ini", SMALL + "[rule.water]\n")
    assert daemon.call("reload")["rules"]["water"]["error"] is None and daemon.call("save")
    for client in clients:
        client.close()
    assert daemon.ctl("status")
    wait_for(lambda: descriptors(daemon) <= before + 1)


def test_a_pile_of_calls_lets_the_world_and_other_clients_through(serve):
    """The pile comes in one read, and each of its answers tells the tick that it was made in."""
    daemon = serve(write("scene.ini", SMALL), "--paused", "--set", "world.size=128 32 128")
    stepper, piler = Client(daemon.path), Client(daemon.path)
    paint = {"id": 1, "method": "paint", "params": {"block": "stone", "sphere": "0 0 0 1000000", "density": 0.5}}
    pile = [paint] * 60 + [{"id": 1, "method": "state"}]
    piler.socket.sendall("".join(json.dumps(call) + "\n" for call in pile).encode())
    stepper.call("step", ticks=5)
    assert [piler.receive()["result"]["tick"] for _ in pile][-1] == 5


@plain_only
def test_unread_output_shares_one_limit(serve):
    """Each subscriber is sent the texture, of which the daemon checks only the frame."""
    chunk = b"\0\0\0\rIHDR" + bytes(17) + (8 * MIB).to_bytes(4, "big") + b"IDAT" + bytes(8 * MIB + 4)
    Path("large.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\0IEND" + bytes(4))
    daemon = serve(write("scene.ini", SMALL + "[glaze]\ntexture = large.png\n"))
    daemon.status()
    before = descriptors(daemon)
    clients = [Client(daemon.path) for _ in range(50)]
    for client in clients:
        client.send("subscribe", 1, glaze=True)
    wait_for(lambda: all(map(has_heard, clients)))
    assert daemon.status() and 14 <= descriptors(daemon) - before <= 16 and mebibytes(daemon, "VmHWM") < 250


def test_fifty_clients_some_stalled_are_served_in_bounded_memory(build, serve):
    plain = build.folder.name == "build"
    daemon = serve(noisy("192 64 192" if plain else "64 32 32"), "--world", "kept.world")
    daemon.call("reset")  # by which all of the world's files are open
    before, open_before = mebibytes(daemon, "VmHWM"), descriptors(daemon)
    clients = [Client(daemon.path) for _ in range(50)]
    subscribers, askers, dawdlers, (watcher, *workers) = clients[:25], clients[25:33], clients[33:38], clients[38:]
    for client in subscribers:
        client.socket.sendall(b'{"method": "follow"}\n{"method": "subscribe"}\n' + b'{"method": "ack"}\n' * 9)
    for client in askers:
        stuff(client, FIELD * 100 if plain else b'{"id": "%s", "method": "blocks"}\n' % (b"x" * 50000))
    for client in dawdlers:
        client.socket.sendall(b" " * (MIB if plain else 99))
    for turn in range(3):
        for x, client in enumerate(workers):
            client.send("paint", 1, block="stone", box=[x, 9, turn, x, 9, turn])
        assert all(client.receive()["result"]["painted"] == 1 for client in workers)
    tick = daemon.call("paint", block="sand", box="60 31 20 60 31 20")["tick"]
    wait_for(lambda: daemon.call("state")["tick"] > tick + 3)
    daemon.call("pause")

    # One that never stalled, and one that wakes up, both end with the world as it is.
    watcher.call("subscribe")
    stone = next(block["id"] for block in daemon.call("blocks") if block["name"] == "stone")
    for client in watcher, subscribers[0]:
        while (client.batch()[1].get(0) or b"").count(stone) != 33:
            client.send("ack")
    assert daemon.count("stone") == 33
    assert not plain or mebibytes(daemon, "VmHWM") < before + 80
    for client in clients:
        client.close()
    wait_for(lambda: descriptors(daemon) <= open_before)


@plain_only
def test_a_flood_of_notifications_cannot_pile_up_copies_of_the_world(serve):
    daemon = serve(write("scene.ini", SMALL.replace("64 16 32", "128 64 128")), "--paused", "--world", "kept.world")
    for state in 1, 2:
        daemon.call("paint", block="stone", heat=1, state=state, box="0 0 0 999 999 999", density=0.002)
    before = mebibytes(daemon, "VmHWM")
    daemon.client.socket.sendall(b'{"method": "undo"}\n{"method": "redo"}\n' * 25)
    assert daemon.call("state")["undo"] == 2 and mebibytes(daemon, "VmHWM") < before + 50


@plain_only
@pytest.mark.parametrize("keys", [dict(block="sand"), dict(block="sand", replace="air"), dict(state=3, replace="air")])
def test_lumps_that_overlap_paint_what_as_many_spheres_would(serve, keys):
    daemon = serve(write("scene.ini", SMALL.replace("64 16 32", "37 20 20")), "--paused")
    for radius in 1, 8:
        painted = daemon.call("paint", box="31 15 15 32 16 16", lump=radius, **keys)["painted"]
        lumpy = daemon.status()["hash"]
        daemon.call("undo")
        spheres = [[x, y, z, radius] for x in (31, 32) for y in (15, 16) for z in (15, 16)]
        assert sum(daemon.call("paint", sphere=sphere, **keys)["painted"] for sphere in spheres) == painted
        assert daemon.status()["hash"] == lumpy
        daemon.call("reset")


@plain_only
def test_a_paint_that_the_memory_cannot_hold_is_refused(serve):
    daemon = serve(write("scene.ini", SMALL.replace("64 16 32", "1024 128 1024")), "--paused")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_AS, (int(mebibytes(daemon, "VmSize") + 200) * MIB,) * 2)
    daemon.client.send("paint", 1, block="stone", heat=1, sphere="0 0 0 1000000", density=0.5)
    assert re.search("needs about 256 MiB .* ulimit -v", daemon.client.receive()["error"]["message"])
    assert daemon.call("paint", block="stone", sphere="0 0 0 1000000")["painted"] == 2**27


@plain_only
def test_tweaks_are_limited_in_number_and_in_size(serve):
    daemon = serve(write("scene.ini", SMALL), "--paused")
    for part in range(4):
        daemon.call("set", **{f"pour.p{i}.{['at', 'rate', 'start', 'radius'][part]}": "1 1" if part == 0 else 1
                              for i in range(256)})
    for keys in {"daemon.rate": 5}, {"pour.p0.at": "1" + " " * 2**18 + "1"}:
        daemon.client.send("set", 1, **keys)
        assert "at most 1024 tweaks, of 256 KiB" in daemon.client.receive()["error"]["message"]
    assert len(daemon.call("set", **{"pour.p0.rate": 2})["tweaks"]) == 1024
