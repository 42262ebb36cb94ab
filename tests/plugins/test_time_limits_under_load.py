"""Time limits count only a plugin's own time, and `threads = auto` only the cores that it can have."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from check_reports import DRY, plugin
from harness import PATIENCE, compile_plugin, plain_only, wait_for, write
from reloadable_rule import SCENE, marker

CORE = max(os.sched_getaffinity(0))
LIMIT = ("--set", "plugins.time_limit=0.2")

# Until there is a file "go", the thread wants a core that a rival has, and gets a seventieth of it.
STARVE = f"""
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
int sched_setaffinity(int, size_t, const void *);
static void starve(void) {{
    if (access("go", F_OK) == 0) return;
    const unsigned long cores[16] = {{[{CORE // 64}] = 1UL << {CORE % 64}}};
    if (sched_setaffinity(0, sizeof cores, cores) || setpriority(PRIO_PROCESS, 0, 19)) abort();
    mkdir("starving", 0700);
    while (access("go", F_OK) != 0) continue;
}}
"""


def constructor(body):
    return f"__attribute__((constructor)) static void begin(void) {{ {body} }}"


def starved(build, seconds, *arguments):
    """What a command prints, if its plugin waits that long for a core."""
    rival = build.start("sh", "-c", "while :; do :; done")
    os.sched_setaffinity(rival.pid, [CORE])
    process = build.start(build.hexworld, *arguments, "--json", *LIMIT, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    wait_for(lambda: Path("starving").exists() or process.poll() is not None)
    time.sleep(seconds)
    write("go", "")
    rival.kill()
    printed, said = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0 and Path("starving").exists(), (printed, said)
    return json.loads(printed)


@plain_only
def test_a_rule_that_waits_for_a_core_is_not_hung(build):
    marker("plugins/mark.so", 1, "starve();", STARVE)
    config = write("scene.ini", SCENE)
    assert starved(build, 1.5, "run", config, "--ticks", 1)["hash"] == build.run(config, 1)["hash"]


@plain_only
@pytest.mark.parametrize("body", ["starve();", "if (fork() == 0) starve(), _exit(0); wait(NULL);"])
def test_a_plugin_that_waits_for_a_core_as_it_loads_or_whose_child_does_is_not_hung(build, body):
    marker("plugins/mark.so", 1, before=STARVE + constructor(body))
    assert starved(build, 0.5, "run", write("scene.ini", SCENE), "--ticks", 1)["tick"] == 1


@plain_only
def test_check_does_not_call_a_rule_slow_that_waits_for_a_core(build):
    assert starved(build, 0.7, "check", plugin(f"starve(); {DRY}", before=STARVE), "--worlds", 1)["sound"]


@plain_only
def test_a_trial_that_is_stopped_for_a_while_is_not_hung(build):
    stop = 'if (access("pid", F_OK) != 0) dprintf(creat("pid", 0600), "%d", getpid()), raise(SIGSTOP);'
    marker("plugins/mark.so", 1, before="#include <fcntl.h>\n" + constructor(stop))
    process = build.start(build.hexworld, "run", write("scene.ini", SCENE), *LIMIT)
    trial = int(wait_for(lambda: Path("pid").exists() and Path("pid").read_text()))
    time.sleep(0.5)
    assert process.poll() is None
    os.kill(trial, signal.SIGCONT)
    assert process.wait(PATIENCE) == 0


@plain_only
def test_plugins_that_block_as_they_load_are_caught_together(build):
    first = marker("plugins/mark.so", 1, before=constructor('if (system("sleep 100")) abort();'))
    others = [shutil.copy(first, f"plugins/m{number}.so") for number in range(15)]
    config = write("scene.ini", SCENE + "".join(f"[rule.{Path(path).stem}]\n" for path in others))
    start = time.monotonic()
    assert "hung for 0.7 seconds" in build.refusal("run", config, "--set", "plugins.time_limit=0.7")
    assert time.monotonic() - start < 0.7 * 14


@plain_only
def test_threads_follow_the_cpu_quota(build, monkeypatch):
    compile_plugin("root.so", """#include <fcntl.h>
        #include <string.h>
        int open64(const char *path, int flags, int mode) {
            return openat(AT_FDCWD, path + (strstr(path, "/cgroup") && path[0] == '/'), flags, mode);
        }""")
    write("proc/self/cgroup", "0::/pod/job\n")
    config = write("scene.ini", "[world]\nsize = 4 4 4\n")
    monkeypatch.setenv("LD_PRELOAD", "./root.so")
    for quota, threads in ("max", min(len(os.sched_getaffinity(0)), 256)), ("50000", 1):
        write("sys/fs/cgroup/pod/cpu.max", f"{quota} 100000\n")
        assert json.loads(build.call("bench", config, "--ticks=1", "--rounds=1", "--json").stdout)["threads"] == threads
