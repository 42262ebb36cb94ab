"""The cache from which kept worlds get their plugins back."""

import os
import subprocess
import time
from pathlib import Path

from harness import PATIENCE, plain_only, write
from reloadable_rule import SCENE, marker
from lively_scene import KEPT, replay

CACHE = Path("cache/hexworld/plugins")
DAY = 24 * 3600


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


def plant(name, mebibytes, days):
    os.truncate(write(CACHE / name, ""), mebibytes << 20)
    age(CACHE / name, days)


def test_past_its_size_the_least_recently_used_go_but_none_of_the_last_month(build):
    for name, mebibytes, days in [("a.so", 200, 2), ("b.so", 200, 40), ("c.so", 200, 50), ("d.so", 1, 60),
                                  ("e.so.Ab12Cd", 1, 1), ("f.so.Ab12Cd", 1, 0)]:
        plant(name, mebibytes, days)
    config = write("scene.ini", SCENE)

    def kept_after_new_version(version):
        marker("plugins/mark.so", version)
        runs = [build.start(build.hexworld, "run", config, "--ticks", 1, "--world", f"{version}-{number}",
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for number in range(3)]
        assert [(run.communicate(timeout=PATIENCE)[1], run.returncode) for run in runs] == [(b"", 0)] * 3
        assert replay(build, world=f"{version}-0")["tick"] == 1
        return sorted(name[0] for name in os.listdir(CACHE) if name[1] == ".")

    assert kept_after_new_version(1) == ["a", "b", "f"]
    plant("g.so", 900, 29)
    assert kept_after_new_version(2) == ["a", "f", "g"]
    assert len(os.listdir(CACHE)) == 5


@plain_only
def test_running_or_replaying_a_world_counts_as_a_use_of_its_plugins(build):
    marker("plugins/mark.so", 1)
    config = write("scene.ini", SCENE)
    build.run(config, 1, *KEPT)
    (cached,) = CACHE.iterdir()
    for use in lambda: build.run(config, 1, *KEPT), lambda: replay(build):
        age(cached, 90)
        use()
        assert cached.stat().st_mtime > time.time() - DAY
