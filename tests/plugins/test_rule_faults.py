"""Rules that crash, hang or exit while the world runs."""

import signal

import pytest
from harness import PATIENCE, Client, compile_plugin, plain_only, wait_for, write
from reloadable_rule import FAULTS, HEADERS, SCENE, marker, state

QUICK = ("--set", "plugins.time_limit=1")
WALLS = SCENE.replace("8 8 8", "128 32 64").replace("sphere = 4 4 4 0", "box = 0 0 0 127 31 63")


def test_after_each_kind_of_fault_the_tick_is_thrown_away_and_the_previous_version_takes_over(serve):
    marker("plugins/mark.so", 1)
    daemon = serve(write("scene.ini", SCENE), "--paused", *QUICK)
    daemon.call("step", ticks=2)
    for extra, before, cause in FAULTS.values():
        start = daemon.status()
        marker("plugins/mark.so", 2, extra, before)
        daemon.call("reload")
        daemon.call("step")
        end = daemon.status()
        rule = end["rules"]["mark"]
        assert f"[rule.mark] at (4, 4, 4), tick {start['tick']}: " in rule["error"] and cause in rule["error"]
        assert f"{rule['error']}; the tick was thrown away, and the previous version is running" in daemon.log()
        assert (end["hash"], end["tick"], rule["enabled"]) == (start["hash"], start["tick"] + 1, True)
        daemon.call("paint", block="wall", sphere="4 4 4 0", state=77)
        daemon.call("step")
        assert state(daemon) == 1


@pytest.mark.parametrize("kind", ["null", "overflow", "abort", "loop"])
@pytest.mark.sample(every=4)
def test_a_fault_on_every_thread_at_once_gives_one_report_and_the_world_of_the_other_rules(build, serve, kind):
    extra, before, cause = FAULTS[kind]
    marker("plugins/mark.so", 2, f"if (hex_tick(site) == 3) {{ {extra} }}", before)
    config = write("scene.ini", WALLS + "[rule.sand]\n[shape.air]\nblock = air\nbox = 0 8 0 127 31 63\n"
                   "[shape.sand]\nblock = sand\nbox = 9 9 9 99 12 50\ndensity = 0.2\n")
    daemon = serve(config, "--paused", "--set", "engine.threads=4", *QUICK)
    daemon.call("step", ticks=8)
    status = daemon.status()
    assert "at (0, 0, 0), tick 3: " in status["rules"]["mark"]["error"] and cause in status["rules"]["mark"]["error"]
    assert not status["rules"]["mark"]["enabled"] and daemon.log().count("and the rule is off") == 1
    marker("plugins/mark.so", 2)
    assert status["hash"] == build.run(config, 8)["hash"]


def test_a_fault_in_one_far_cell_is_laid_there_and_at_its_line_of_source(build):
    source = """#line 40 "moss.c"
        static void f(hex_site *site) { hex_point at = hex_position(site); volatile int n = 7;
            n = n / (at.x != 100 || at.y != 20 || at.z != 50 || hex_tick(site) != 2 ? n : n - 7); }
        HEX_PLUGIN(.block = "wall", .execute = f);"""
    compile_plugin("plugins/mark.so", source, "-g")
    message = build.refusal("run", write("scene.ini", WALLS), "--set", "engine.threads=3")
    assert "[rule.mark] at (100, 20, 50), tick 2: crashed in execute (SIGFPE" in message and "in moss.c:41" in message


@pytest.mark.parametrize("size", [200, 3000, 60000])
def test_a_rule_that_overruns_a_local_array_leaves_the_host_s_frames_whole(build, size):
    write("plugins/mark.c", f"""#include <hexworld/plugin.h>
        static void f(hex_site *site) {{
            char small[8], *volatile start = small;
            volatile char *at = start;
            for (int i = 0; i < {size}; i++) at[i] = 65;
        }}
        HEX_PLUGIN(.block = "wall", .execute = f);""")
    assert build.call("build", "plugins/mark.c").returncode == 0
    done = build.call("run", write("scene.ini", WALLS), "--set", "engine.threads=3")
    assert done.returncode == 1 and "[rule.mark] at (0, 0, 0), tick 0: crashed in execute (SIGABRT" in done.stderr


def test_when_the_previous_version_faults_too_the_rule_is_off_until_its_file_or_settings_change(serve):
    divide = "volatile int n = 100; n = n / hex_param(site, 0);"
    marker("plugins/mark.so", 1, divide)
    daemon = serve(write("scene.ini", SCENE))
    marker("plugins/mark.so", 2, divide)
    wait_for(lambda: state(daemon) == 2)
    write("scene.ini", SCENE + "state = 0\n")
    wait_for(lambda: not daemon.rule("mark")["enabled"])
    write("scene.ini", SCENE + "state = 0\n[engine]\nthreads = 3\n")
    assert not daemon.call("reload")["rules"]["mark"]["enabled"] and daemon.log().count("SIGFPE") == 2
    write("scene.ini", SCENE)
    rule = daemon.call("reload")["rules"]["mark"]
    daemon.call("paint", block="wall", sphere="4 4 4 0")
    wait_for(lambda: state(daemon) == 2)
    assert (rule["generation"], rule["error"]) == (2, None)


