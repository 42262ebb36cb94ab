"""[senses], and what needs a running world. tests/unit/test_senses.c has the rest."""

import pytest
from harness import plain_only, write

DIVER = """\
[world]
size = 8 12 8
[rule.water]
[shape.sea]
block = water
box = 0 0 0 7 8 7
[agent.diver]
at = 4 2 4
"""


@plain_only
def test_a_diver_feels_the_depth_and_knows_its_place_only_if_asked(serve):
    daemon = serve(write("scene.ini", DIVER + "[senses]\npressure = yes\n"), "--paused")
    senses = daemon.call("sense", base64=False)["senses"]
    assert list(senses) == ["tick", "body", "touch", "pressure"]
    level = daemon.call("cell", at=[5, 2, 4])["stress"]
    assert level >= 6 and senses["pressure"]["data"] == [level] * 6 + [level - 1, level + 1]
    assert senses["touch"]["shape"] == [3, 7, 8]
    assert senses["touch"]["data"][4::8][::7] == [level + 1, 0, level - 1]
    body = dict(zip(senses["body"]["fields"], senses["body"]["data"]))
    assert body["liquid"] == 8 and not body["standing"] and "x" not in body
    assert daemon.call("sense", base64=False, position=True)["senses"]["body"]["data"][-3:] == [4, 2, 4]


@plain_only
@pytest.mark.parametrize("line, advice", [("colour = yes", 'did you mean "color"'), ("fov = 180", "150"),
                                          ("width = 0", "512"), ("range = 61", "60")])
def test_a_bad_key_is_refused_with_its_line(build, line, advice):
    error = build.refusal("run", write("scene.ini", f"{DIVER}[senses]\n{line}\n"), "--ticks", "0")
    assert "scene.ini:10: [senses]" in error and advice in error
