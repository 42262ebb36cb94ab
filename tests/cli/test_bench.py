"""What `hexworld bench` counts, and the benchmark's own machinery. No test goes by how long anything takes."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import ROOT, compile_plugin, plain_only, write

DROP = "[world]\nsize = 4 9 4\n[rule.water]\nfriction = 1\n[rule.sand]\n[rule.oil]\nenabled = false\n" \
       "[shape.drop]\nblock = water\nbox = 2 5 3 2 5 3\n"
MIST = "[world]\nsize = 128 16 64\n[rule.water]\nenabled = false\n[rule.flow]\n" \
       "[shape.mist]\nblock = water\nbox = 0 0 0 127 15 63\ndensity = 0.3\n"
MOSS = "[world]\nsize = 4 4 4\n[block.moss]\n[rule.own]\nfile = ./own.so\n[shape.a]\nblock = moss\nbox = 0 0 0 1 0 0\n"


def bench(build, config, *options):
    done = build.call("bench", config, "--json", *options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def own_rule(body):
    compile_plugin("own.so", f"#include <time.h>\nstatic void own(hex_site *site) {{ {body} }}\n"
                             'HEX_PLUGIN(.block = "moss", .execute = own);')
    return write("moss.ini", MOSS)


def test_it_times_the_ticks_after_the_warmup_of_the_world_that_run_gives(build):
    config = write("mist.ini", MIST)
    figures = bench(build, config, "--warmup", 3, "--ticks", 4, "--rounds", 2, "--set", "engine.threads=1")
    warm, end = build.run(config, 3), build.run(config, 7)
    assert (figures["ticks"], figures["tick"], figures["hash"], figures["rounds"]) == (4, 7, end["hash"], 2)
    assert figures["commits"] == end["commits"] - warm["commits"] > 0
    flow = figures["rules"]["flow"]
    assert figures["commits"] <= flow["writes"] <= flow["calls"] <= 4 * end["counts"]["water"]
    for key, work in {"ticks": 4, "cell_ticks": 4 * 128 * 16 * 64, "moves": figures["commits"]}.items():
        assert figures[f"{key}_per_second"] * figures["seconds"] == pytest.approx(work, rel=1e-4)
    whole, serial = (sum(phase[key] for phase in figures["phases"].values()) for key in ("seconds", "serial_seconds"))
    assert 0 < serial < whole <= figures["seconds"] * 1.0001
    assert figures["serial_share"] == pytest.approx(serial / whole, rel=1e-3)
    assert figures["speedup_on_16_cores"] == pytest.approx(whole / (serial + (whole - serial) / 16), rel=1e-3)
    assert figures["resting_tick_seconds"] is None and figures["peak_memory_bytes"] > 1 << 20


def test_ticks_at_rest_are_kept_out_of_the_rates(build):
    config = write("drop.ini", DROP)
    figures = bench(build, config, "--ticks", 10**12)
    assert figures["at_rest"] and figures["resting_tick_seconds"] > 0
    assert figures["ticks"] == build.run(config, 5000, "--until-rest")["tick"] > 0
    assert list(figures["rules"]) == ["water", "sand"]
    still = bench(build, config, "--warmup", 5000, "--rounds", 1, "--set", "engine.sleep=false")
    assert (still["ticks"], still["ticks_per_second"], still["serial_share"]) == (0, None, None)
    text = build.call("bench", config, "--warmup", 5000, "--rounds", 1).stdout
    assert "at rest" in text and "a second" not in text


def test_an_observer_slows_what_is_far_from_it(build):
    config = write("mist.ini", MIST)
    assert "--set focus.enabled=true" in build.refusal("bench", config, "--observer", "0 0 0")
    options = ["--ticks", 4, "--rounds", 1, "--set", "focus.radius=0"]
    one = bench(build, config, *options, "--observer", "0 0 0")
    two = bench(build, config, *options, "--observer", "0 0 0", "--observer", "90 0 0")
    assert one["hash"] == build.run(config, 4, "--set", "focus.radius=0", "--set", "focus.observer=0 0 0")["hash"]
    assert one["commits"] < two["commits"] < bench(build, config, *options)["commits"]


@plain_only
def test_the_table_gives_the_share_of_calls_that_ran_as_vectors_and_the_manual_has_every_key(build):
    own_rule("(void)site;")
    config = write("both.ini", MIST + MOSS[MOSS.index("[block"):])
    for kernels, share in (("true", "100.0%"), ("false", "0.0%")):
        text = build.call("bench", config, "--ticks", 2, "--set", f"engine.row_kernels={kernels}").stdout
        assert {name: found for found, name in re.findall(r"(\S+)  (flow|own)$", text, re.M)} == \
            {"flow": share, "own": "0.0%"}
    figures, manual = bench(build, config, "--ticks", 1), (ROOT / "docs/performance.md").read_text()
    assert [key for key in [*figures, *figures["phases"], *figures["rules"]["own"]] if f"`{key}`" not in manual] == []


@plain_only
def test_a_wrong_call_a_fault_and_rounds_that_differ_are_errors(build):
    for option, value in (("--ticks", 0), ("--rounds", 0), ("--warmup", -1), ("--observer", "1 2")):
        assert option in build.refusal("bench", "island", option, value, status=2)
    assert "[rule.own] at (0, 0, 0), tick 0: crashed" in build.refusal("bench", own_rule("__builtin_trap();"))
    clocked = own_rule("struct timespec now; timespec_get(&now, TIME_UTC); hex_cell cell = hex_get(site, HEX_HERE);"
                       "cell.state = now.tv_nsec % 251; hex_set(site, HEX_HERE, cell);")
    assert "two rounds gave different worlds" in build.refusal("bench", clocked, "--ticks", 2, "--rounds", 9)


@plain_only
def test_a_trial_is_left_out_only_when_asked(build, monkeypatch):
    compile_plugin("own.so", '#include <stdio.h>\nstatic void own(hex_site *site) { (void)site; }\n'
                             '__attribute__((constructor)) static void note(void) {\n'
                             '    FILE *file = fopen("loads", "a"); fputc(\'x\', file); fclose(file); }\n'
                             'HEX_PLUGIN(.block = "moss", .execute = own);')
    for value, loads in (("0", "xx"), ("1", "x")):
        monkeypatch.setenv("HEXWORLD_NO_TRIAL", value)
        write("loads", "")
        build.run(write("moss.ini", MOSS), 0)
        assert Path("loads").read_text() == loads


def script(name, *arguments):
    return subprocess.run([sys.executable, ROOT / "bench" / name, *map(str, arguments)], capture_output=True, text=True)


@plain_only
def test_the_benchmark_fills_the_tables_whose_parts_it_ran(build):
    for parts in (["churn", "rest"], ["flood", "island"]):
        done = script("main.py", *parts, "--small", "--rounds=1", "--build", build.folder, "--figures=figures.json")
        assert done.returncode == 0, done.stderr
    Path("pictures").mkdir()
    before = Path(shutil.copy(ROOT / "docs/performance.md", ".")).read_text()
    assert script("publish.py", "figures.json", ".").returncode == 0
    old, new = (dict(re.findall(r"<!-- table: (\w+) -->(.*?)<!-- end -->", text, re.S))
                for text in (before, Path("performance.md").read_text()))
    assert {name for name in old if old[name] != new[name]} == {"goals", "phases", "rules"}
    churn = json.loads(Path("figures.json").read_text())["churn"]
    shown = re.search(r"`churn`, one thread \| \*\*([\d.]+)×", new["goals"])[1]
    assert float(shown) == pytest.approx(
        churn["cases"]["1 avx2"]["cell_ticks_per_second"] / churn["yardsticks"]["callback"], rel=0.01)
    assert f"{shown}×" in ElementTree.parse("pictures/speed.svg").getroot().itertext()


@plain_only
def test_the_benchmark_fails_if_a_setting_changes_the_world(build):
    write("core/hexworld", f'#!/bin/sh\ncase "$*" in *row_kernels*) set -- "$@" --set world.seed=2 ;; esac\n'
                           f'exec "{build.hexworld}" "$@"\n')
    Path("core/hexworld").chmod(0o755)
    done = script("main.py", "churn", "--small", "--rounds=1", "--build=.")
    assert done.returncode == 1 and "`no kernels` gave the hash" in done.stderr


@plain_only
@pytest.mark.slow
def test_the_part_plain_times_busy_worlds_whose_rules_run_as_vectors(build):
    done = script("main.py", "plain", "--small", "--rounds=1", "--build", build.folder, "--figures=figures.json")
    assert done.returncode == 0, done.stderr
    assert len(re.findall(r"\| 3×", done.stdout)) == 4
    cases = json.loads(Path("figures.json").read_text())["plain"]["cases"]
    for name in ("wireworld", "life", "cyclic", "gnats"):
        fast, slow = (cases[f"{name} auto {kernels}"]["rules"][name] for kernels in ("true", "false"))
        assert fast["writes"] == slow["writes"] > 0 == slow["vector_calls"]
        assert fast["vector_calls"] > 0.99 * fast["calls"], name


@plain_only
@pytest.mark.slow
def test_the_part_release_compares_two_builds_and_fails_if_their_worlds_differ(build):
    """The checkout stands in for the release, with one of its scenes."""
    Path("old/config/tasks").mkdir(parents=True)
    for name, target in (("build", build.folder), ("python", ROOT / "python"), ("bench", ROOT / "bench")):
        Path("old", name).symlink_to(target)
    cake = Path(shutil.copy(ROOT / "config/cake.ini", "old/config"))
    shutil.copy(ROOT / "config/island.ini", "old/config")
    options = ["release", "--small", "--rounds=1", "--build", build.folder, "--release=old", "--figures=figures.json"]
    done = script("main.py", *options)
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^\| (\S+).* at most 1", done.stdout, re.M) == \
        ["flood,", "flood,", "island", "large-island,", "tasks/flood,"]
    cake.write_text(cake.read_text() + "[block.peg]\n[shape.peg]\nblock = peg\nbox = 0 0 0 0 0 0\n")
    done = script("main.py", *options)
    assert done.returncode == 1 and "`cake auto new` gave the hash" in done.stderr


@plain_only
@pytest.mark.slow
def test_the_part_agents_times_steps_in_which_water_moves(build):
    done = script("main.py", "agents", "--small", "--rounds=1", "--build", build.folder, "--figures=figures.json")
    assert done.returncode == 0, done.stderr
    cases = json.loads(Path("figures.json").read_text())["agents"]["cases"]
    assert cases["touch"]["cells"] == 32 * 16 * 32 and cases["eye"]["hash"] == cases["touch"]["hash"]
    assert cases["touch water"]["changed_cells"] > cases["drizzle water"]["changed_cells"] > 2
    shutil.copy(ROOT / "docs/performance.md", ".")
    assert script("publish.py", "figures.json", ".").returncode == 0
    assert re.search(r"A step with touch alone \|.*\| 4×", Path("performance.md").read_text())


@plain_only
def test_the_part_reactions_times_worlds_that_react_with_few_and_with_many(build):
    done = script("main.py", "reactions", "--small", "--rounds=1", "--build", build.folder, "--figures=figures.json")
    assert done.returncode == 0 and done.stdout.count("at most 1.1") == 3, done.stderr
    cases = json.loads(Path("figures.json").read_text())["reactions"]["cases"]
    costs = [case["rules"]["[reactions]"] for case in cases.values()]
    assert [cost["rules"] for cost in costs] == [3, 200] * 3 and all(cost["calls"] for cost in costs)
