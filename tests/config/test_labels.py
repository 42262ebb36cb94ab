"""The labels of shapes, rewards, ends and pours, which name nothing in the world."""

import unicodedata

from harness import write
from lively_scene import KEPT, replay

LONG = "山の上から海まで流れる川" * 16
WORLD = "[world]\nsize = 16 4 16\n[block.a]\n[block.b]\n"
SPECKS = "block = a\nbox = 0 0 0 15 3 15\ndensity = 0.5\n"


def test_a_label_has_up_to_200_characters_and_an_error_still_gives_its_cause(build):
    label = "𠮷" * 200
    keys = {"shape": SPECKS, "reward": "weight = 1\n", "end": "at_least = 9\noutcome = won\n", "pour": "at = 1 1\n"}
    config = write("a.ini", WORLD + "".join(f"[{kind}.{label}]\n{text}" for kind, text in keys.items()))
    assert build.run(config, 0)["counts"]["a"] > 400
    for kind in keys:
        said = build.refusal("run", write("b.ini", f"{WORLD}[{kind}.{label}x]\n"))
        assert "b.ini:5: the label" in said and "longer than 200 characters" in said
        assert "use letters, digits" in build.refusal("run", write("b.ini", f"{WORLD}[{kind}.{LONG}!]\n"))
    said = build.refusal("run", config, "--set", f"shape.{label}.densty=1")
    assert "--set shape.𠮷" in said and 'did you mean "density"?' in said
    assert "longer than 40 bytes" in build.refusal("run", write("b.ini", f"{WORLD}[agent.{LONG}]\n"))


def test_long_labels_differ_by_their_last_letter_but_not_by_case_or_the_encoding_of_accents(build):
    def where(*labels):
        return build.where("a", write("a.ini", WORLD + "".join(f"[shape.{label}]\n{SPECKS}" for label in labels)), 0)

    first, second = where(f"{LONG}1"), where(f"{LONG}2")
    assert first != second and where(f"{LONG}1", f"{LONG}2") == first | second
    for label in "Été" * 8, "Été" * 30:
        other = unicodedata.normalize("NFD", label.upper())
        config = write("a.ini", f"{WORLD}[shape.{label}]\n{SPECKS}[shape.{other}]\nheat = 9\n")
        assert {cell["heat"] for cell in build.cells(config, 0).values()} == {"9"}


def test_a_shape_can_join_the_group_of_one_with_a_long_label(build):
    shift = "shift = 7 0 7\n"
    config = write("a.ini", f"{WORLD}[shape.{LONG}]\nblock = a\nsphere = 8 0 8 0\n{shift}"
                            f"[shape.top]\nblock = b\nsphere = 8 1 8 0\n{shift}group = {LONG}\n")
    (x, _, z), above = sorted(build.cells(config, 0))
    assert above == (x, 1, z)


def test_a_long_label_can_be_set_and_is_kept_with_the_world(build, serve):
    config = write("a.ini", f"{WORLD}[shape.{LONG}1]\n{SPECKS}")
    daemon = serve(config, "--paused", *KEPT)
    daemon.call("set", **{f"shape.{LONG}1.block": "b"})
    daemon.call("reload")
    daemon.call("reset")
    daemon.call("step")
    status = daemon.status()
    daemon.call("quit")
    daemon.process.wait()
    assert status["counts"]["b"] > 400 and not status["counts"].get("a")
    assert replay(build)["hash"] == build.run(config, 0, *KEPT)["hash"] == status["hash"]
