"""The viewer's link against a mock daemon that sends damaged and oversized frames."""

import contextlib
import copy
import json
import random
import resource
import socket
import struct
import subprocess
import threading

import pytest
from harness import PATIENCE, plain_only

CELLS = 8192
STONE = {"id": 1, "phase": "solid", "color": "#808080", "opacity": 1, "glow": 0}
WATER = {"id": 2, "phase": "liquid", "color": "#2060ff", "opacity": 0.5, "glow": 0}
LOOKS = {"colors": [[1, "#ff8000"], [9, "#fff"]], "glows": [[1, 1]], "mask": 15}
TIME = {"day": 240, "hour": 6.5, "daylight": 11}
SEA = {"block": 2, "level": 7, "sides": ["-x", "+z"]}
ADA = {"name": "ada", "at": [3, 3, 3], "facing": 5, "pitch": -2, "health": 9, "breath": 9, "carried": "stone",
       "blocked": False}
ODD_VALUES = [None, True, -1, 0, 1, 255, 4095, 2**31, 2**32 + 1, 2**63 - 1, -2**63, 0.5, 1e300, "", "%n", "é" * 99,
              [], {}]
ACTIVITY = {"tick": 7, "awake": [1], "tile": 16, "periods": [[3, 1], [1, 4]]}
PROBES = {
    "follow": {"paused": True, "resting": False},
    "field": {"tick": 7, "data": "03" * CELLS},
    "activity": ACTIVITY,
}

one_thread = pytest.mark.parametrize("build", ["plain", "asan"], indirect=True)


def line(message):
    return json.dumps(message).encode() + b"\n"


def zstd(data, claimed=None, zero_blocks=0):
    """A frame that holds `data` as it is, after blocks that each unpack to 128 KiB of zeros."""
    head = b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", len(data) if claimed is None else claimed)
    zeros = ((1 << 20 | 2).to_bytes(3, "little") + b"\0") * zero_blocks
    return head + zeros + (len(data) << 3 | 1).to_bytes(3, "little") + data


def record(chunk, planes=None, fill=bytes(8), reasons=1):
    planes = planes or {}
    return struct.pack("<IBB8s", chunk, reasons, sum(1 << i for i in planes), fill) + b"".join(planes.values())


def chunks(packed, **params):
    return line({"method": "chunks", "params": {"tick": 7, "count": 1, "bytes": len(packed)} | params}) + packed


def greeting(**result):
    return {"id": 1, "result": {"protocol": 1, "size": [64, 16, 16], "chunk": [32, 16, 16]} | result}


def blocks(*listed, sea=SEA):
    impurities = [{"id": 1, "name": "a", "color": "#123"}]
    return {"method": "blocks", "params": {"blocks": listed, "impurities": impurities, "sea": sea}}


def agents(*listed):
    return {"method": "agents", "params": {"tick": 7, "agents": listed}}


START = line(greeting()) + line(blocks(STONE, WATER))
POOL = record(0, {0: b"\1" * 2048 + b"\2" * 2048 + bytes(4096)}) + record(1, fill=b"\2\0\x31\0\x30\x08\0\0")
WORLD = START + line(agents(*[ADA] * 64)) + chunks(zstd(POOL), count=2)
POUR = {"path": [[1, 1]], "color": "#fff", "start": 0, "seconds": 1, "rate": 1, "radius": 1}
GLAZE = {"configured": True, "style": "flow", "scale": 9, "speed": 1, "sheen": 1, "pours": [POUR], "resets": 0}

