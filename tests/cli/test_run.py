"""What `hexworld run` does on the way: its files, its progress, and Ctrl-C."""

import csv
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from harness import compile_plugin, plain_only, wait_for, write

PUDDLE = "[world]\nsize = 4 3 4\n[block.tick]\n[rule.water]\n[rule.dry]\nfile = ./dry.so\n" \
         "[shape.a]\nblock = water\nbox = 0 0 0 3 2 3\n"
DRY = "static void dry(hex_site *site) { if (hex_get(site, HEX_UP).block != hex_get(site, HEX_HERE).block)" \
      ' hex_become(site, HEX_HERE, HEX_AIR); }\nHEX_PLUGIN(.block = "water", .execute = dry);'
ENDLESS = ["run", "water-cycle", "--set", "world.size=40 30 40", "--set", "engine.sleep=false",
           "--set", "engine.threads=2"]


def rows(path):
    with open(path, newline="") as table:
        return [{name: int(value) for name, value in row.items()} for row in csv.DictReader(table)]


@plain_only
def test_counts_has_a_row_for_every_tick_at_rest_too(build):
    compile_plugin("dry.so", DRY)
    config = write("scene.ini", PUDDLE)
    done = build.call("run", config, "--ticks", 5, "--counts", "c.csv")
    assert (done.returncode, done.stderr) == (0, "")
    assert rows("c.csv") == [{"tick": tick, "air": 48 - water, "water": water, "block.tick": 0}
                             for tick, water in enumerate([48, 32, 16, 0, 0, 0])]
    build.run(config, 9, "--until-rest", "--counts", "c.csv")
    assert [row["tick"] for row in rows("c.csv")] == [0, 1, 2, 3]
    assert "/dev/full: No space left" in build.refusal("run", config, "--ticks", 10**15, "--counts", "/dev/full")


@plain_only
def test_progress_shows_on_a_terminal_and_is_wiped(build):
    screen, terminal = os.openpty()
    done = subprocess.run([build.hexworld, *ENDLESS, "--ticks", "4"], stdout=subprocess.PIPE, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert done.stdout.startswith(b"tick 4 after") and b"\rtick 1 of 4 (25%)" in shown and shown.endswith(b"  \r")


def test_ctrl_c_saves_the_world_and_completes_the_log(build):
    process = build.start(build.hexworld, *ENDLESS, "--ticks", 10**12, "--world", "w", "--counts", "c.csv",
                          stderr=subprocess.PIPE, text=True)
    wait_for(lambda: Path("c.csv").exists() and Path("c.csv").read_text().count("\n") > 2)  # past tick 0
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]
    last = rows("c.csv")[-1]
    assert process.returncode == -signal.SIGINT and f"stopped at tick {last['tick']}, and saved to w" in said
    kept = build.run(ENDLESS[1], 0, *ENDLESS[2:], "--world", "w")
    assert kept["tick"] == last["tick"] > 0 and all(last[name] == count for name, count in kept["counts"].items())


def test_a_failed_write_leaves_the_old_file_and_no_draft(build):
    config = write("scene.ini", "[world]\nsize = 16 8 16\n[block.a]\n[shape.a]\nblock = a\nbox = 0 0 0 15 7 15\n")
    limited = ["-c", 'ulimit -f 4; exec "$@"', "sh", build.hexworld, "run", config, "--ticks", 10000]
    for option in "--cells", "--counts":
        assert "out/a.csv: File too large" in build.refusal(*limited, option, write("out/a.csv", "old"), program="sh")
        assert Path("out/a.csv").read_text() == "old"
    assert sorted(os.listdir("out")) == ["a.csv", "a.csv.partial"]


def test_a_run_that_faults_keeps_the_old_counts_and_the_new(build):
    compile_plugin("dry.so", DRY.replace("{ if", "{ if (hex_tick(site) == 2) __builtin_trap(); if"))
    config = write("scene.ini", PUDDLE)
    mine = [write(f"out/{name}", name) for name in ("c.csv", "c.csv.old", "c.csv.partial")]
    said = build.refusal("run", config, "--counts", "out/c.csv")
    assert "tick 2: crashed" in said and said.endswith("out/c.csv.partial2\n")
    assert [row["tick"] for row in rows("out/c.csv.partial2")] == [0, 1, 2]
    assert [f"out/{Path(path).read_text()}" for path in mine] == mine
    build.run(config, 1, "--counts", "out/c.csv")
    assert len(rows("out/c.csv")) == 2 and len(os.listdir("out")) == 4


def test_outputs_go_through_streams_and_links(build):
    run = [build.hexworld, "run", write("scene.ini", "[world]\nsize = 1 1 1\n"), "--ticks", "0"]
    both = [*run, "--counts", "/dev/stdout", "--cells", "/dev/stdout"]
    expected = "tick,air\n0,1\nx,y,z,block,impurity,ratio,stress,heat,state\ntick 0 after"
    assert subprocess.check_output(both, text=True).startswith(expected)
    with open(write("log", "earlier\n"), "a") as log:
        subprocess.run(both, stdout=log, check=True)
        subprocess.run([*run, "--counts", f"/dev/fd/{log.fileno()}"], pass_fds=[log.fileno()], check=True)
    logged = Path("log").read_text()
    assert logged.startswith(f"earlier\n{expected}") and logged.endswith("air\ntick,air\n0,1\n")
    os.chmod("log", 0o640)
    os.symlink("log", "link")
    for option, start in ("--cells", "x,y,z"), ("--counts", "tick,air"):
        subprocess.run([*run, option, "link"], check=True)
        assert Path("log").read_text().startswith(start) and os.stat("log").st_mode & 0o777 == 0o640
