"""The glaze's sections and methods, which need no viewer."""

import struct
from pathlib import Path

import pytest
from harness import ROOT, Client, plain_only, wait_for, write
from PIL import Image

WORLD = "[world]\nsize = 32 8 32\n[block.slab]\n[shape.slab]\nblock = slab\nbox = 0 0 0 31 0 31\n"
SCRIPT = "[pour.one]\nat = 4 7 5\npath = 6 7  8 9\ncolor = #000\nstart = 1.5\nseconds = 2\n"


def told(client, method):
    """The next notification of that kind, which must be the next of the glaze's; with its bytes as `data`."""
    while True:
        message = client.receive()
        params = message.get("params", {})
        data = client.stream.read(params.get("bytes", 0))
        if message.get("method") in ("glaze", "pour"):
            assert message["method"] == method
            return params | {"data": data}


def subscriber():
    client = Client("world.sock")
    client.call("subscribe", glaze=True)
    return client


def places(glaze):
    return [pour["path"][0] for pour in glaze["pours"]]


@plain_only
def test_run_accepts_the_glaze_and_it_changes_no_hash(build):
    glazed = build.run(write("glazed.ini", WORLD + "[glaze]\nstyle = classic\n" + SCRIPT), 3)
    assert glazed["hash"] == build.run(write("plain.ini", WORLD), 3)["hash"]
    assert build.run(ROOT / "config/cake.ini", 1)["at_rest"]


@plain_only
@pytest.mark.parametrize(
    "text, cause",
    [
        ("[glaze]\nstyle = clasic", '8: [glaze] style: "clasic"'),
        ("[glaze]\ntextur = a.png", 'did you mean "texture"?'),
        ("[glaze]\ntexture = none.png", "8: [glaze] texture: none.png: No such file"),
        ("[glaze]\ntexture = scene.ini", "scene.ini: is not a PNG file"),
        ("[glaze]\ntexture = cut.png", "cut.png: is cut short or damaged"),
        ("[glaze]\ntexture = wide.png", "has 90000 by 4 pixels; scale it down to at most 8192 a side"),
        ("[glaze]\ntexture = heavy.png", "is larger than the limit of 32 MiB"),
        ("[pour]\nat = 1 1", "[pour] needs a name"),
        ("[pour.a]\ncolor = #fff", "7: [pour.a] needs a place"),
        ("[pour.a]\nat = 32 1", "8: [pour.a] at: 32 1 is outside the world"),
        ("[pour.a]\nat = 1 1\npath = 1 2 3", "9: [pour.a] path: has 3 numbers"),
        ("[pour.a]\nat = 1 1\npath =" + " 1 2" * 32, "give x and z of 1 to 31 places"),
        ("[pour.a]\nat = 1 1\nseconds = 0", "9: [pour.a] seconds:"),
        ("".join(f"[pour.p{i}]\nat = 1 1\n" for i in range(1025)), "at most 1024 pours"),
    ],
    ids=range(14),
)
def test_a_bad_key_or_texture_is_refused_with_its_place(build, text, cause):
    Image.new("RGB", (4, 4)).save("good.png")
    good = Path("good.png").read_bytes()
    Path("cut.png").write_bytes(good[:-14])
    Path("wide.png").write_bytes(good[:16] + struct.pack(">I", 90000) + good[20:])
    with open("heavy.png", "wb") as heavy:
        heavy.truncate(1 << 30)
    assert cause in build.refusal("run", write("scene.ini", WORLD + text + "\n"), "--ticks", 0)


def test_pours_reach_subscribers_now_and_later_until_a_wipe_or_a_reset(build, serve):
    daemon = serve(write("scene.ini", WORLD + SCRIPT))
    before, early = daemon.status()["hash"], subscriber()
    scripted = {"path": [[4, 5], [6, 7], [8, 9]], "color": "#000000", "start": 1.5, "seconds": 2}
    assert told(early, "glaze")["pours"] == [scripted | {"rate": 60, "radius": 1.5}]
    daemon.ctl("pour", "at=10 11", "color=#0f0")
    live = told(early, "pour")
    assert (live["path"], live["color"], live["start"]) == ([[10, 11]], "#00ff00", 0)
    replay = told(subscriber(), "glaze")
    assert places(replay) == [[4, 5], [10, 11]] and 3.5 <= replay["pours"][1]["start"] <= 5.5
    assert "pour at: 99 0 is outside" in build.refusal("ctl", "--socket", daemon.path, "pour", "at=99 0", status=2)

    daemon.call("wipe")
    assert places(told(early, "glaze")) == places(told(subscriber(), "glaze")) == []
    for method, params in (("wipe", {"replay": True}), ("reset", {})):
        daemon.call("pour", at=[1, 2])
        told(early, "pour")
        daemon.call(method, **params)
        assert places(told(early, "glaze")) == [[4, 5]]
    assert daemon.status()["hash"] == before


@plain_only
def test_only_the_newest_pours_are_kept(serve):
    daemon = serve(write("scene.ini", WORLD))
    for i in range(4097):
        daemon.client.send("pour", at=[i % 32, i // 1024], path=[31] * 62)
    daemon.status()
    kept = places(told(subscriber(), "glaze"))
    assert (len(kept), kept[0], kept[-1]) == (3073, [0, 1], [0, 4])


def test_the_texture_travels_over_the_socket_and_a_change_to_it_or_the_keys_starts_afresh(build, serve):
    Image.new("RGB", (4, 4), "red").save("skin.png")
    daemon = serve(write("scene.ini", WORLD + "[glaze]\ntexture = skin.png\n"))
    client = subscriber()
    assert told(client, "glaze")["data"] == Path("skin.png").read_bytes()
    Image.new("RGB", (9, 9), "blue").save("next.png")
    Path("next.png").rename("skin.png")
    assert told(client, "glaze")["data"] == Path("skin.png").read_bytes()
    daemon.call("set", **{"daemon.rate": 10})
    daemon.call("set", **{"glaze.style": "classic"})
    assert told(client, "glaze")["style"] == "classic"

    Path("skin.png").unlink()
    wait_for(lambda: "skin.png: No such file" in (daemon.status()["config_error"] or ""))
    daemon.call("set", **{"glaze.scale": 5})
    kept = told(client, "glaze")
    assert kept["scale"] == 5 and kept["data"].startswith(b"\x89PNG")
