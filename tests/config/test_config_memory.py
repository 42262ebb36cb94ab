"""The refusal of a world that the memory cannot hold, against what real runs take."""

import re
import resource
import subprocess

import pytest
from harness import plain_only, write

# A sanitizer reserves terabytes of addresses.
pytestmark = plain_only

LARGEST = "4096 128 4096"


def scene(size, text=""):
    return write("big.ini", f"[world]\nsize = {size}\n[engine]\nthreads = 1\n{text}")


def shape(block, keys, form="box = 0 0 0 16383 16383 16383"):
    return f"[shape.{block}]\nblock = {block}\n{form}\n{keys}\n"


def run_within(build, mebibytes, config, limit=resource.RLIMIT_AS):
    return subprocess.run([build.hexworld, "run", config, "--ticks", "2"], capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(limit, (int(mebibytes) << 20,) * 2))


SCENES = {
    "thin": ("3072 1 2048", ""),
    "sea": ("1024 64 1024", "[rule.water]\n" + shape("water", "", "box = 0 0 0 1023 38 1023")),
    "hills": ("1024 128 1024", "[rule.earth]\n" + shape("earth", "", "terrain = 0 0 0 1023 100 1023")),
    "froth": ("128 128 128", "[rule.water]\n" + shape("water", "density = 0.1")),
    "surf": ("512 16 512", "[rule.water]\n" + shape("water", "scale = 16", "terrain = 0 0 0 511 12 511")),
    "sandstorm": ("256 128 256", "[rule.sand]\n" + shape("sand", "density = 0.3")),
    "sandstorm by execute": ("256 128 256", "row_kernels = false\n[rule.sand]\n" + shape("sand", "density = 0.3")),
    "embers": ("512 128 512", "[block.a]\n" + shape("a", "density = 0.3\nheat = 60")),
}


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.sample(every=3)
def test_the_estimate_is_near_what_a_run_takes(build, name):
    config = scene(*SCENES[name])
    refusal = run_within(build, 40, config)
    found = re.search(r"big.ini:2: \[world\] size: this world needs about (\d+) MiB of memory, and ulimit -v leaves",
                      refusal.stderr)
    assert refusal.returncode == 1 and found, refusal.stderr
    # The peak of a child of pytest would start from pytest's own size.
    daemon = build.start(build.hexworld, "serve", config, "--socket", "world.sock", "--paused", stderr=subprocess.PIPE)
    assert b"serving" in daemon.stderr.readline()
    assert build.call("ctl", "--socket", "world.sock", "step", "ticks=3").returncode == 0
    with open(f"/proc/{daemon.pid}/status") as status:
        peak = int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) / 1024
    assert 0.7 < int(found[1]) / peak < 1.3


def test_the_largest_world_runs_in_little_memory_if_most_of_it_is_alike(build):
    text = "[rule.sand]\n[block.rock]\n" + shape("rock", "", "box = 0 0 0 4095 63 4095")
    done = run_within(build, 144, scene(LARGEST, text + shape("sand", "density = 0.3", "box = 0 70 0 63 127 63")))
    assert done.returncode == 0, done.stderr


def test_a_shape_that_is_painted_over_costs_nothing(build):
    text = "[rule.water]\n" + shape("water", "density = 0.1") + shape("air", "")
    done = run_within(build, 64, scene("512 64 512", text))
    assert done.returncode == 0, done.stderr


def test_each_limit_is_named(build):
    config = scene(LARGEST, "[rule.water]\n" + shape("water", "density = 0.3"))
    assert "GiB of memory, and ulimit -d leaves" in run_within(build, 500, config, resource.RLIMIT_DATA).stderr
    assert "needs at least 80 MiB of memory, and ulimit -v leaves" in run_within(build, 30, config).stderr