def test_a_previous_version_that_does_not_fit_the_config_is_passed_over(serve):
    compile_plugin("plugins/mark.so", 'HEX_PLUGIN(.help = "has no parameter");')
    daemon = serve(write("scene.ini", SCENE))
    marker("plugins/mark.so", 2, "if (hex_param(site, 0) == 5) abort();")
    wait_for(lambda: state(daemon) == 2)
    write("scene.ini", SCENE + "state = 5\n")
    wait_for(lambda: "and the rule is off" in daemon.log())
    marker("plugins/mark.so", 3)
    wait_for(lambda: state(daemon) == 5)


@plain_only
def test_a_crash_inside_stdio_leaves_no_lock_that_the_daemon_needs(serve):
    crash = 'fprintf(hex_position(site).x % 2 ? stdout : stderr, "%d %s", 1, (char *)(uintptr_t)cell.state);'
    held = "flockfile(stderr); flockfile(stdout); abort();"
    for extra in (crash, held):
        marker("plugins/mark.so", 2, f"if (gettid() != getpid()) {{ {extra} }} hex_tick(site);", "int gettid(void);")
        daemon = serve(write("scene.ini", WALLS), "--set", "engine.threads=4", *QUICK)
        wait_for(lambda: "and the rule is off" in daemon.log())
        daemon.call("quit")
        assert daemon.process.wait(PATIENCE) == 0


@plain_only
def test_a_crash_that_leaves_malloc_locked_ends_the_process_with_the_cause_and_does_not_hang_it(build):
    compile_plugin("plugins/mark.so", HEADERS + """
        static void f(hex_site *site) {
            void *volatile block = malloc(5000), *volatile fence = malloc(5000);
            (void)site, (void)fence, free(block), free(block);
        }
        HEX_PLUGIN(.block = "wall", .execute = f);""")
    done = build.call("run", write("scene.ini", SCENE), "--set", "engine.threads=2")
    assert done.returncode == -signal.SIGABRT
    assert "[rule.mark] at (4, 4, 4), tick 0: crashed" in done.stderr and "heap locked or damaged" in done.stderr


@plain_only
@pytest.mark.slow
def test_a_loop_that_allocates_is_ended_outside_malloc_on_threads_that_wait_for_a_core(build):
    compile_plugin("plugins/mark.so", HEADERS + """
        static void f(hex_site *site) {
            for (;;) {
                void *volatile block = malloc(5000);
                free(block), hex_chance(site, 0.5);
            }
        }
        HEX_PLUGIN(.block = "wall", .execute = f);""")
    options = ("--set", "engine.threads=8", "--set", "plugins.time_limit=0.5")
    assert "hung in execute" in build.refusal("run", write("scene.ini", WALLS), *options)


@plain_only
@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGSYS])
def test_a_signal_from_outside_is_fatal_even_while_a_rule_runs(serve, tmp_path, number):
    marker("plugins/mark.so", 1, 'fclose(fopen("inside", "w")); for (;;);')
    daemon = serve(write("scene.ini", SCENE), "--paused", "--set", "plugins.time_limit=3600")
    daemon.client.send("step")
    wait_for((tmp_path / "inside").exists)
    daemon.process.send_signal(number)
    assert daemon.process.wait(PATIENCE) == -number


@plain_only
def test_a_crash_in_the_host_s_own_code_is_fatal(serve):
    """The rule takes away memory that the host reads once the call is over."""
    spoil = "mprotect((void *)((uintptr_t)site->params_ & ~4095UL), 4096, PROT_NONE);"
    marker("plugins/mark.so", 1, spoil)
    daemon = serve(write("scene.ini", SCENE), "--paused", "--set", "engine.threads=1")
    daemon.client.send("step")
    daemon.client.send("quit")
    assert daemon.process.wait(PATIENCE) in (-signal.SIGSEGV, -signal.SIGABRT)


def test_status_gives_each_rule_s_calls_writes_and_share_of_the_time(serve):
    marker("plugins/mark.so", 1)
    marker("plugins/slow.so", 0, "usleep(20000); hex_tick(site);", block="roof")
    roof = "[block.roof]\n[rule.slow]\n[shape.roof]\nblock = roof\nbox = 0 0 0 2 0 0\n"
    daemon = serve(write("scene.ini", SCENE + roof), "--paused")
    daemon.call("step", ticks=5)
    mark, slow = daemon.rule("mark"), daemon.rule("slow")
    assert (mark["calls"], mark["writes"], slow["calls"], slow["writes"]) == (2, 1, 15, 0)
    assert slow["seconds"] >= 0.3 and mark["share"] + slow["share"] == pytest.approx(1)
    assert mark["share"] < slow["share"]


def test_a_rule_s_log_has_the_cell_and_the_tick_and_a_flood_is_only_counted(build, serve):
    marker("plugins/mark.so", 7, 'if (hex_tick(site) == 2) hex_log(site, "state %d\\n\\x1b", cell.state);')
    done = build.call("run", write("scene.ini", SCENE), "--ticks", 5)
    assert done.stderr == "hexworld: [rule.mark] at (4, 4, 4), tick 2: state 7??\n"

    lines = build.call("run", write("walls.ini", WALLS), "--ticks", 5).stderr.splitlines()
    assert len(lines) == 21 and f"logged {128 * 32 * 64 - 20} more lines" in lines[-1]

    daemon = serve("scene.ini", "--paused")
    listener = Client(daemon.path)
    listener.call("subscribe")
    listener.batch()
    daemon.call("step", ticks=5)
    assert listener.receive()["params"] == {"severity": "log", "text": "[rule.mark] at (4, 4, 4), tick 2: state 7??"}
