"""Child processes work whatever signals their parent ignores or blocks."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, compile_plugin, plain_only, wait_for, write

pytestmark = plain_only

RULE = 'static void idle(hex_site *site) { (void)site; }\nHEX_PLUGIN(.block = "air", .execute = idle);\n'
CONFIG = "[world]\nsize = 2 2 2\n[plugins]\npath = .\n[rule.mine]\n"

OPEN_A_WORLD = """if True:
    import ctypes, signal, sys
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    library = ctypes.CDLL(sys.argv[1])
    class Options(ctypes.Structure):
        _fields_ = [("size", ctypes.c_size_t), ("config", ctypes.c_char_p), ("rest", ctypes.c_void_p * 3)]
    library.hexworld_open.restype = ctypes.c_void_p
    library.hexworld_error.restype = ctypes.c_char_p
    world = library.hexworld_open(ctypes.byref(Options(ctypes.sizeof(Options), b"scene.ini")))
    print("opened" if world else library.hexworld_error().decode())"""


def open_with_sigchld_ignored(build):
    write("scene.ini", CONFIG)
    done = build.call("-c", OPEN_A_WORLD, build.folder / "core/libhexworld.so.1", program=sys.executable)
    assert done.returncode == 0 and "without a trial" not in done.stderr, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("deed, verdict", [("", "opened"), ("__builtin_trap()", "crashed or ended the process"),
                                           ("exit(0)", "crashed or ended the process")])
def test_a_program_that_ignores_sigchld_still_has_its_plugins_tried(build, deed, verdict):
    compile_plugin("mine.so", f"#include <stdlib.h>\n__attribute__((constructor)) void start(void) {{ {deed}; }}{RULE}")
    assert verdict in open_with_sigchld_ignored(build)


def test_a_program_that_ignores_sigchld_gets_a_source_built_or_its_first_error(build):
    write("mine.c", f"#include <hexworld/plugin.h>\nint broken = ;\n{RULE}")
    assert "mine.c:2:" in open_with_sigchld_ignored(build)
    write("mine.c", f"#include <hexworld/plugin.h>\n{RULE}")
    assert open_with_sigchld_ignored(build) == "opened"


def deafen():
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGPIPE, signal.SIGUSR1, signal.SIGCHLD:
        signal.signal(number, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGUSR2, signal.SIGSEGV])


# Appends a digit to a file: whether any of the classic signals is ignored or blocked in the process that runs it.
REPORT = """
#include <signal.h>
#include <stdio.h>
__attribute__((constructor)) static void report(void) {
    sigset_t blocked;
    struct sigaction action;
    int any = sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int n = 1; n < 32; n++)
        any |= sigismember(&blocked, n) || (sigaction(n, NULL, &action) == 0 && action.sa_handler == SIG_IGN);
    FILE *file = fopen("signals", "a");
    fprintf(file, "%d", any);
    fclose(file);
}
"""


@pytest.mark.parametrize("command", [["check", "./mine.so", "--worlds=1"], ["rules", "scene.ini"]], ids=lambda c: c[0])
def test_children_start_with_no_signal_ignored_or_blocked(build, command):
    """Both commands load the plugin only in children: in a program that tries it, and in a fork."""
    compile_plugin("mine.so", REPORT + RULE)
    write("scene.ini", CONFIG)
    subprocess.run([build.hexworld, *command], preexec_fn=deafen, capture_output=True, timeout=PATIENCE, check=True)
    reports = Path("signals").read_text()
    assert len(reports) >= 2 and set(reports) == {"0"}


def test_play_under_nohup_outlives_a_hangup_of_its_whole_job(build, display):
    def daemon_answers():
        return build.call("ctl", "--socket", "play.sock", "status").returncode == 0

    command = "play", ROOT / "config/cake.ini", "--socket", "play.sock", "--unsaved", "--paused"
    play = build.start("nohup", build.hexworld, *command, start_new_session=True, stdout=subprocess.DEVNULL)
    children = Path(f"/proc/{play.pid}/task/{play.pid}/children")
    wait_for(lambda: len(children.read_text().split()) == 2 and daemon_answers())
    before = children.read_text()
    os.killpg(play.pid, signal.SIGHUP)
    assert daemon_answers() and children.read_text() == before
    play.terminate()
    assert play.wait(PATIENCE) == 0
