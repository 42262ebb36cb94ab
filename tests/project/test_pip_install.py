"""pip's isolated build installs the last commit, from a git URL and from a wheel, and each runs an episode.

python/tests/test_pip.py has the longer checks, with the engine built in full.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT

EPISODE = """
import json, pathlib, gymnasium, hexworld
pathlib.Path("mine.ini").write_text("include = materials.ini")
assert "salt" in hexworld.World("mine.ini").blocks
env = gymnasium.make("hexworld/Scent-v0")
env.reset(seed=0)
steps, is_over = 0, False
while not is_over:
    _, _, terminated, truncated, _ = env.step(steps % env.action_space.n)
    steps, is_over = steps + 1, terminated or truncated
print(json.dumps({"package": hexworld.__file__, "steps": steps, "hash": env.unwrapped.world.hash}))
"""


def run(*command, **variables):
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_episode(python, folder, **variables):
    episode = json.loads(run(python, "-c", EPISODE, **variables))
    assert Path(folder).resolve() in Path(episode.pop("package")).resolve().parents
    return episode


@pytest.mark.slow
def test_pip_installs_from_a_git_url_and_from_a_wheel(tmp_path, monkeypatch):
    """The engine is compiled once, at -O0 and with no vector code: pip keeps the wheel that it builds of a commit."""
    monkeypatch.chdir(tmp_path)
    pip = [sys.executable, "-m", "pip"]
    if subprocess.run([*pip, "index", "versions", "meson-python", "--retries=0"], capture_output=True).returncode:
        pytest.skip("pip reaches no index, from which an isolated build would fetch meson-python")

    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    run(*pip, "install", "--no-deps", "--target=from-git", f"--cache-dir={tmp_path / 'cache'}",
        "--config-settings=setup-args=-Dvectoriser=disabled", f"git+{ROOT.as_uri()}@{commit}", CFLAGS="-O0",
        CCACHE_DISABLE="1")
    with_gymnasium = os.pathsep.join(["from-git", *filter(None, [os.environ.get("PYTHONPATH")])])
    from_git = run_episode(sys.executable, "from-git", PYTHONPATH=with_gymnasium)
    assert from_git["steps"] > 1

    [wheel] = Path("cache").rglob("hexworld-*.whl")
    assert "-py3-none-linux_" in wheel.name
    run(sys.executable, "-m", "venv", "--without-pip", "from-wheel")
    run(*pip, "--python=from-wheel/bin/python", "install", "--no-compile", wheel, PYTHONPATH="")
    assert run_episode("from-wheel/bin/python", "from-wheel", PYTHONPATH="") == from_git
