"""Runs the C tests in glaze/, which read the glaze's shaders back in a real GL context."""

import pytest

PLAIN = [("plain", style, context) for style in ("classic", "flow") for context in ("desktop", "embedded")]


@pytest.mark.parametrize("build, style, context", [*PLAIN, ("asan", "flow", "desktop")], indirect=["build"])
@pytest.mark.sample(every=3)
def test_the_shaders_do_as_the_model_does(build, display, monkeypatch, style, context):
    if context == "embedded":
        monkeypatch.setenv("GLES", "1")
        monkeypatch.setenv("MESA_GLES_VERSION_OVERRIDE", "3.0")
    done = build.call(program=build.folder / f"tests/glaze_{style}")
    assert done.returncode == 0 and f"context: {context}" in done.stdout, done.stdout + done.stderr