# What is sent, what the error must say, and the view mode and the answers that go with it.
FAULTS = {
    "endless_line": (START + b"[" * (5 << 20), "longer than 4 MiB"),
    "deep_json": (START + b"[" * 100_000 + b"\n", "not JSON-RPC"),
    "no_method": (START + line({"method": 5}), "neither a notification nor an answer"),
    "absurd_size": (line(greeting(size=[16384] * 3)), "no world can have the size 16384 16384 16384"),
    "size_that_wraps": (line(greeting(size=[2**32 + 64, 16, 16])), "no world can have the size"),
    "size_as_text": (line(greeting(size="64 16 16")), "another version"),
    "huge_bytes": (START + chunks(b"", bytes=2**40), "too large"),
    "negative_bytes": (START + chunks(b"", bytes=-1), "damaged"),
    "honest_bomb": (START + chunks(zstd(b"", 1 << 33, 1 << 16)), "too large"),
    "lying_bomb": (START + chunks(zstd(b"", 14, 1 << 16)), "damaged"),
    "cut_record": (START + chunks(zstd(POOL[:5000])), "cut short"),
    "wrong_count": (START + chunks(zstd(POOL), count=2**40), "it has 2"),
    "chunk_past_the_end": (START + chunks(zstd(record(2))), "chunk 2"),
    "promised_planes": (START + chunks(zstd(record(1, {7: b""}))), "chunk 1"),
    "block_past_12_bits": (START + chunks(zstd(record(1, {1: bytes(CELLS - 1) + b"\x10"}))), "chunk 1"),
    "no_direction": (START + chunks(zstd(record(0, fill=b"\0\0\0\0\0\x09\0\0"))), "chunk 0"),
    "blocks_as_text": (START + line({"method": "blocks", "params": {"blocks": "stone"}}), "list of blocks"),
    "id_that_wraps": (START + line(blocks(STONE | {"id": 2**32 + 1})), "list of blocks"),
    "state_past_8_bits": (START + line(blocks(STONE | {"looks": LOOKS | {"glows": [[256, 1]]}})), "list of blocks"),
    "too_many_looks": (START + line(blocks(STONE | {"looks": LOOKS | {"glows": [[i, 1] for i in range(99)]}})),
                       "list of blocks"),
    "hour_past_midnight": (START + line({"method": "time", "params": TIME | {"hour": 25}}), "time of day"),
    "sea_above_the_world": (START + line(blocks(WATER, sea=SEA | {"level": 16})), "the sea is damaged"),
    "sea_of_no_block": (START + line(blocks(WATER, sea=SEA | {"block": 4096})), "the sea is damaged"),
    "agents_as_text": (START + line({"method": "agents", "params": {"agents": "ada"}}), "list of agents"),
    "too_many_agents": (START + line(agents(*[ADA] * 65)), "list of agents"),
    "nameless_agent": (START + line(agents(ADA, ADA | {"name": None})), "list of agents"),
    "agent_past_the_end": (START + line(agents(ADA | {"at": [64, 3, 3]})), "list of agents"),
    "place_that_wraps": (START + line(agents(ADA | {"at": [2**32 + 3, 3, 3]})), "list of agents"),
    "seventh_side": (START + line(agents(ADA | {"facing": 6})), "list of agents"),
    "side_that_wraps": (START + line(agents(ADA | {"facing": 2**32})), "list of agents"),
    "pitch_too_steep": (START + line(agents(ADA | {"pitch": 3})), "list of agents"),
    "long_pour": (START + line({"method": "pour", "params": POUR | {"path": [[1, 1]] * 33}}), "pour of glaze"),
    "huge_texture": (START + line({"method": "glaze", "params": GLAZE | {"bytes": 2**40}}), "glaze's settings"),
    "short_field": (WORLD, "`field` is damaged", "stress", {"field": {"data": "03"}}),
    "field_not_hex": (WORLD, "`field` is damaged", "stress", {"field": {"data": "0g" * CELLS}}),
    "short_head": (WORLD, "`field` is damaged", "pressure", {"field": {"data": "00" * CELLS}}),
    "awake_past_the_end": (WORLD, "`activity` is damaged", "chunks", {"activity": ACTIVITY | {"awake": [2]}}),
    "too_many_tiles": (WORLD, "`activity` is damaged", "rate", {"activity": ACTIVITY | {"periods": [[5, 1]]}}),
}


def play_daemon(connection, stream, answers, hang_up):
    """Sends the stream, and answers the probes. With `hang_up`, it ends the stream once there is no more to answer."""
    with connection, connection.makefile("rb") as requests, contextlib.suppress(ConnectionError):
        connection.sendall(stream)
        if hang_up and not answers:
            connection.shutdown(socket.SHUT_WR)
        for request in map(json.loads, requests):
            if request["method"] in answers:
                connection.sendall(line({"id": request["id"], "result": answers[request["method"]]}))
            elif hang_up and answers and request["method"] == "ack":
                connection.shutdown(socket.SHUT_WR)


def follow(build, stream, mode="natural", answers=None, hang_up=True):
    """The exit status of the link, how many meshes it made, and why it ended."""
    ours, theirs = socket.socketpair()
    with theirs:
        follower = build.start(build.folder / "tests/headless_client", mode, stdin=theirs, stdout=subprocess.PIPE)
    if build.folder.name == "build":  # a sanitizer needs terabytes of addresses
        resource.prlimit(follower.pid, resource.RLIMIT_AS, (200 << 20, 200 << 20))
    ours.settimeout(PATIENCE)
    play_daemon(ours, stream, {} if answers is None else PROBES | answers, hang_up)
    meshes, cause = follower.communicate(timeout=PATIENCE)[0].decode(errors="replace").split(" ", 1)
    return follower.returncode, int(meshes), cause


