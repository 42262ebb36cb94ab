"""The fixtures that all tests share, which tests run against which build, and the last line of totals."""

import collections
import itertools
import os
import re
import shutil
import signal
import subprocess

import pytest
from harness import ROOT, Build, Daemon, write
from scenes import Scene

BUILDS = {"plain": "build", "asan": "build-asan", "tsan": "build-tsan"}

# A test that is repeated by these parameters runs with only this value in the quick set and under the sanitizers.
ONE_REPEAT = {"turn": 1, "seed": 1}

# TSan is very slow, so it runs only the tests in which threads meet: these files, and in some only the tests whose
# names match these patterns.
THREADED = dict.fromkeys(["daemon", "damaged_streams", "embedding", "interest_regions", "no_lost_work", "play",
                          "recovery", "reload", "reload_soak", "rule_faults", "run", "socket_limits", "ui_checkpoints",
                          "ui_panels", "ui_tools", "view_modes", "window"], "")
THREADED |= {"unit_cases": "test_library_batches-.*thread|threads_may", "reference_cases": "the_fast_tick",
             "invariants": "engine_setting", "flow_invariants": "engine_setting.*terrain",
             "focus": "thread", "replay": "at_any_tick"}

# The flow and the diffusion are slow under ASan, so in these files that runs only the tests whose names match.
ADDRESSED = {"open_water": "ritter.*-6-|ink|layers.*8", "flow_invariants": "terrain|fast_paths.*shelves|depth.*32",
             "currents": "^(?!.*at_rest)", "invariants": "^(?!.*rest)",
             "latent_heat": "excess|back|reaction|leaves_nothing|conserved", "heat": "^(?!.*(bar|ice_floats|boils))",
             "air": "^(?!.*convection)", "focus": "^(?!.*flood)", "rigid_pieces": "^(?!.*holed)",
             "life": "^(?!.*(pip|meadow))", "reference_cases": "^(?!.*(their_light|vessels_remember))"}

# The cases of these files take much the same ways through the C code, so a sanitizer runs only every Nth of those that
# it would.
SAMPLED = {"asan": {"pipes": 6, "example_plugins": 3, "shipped_rules": 3, "source_builds": 3, "levelling": 2,
                    "rivers": 3, "focus": 2, "sea": 2, "window": 2, "new_build_rules": 2, "source_kernels": 2,
                    "life": 3, "weight": 3, "reactions": 3, "releases": 3, "porous": 3, "electricity": 3, "fire": 2,
                    "wind": 2, "currents": 3, "flow_invariants": 2, "piece_invariants": 3, "rigid_pieces": 2,
                    "vectoriser": 3, "no_lost_work": 2, "saves": 2, "rule_faults": 2},
           "tsan": {"no_lost_work": 4, "recovery": 3, "window": 3, "reload": 2, "rule_faults": 3}}
# In these folders, ASan runs every second case of the other files.
HALF_ADDRESSED = {"physics", "materials", "plugins", "vectoriser", "cli"}

# Unless they are named, these slow files run one way along each of the three axes, and not both ways.
HALF_TURNED = {"pipes", "open_water", "rivers", "currents"}


@pytest.fixture(scope="session", autouse=True)
def default_signals():
    """Programs start with no signal ignored or blocked, even under `nohup` or in a shell's background job.

    A handler, unlike SIG_IGN, does not outlast exec. So one that does nothing leaves pytest itself as it was started.
    """
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # which is harmless, and interrupts no system call
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


@pytest.fixture
def thorough(request):
    """False in the quick set, where a test of many trials makes only a few."""
    return is_thorough(request.node)


@pytest.fixture(params=BUILDS)
def build(request, thorough, tmp_path, monkeypatch):
    """One build of the programs. The test runs in a folder of its own, and fails if a sanitizer reports anything."""
    reports = tmp_path / "sanitizer"
    reports.mkdir()
    log = f"log_path={reports}/report"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("ASAN_OPTIONS", f"{log}:exitcode=99")
    monkeypatch.setenv("UBSAN_OPTIONS", f"{log}:exitcode=99:halt_on_error=1")
    monkeypatch.setenv("TSAN_OPTIONS", f"{log}:exitcode=99:suppressions={ROOT}/tests/support/tsan.supp")
    monkeypatch.setenv("TEST_REPEATS", "all" if thorough else "few")  # for the C tests
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    programs = Build(ROOT / BUILDS[request.param])
    yield programs
    programs.end_all()
    found = "".join(report.read_text() for report in reports.iterdir())
    assert not found, found