@one_thread
def test_each_kind_of_damage_is_named_and_takes_little_memory(build):
    for mode in ("natural", "stress", "chunks", "rate"):
        assert follow(build, WORLD, mode, {}) == (0, 2, "the daemon closed the connection\n")
    for name, (stream, cause, *rest) in FAULTS.items():
        status, meshes, said = follow(build, stream, *rest, hang_up=False)
        assert (status, meshes) == (1, 0) and cause in said, (name, said)


def spoil_json(luck, value):
    """A copy in which one member, at any depth, is missing or odd."""
    if not isinstance(value, (dict, list, tuple)) or not value or luck.random() < 0.1:
        return luck.choice(ODD_VALUES)
    value = copy.copy(value) if isinstance(value, dict) else list(value)
    key = luck.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if luck.random() < 0.1:
        del value[key]
    else:
        value[key] = spoil_json(luck, value[key])
    return value


def spoil_bytes(luck, data):
    """A copy with a few bytes changed, mostly near an end where the heads lie, and maybe cut short."""
    data = bytearray(data)
    for _ in range(luck.randint(1, 3)):
        place = luck.choice([luck.randrange(14), -1 - luck.randrange(14), luck.randrange(len(data))])
        data[place] = luck.randrange(256)
    return bytes(data[:luck.randrange(len(data))] if luck.random() < 0.2 else data)


def spoilt_stream(luck):
    parts = [greeting(), blocks(STONE | {"looks": LOOKS}, WATER), {"method": "time", "params": TIME},
             {"method": "notice", "params": {"severity": "news", "text": "a"}},
             agents(ADA), {"method": "chunks", "params": {"tick": 7, "count": 2, "bytes": len(zstd(POOL))}}]
    victim, packed = luck.randrange(len(parts) + 3), zstd(POOL)
    if victim < len(parts):
        parts[victim] = spoil_json(luck, parts[victim])
    else:
        packed = spoil_bytes(luck, packed) if victim == len(parts) else zstd(spoil_bytes(luck, POOL))
        parts[-1]["params"]["bytes"] = len(packed)
    return b"".join(map(line, parts)) + packed


@one_thread
def test_whatever_is_spoilt_the_link_goes_on_or_ends_with_an_error(build):
    outcomes = set()
    for seed in range(400 if build.folder.name == "build" else 80):
        luck = random.Random(seed)
        if seed % 4:
            status, meshes, cause = follow(build, spoilt_stream(luck), luck.choice(["natural", "heat", "impurity"]))
        else:
            answers = {method: spoil_json(luck, PROBES[method]) for method in luck.sample(list(PROBES), 1)}
            status, meshes, cause = follow(build, WORLD, luck.choice(["stress", "chunks", "rate"]), answers)
        assert status == (0 if "closed the connection" in cause else 1) and cause.strip(), seed
        outcomes.add((status, meshes > 0))
    assert outcomes >= {(0, True), (1, False)}


def viewer_s_refusal(build, stream, cause, mode="natural", answers=None, options=()):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.settimeout(PATIENCE)
        listener.bind("mock.sock")
        listener.listen()
        answers = PROBES | (answers or {})
        daemon = threading.Thread(target=lambda: play_daemon(listener.accept()[0], stream, answers, False))
        daemon.start()
        said = build.refusal("--socket", "mock.sock", "--screenshot", "a.png", "--size", "64x64", "--mode", mode,
                             *options, program=build.viewer)
        daemon.join()
    assert said.startswith("hexworld-view: mock.sock: ") and cause in said


@plain_only
@pytest.mark.parametrize("fault", ["endless_line", "absurd_size", "lying_bomb", "short_field"])
def test_the_viewer_ends_with_one_line_and_status_1(build, display, fault):
    viewer_s_refusal(build, *FAULTS[fault])


@plain_only
@pytest.mark.parametrize("stream", [START, WORLD[:-9]], ids=["before_the_world", "within_a_batch"])
def test_a_screenshot_gives_up_on_a_daemon_that_falls_silent(build, display, stream):
    viewer_s_refusal(build, stream, "has sent nothing for 2 s", options=("--wait", 2))