@pytest.fixture
def serve(build):
    """Starts daemons, and requires that each one that is left ends cleanly when told to."""
    daemons = []

    def start(config, *options):
        daemons.append(Daemon(build, config, *options))
        return daemons[-1]

    yield start
    for daemon in daemons:
        if daemon.process.returncode is None:
            if not daemon.is_quitting:
                daemon.process.terminate()
            assert daemon.process.wait(30) == 0, daemon.log()


@pytest.fixture
def idle_viewer(build, monkeypatch):
    """Puts the program beside a viewer that only waits."""
    write("prefix/viewer/hexworld-view", "#!/bin/sh\nexec sleep 600\n")
    os.chmod("prefix/viewer/hexworld-view", 0o755)
    os.mkdir("prefix/core")
    shutil.copy(build.hexworld, "prefix/core")
    os.symlink(build.folder / "plugins", "prefix/plugins")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture(params=range(6), ids="turn{}".format)
def turn(request):
    return request.param


@pytest.fixture
def turned(build, turn):
    """An empty scene. The test is repeated with it turned in each of the six directions."""
    return Scene(build, turn)


@pytest.fixture
def scene(build):
    """An empty scene, for a test in which no side plays a part."""
    return Scene(build, 1)


@pytest.fixture(scope="session")
def xvfb():
    number_in, number_out = os.pipe()
    command = ["Xvfb", "-displayfd", str(number_out), "-screen", "0", "480x360x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, pass_fds=[number_out], stderr=subprocess.DEVNULL)
    os.close(number_out)
    with open(number_in) as pipe:
        number = pipe.readline().strip()
    assert number, "Xvfb did not start"
    yield f":{number}"
    server.terminate()
    server.wait()


@pytest.fixture
def display(build, xvfb, monkeypatch):
    monkeypatch.setenv("DISPLAY", xvfb)
    # Mesa and Xlib keep memory to the end, and are unloaded before a leak could be traced to them.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    # Compiling the shaders takes much of a viewer's start, so the tests share what Mesa keeps of them.
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(build.folder / "tests/shader-cache"))
    return xvfb


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the slow tests, all repeats and the sanitizer builds")


def is_asked_for(item):
    """Whether the command line names a test: by its file, with -k or with -m. `-k "not …"` names none."""
    config = item.config
    files = {(config.invocation_params.dir / argument.split("::")[0]).resolve() for argument in config.args}
    filters = (config.option.keyword, config.option.markexpr)
    return item.path in files or any(words and not words.startswith("not ") for words in filters)


def is_thorough(item):
    return item.config.option.all or is_asked_for(item)


def is_wanted(item, seen):
    """`seen` counts the cases so far of each test that has the mark `sample`, and of each file in SAMPLED."""
    params = item.callspec.params if hasattr(item, "callspec") else {}
    build = params.get("build", "plain")
    is_repeat = any(params[key] != ONE_REPEAT[key] for key in ONE_REPEAT.keys() & params)
    name = item.path.stem.removeprefix("test_")
    if build != "plain":
        pattern = THREADED.get(name) if build == "tsan" else ADDRESSED.get(name, "")
        if not item.config.option.all or is_repeat or pattern is None or not re.search(pattern, item.name):
            return False
        every = 2 if build == "asan" and item.path.parent.name in HALF_ADDRESSED else 1
        return is_asked_for(item) or next(seen[build, name]) % SAMPLED[build].get(name, every) == 0
    if name in HALF_TURNED and params.get("turn", 1) % 2 == 0 and not is_asked_for(item):
        return False
    if is_thorough(item):
        return True
    if is_repeat or item.get_closest_marker("slow"):
        return False
    sample = item.get_closest_marker("sample")
    return not sample or next(seen[item.function]) % sample.kwargs["every"] == 0


def pytest_collection_modifyitems(config, items):
    seen = collections.defaultdict(itertools.count)
    wanted = {item: is_wanted(item, seen) for item in items}
    config.hook.pytest_deselected(items=[item for item in items if not wanted[item]])
    items[:] = filter(wanted.get, items)


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    failed = {report.nodeid for kind in ("failed", "error") for report in stats.get(kind, [])}
    passed = {report.nodeid for report in stats.get("passed", [])} - failed
    print(f"{len(passed)} passed, {len(failed)} failed")
