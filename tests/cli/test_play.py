"""`hexworld play` keeps its world, and outlives its daemon."""

import os
import signal
from pathlib import Path

import pytest
from harness import Client, compile_plugin, plain_only, wait_for, write
from viewing import xdotool

SCENE = """\
[world]
size = 16 8 16
[engine]
threads = 1
[plugins]
path = plugins
[rule.sand]
[block.rock]
[block.fuse]
[shape.floor]
block = rock
box = 0 0 0 15 0 15
"""
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("pthread", "signal", "stdio", "stdlib", "string", "unistd"))


def rule(body, rest="", name="bomb", block="fuse"):
    compile_plugin("new.so", f"""{HEADERS}{rest}
static const hex_block blocks[] = {{{{.name = "{name}"}}}};
static void go(hex_site *site) {{ {body} }}
HEX_PLUGIN(.block = "{block}", .execute = go, .blocks = HEX_LIST(blocks));""")
    os.makedirs("plugins", exist_ok=True)
    os.replace("new.so", f"plugins/{name}.so")


class Play:
    def __init__(self, build, *options):
        self.log_file = Path(f"play-{len(build.started)}.log")
        with self.log_file.open("w") as log:
            self.process = build.start(build.hexworld, "play", "scene.ini", "--socket", "world.sock", *options,
                                       stderr=log, start_new_session=True)
        wait_for(lambda: self.child("hexworld-view"))

    def log(self):
        return self.log_file.read_text()

    def child(self, name):
        assert self.process.poll() is None, self.log()
        pid = self.process.pid
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            try:
                if Path(f"/proc/{child}/comm").read_text() == f"{name}\n":
                    return int(child)
            except OSError:
                pass
        return None

    def attempt(self, method, **params):
        """None if there is no daemon, or it dies first."""
        try:
            client = Client("world.sock")
            try:
                return client.call(method, **params)
            finally:
                client.close()
        except (OSError, ValueError):
            return None

    def status(self, condition=bool):
        def look():
            assert self.process.poll() is None, self.log()
            status = self.attempt("status")
            return status and condition(status) and status

        return wait_for(look)

    def paint(self, block, x):
        assert self.attempt("paint", block=block, box=f"{x} 1 3 {x} 1 3")

    def kill_daemon(self):
        deaths = self.log().count("the daemon died")
        os.kill(self.child("hexworld"), signal.SIGKILL)
        wait_for(lambda: self.log().count("the daemon died") > deaths)

    def quit(self):
        self.attempt("quit")
        assert self.process.wait(60) == 0, self.log()


@pytest.fixture
def play(build, display):
    write("scene.ini", SCENE)
    return lambda *options: Play(build, *options)


def errors(status):
    return {name: rule["error"] for name, rule in status["rules"].items() if rule["error"] or not rule["enabled"]}


def kept():
    return sorted(Path("data/hexworld/worlds").iterdir())


@plain_only
def test_the_world_is_kept_for_each_scene_and_seed_however_play_ends(play):
    endings = [lambda game: os.killpg(game.process.pid, signal.SIGINT),
               lambda game: os.killpg(game.process.pid, signal.SIGHUP),
               lambda game: os.kill(game.child("hexworld-view"), signal.SIGTERM)]
    for turn, end in enumerate(endings):
        game = play("--paused", "--set", f"daemon.rate={turn + 1}")
        status = game.status()
        assert (status["tick"], status["counts"]["fuse"]) == (5 * turn, turn)
        game.paint("fuse", turn)
        game.attempt("step", ticks=5)  # only a save keeps these
        end(game)
        assert game.process.wait(60) == 0, game.log()
        (file,) = kept()
        assert f"{file.resolve()}, now at tick {5 * turn}; Ctrl+R" in game.log() and file.name.startswith("scene-")

    for options, files in (("--unsaved",), 1), (("--world", "mine.hexworld"), 1), (("--set", "world.seed=2"), 2):
        game = play(*options)
        assert game.status()["counts"]["fuse"] == 0
        game.quit()
        assert len(kept()) == files
    assert Path("mine.hexworld").exists()


@plain_only
def test_another_start_for_an_agent_is_another_world_but_another_build_is_not(play):
    write("scene.ini", SCENE + "[agent.ada]\nat = 2 1 2\n")
    for setting, x, files in ("agent.ada.hang=5", 2, 1), ("Agent.ada.AT = 9 1 2", 9, 2), ("agent.ada.sink=9", 2, 2):
        game = play("--set", setting)
        status = game.status()
        game.quit()
        assert (status["agents"][0]["at"][0], status["needs_restart"], len(kept())) == (x, [], files)


@plain_only
def test_a_default_file_that_cannot_be_used_comes_with_advice(build, play, monkeypatch):
    game = play()
    assert "--unsaved" in build.refusal("play", "scene.ini")
    game.quit()
    kept()[0].write_text("rubbish")
    assert "is not a hexworld world, or its start is damaged; move that file away" in build.refusal("play", "scene.ini")
    assert "not both" in build.refusal("play", "--unsaved", "--world", "w", status=2)

    monkeypatch.setenv("XDG_DATA_HOME", str(Path("scene.ini").resolve()))
    game = play()
    assert game.status()["world"] is None and "the world is not kept" in game.log()
    game.quit()


def test_a_rule_that_ends_the_daemon_is_off_until_its_file_changes_and_no_edit_is_lost(play):
    rule("_exit(0);")
    write("scene.ini", SCENE + "[rule.bomb]\n")
    game = play("--paused")
    game.paint("fuse", 1)
    game.attempt("set", **{"rule.sand.enabled": True})  # restoring it must not give the rule another try
    game.paint("sand", 2)
    game.attempt("step")
    status = game.status(errors)
    assert list(errors(status)) == ["bomb"] and "its rule ended the daemon (exit status 0)" in errors(status)["bomb"]
    assert status["paused"] and status["counts"]["fuse"] == status["counts"]["sand"] == 1
    assert game.attempt("step")["tick"] == 1 and game.log().count("is started again") == 1

    rule("hex_become(site, HEX_HERE, HEX_AIR);")
    game.status(lambda status: not errors(status))
    game.attempt("resume")
    game.status(lambda status: status["counts"]["fuse"] == 0)
    game.quit()


FROM_A_THREAD = "static void *crash(void *nothing) { return *(void *volatile *)nothing; }"
IN_THE_DAEMON = """__attribute__((constructor)) static void start(void) {
    char line[99] = "";
    fread(line, 1, 98, fopen("/proc/self/cmdline", "r"));
    if (strcmp(line + strlen(line) + 1, "serve") == 0) abort();
}"""
WRECKS = {"kill": ("raise(SIGKILL);", ""),
          "heap": ("char *volatile a = malloc(5000), *volatile b = malloc(5000); free(a); memset(a, 7, 32); free(a);",
                   ""),
          "thread": ("pthread_t thread; pthread_create(&thread, 0, crash, 0); pthread_join(thread, 0);", FROM_A_THREAD),
          "constructor": ("", IN_THE_DAEMON)}


@plain_only
@pytest.mark.parametrize("wreck", WRECKS)
@pytest.mark.sample(every=2)
def test_new_code_that_wrecks_the_process_is_turned_off(play, wreck):
    rule("")
    write("scene.ini", SCENE + "[rule.bomb]\n[rule.water]\n[shape.own]\nblock = bomb\nbox = 9 1 9 9 1 9\n")
    game = play()
    game.paint("fuse", 1)
    rule(*WRECKS[wreck])
    status = game.status(lambda status: "until its file changes" in (errors(status).get("bomb") or ""))
    assert list(errors(status)) == ["bomb"] and status["counts"]["fuse"] == 1 and not status["paused"]
    assert status["counts"]["bomb"] == 1
    wait_for(lambda: xdotool("search", "--name", "hexworld: tick .*bomb.so: .*until its file changes"))
    rule("hex_become(site, HEX_HERE, HEX_AIR);")
    game.status(lambda status: not errors(status) and status["counts"]["fuse"] == 0)
    game.quit()


@plain_only
def test_with_no_evidence_the_plugin_stays_off_whose_absence_cures(play):
    later = "static void *crash(void *nothing) { usleep(50000); abort(); }"
    rule("pthread_create(&(pthread_t){0}, 0, crash, 0);", later)
    rule("", name="newer", block="rock")
    write("scene.ini", SCENE + "[rule.bomb]\n[rule.newer]\n[shape.fuse]\nblock = fuse\nbox = 1 1 1 1 1 1\n")
    game = play()
    assert list(errors(game.status(lambda status: "bomb" in errors(status)))) == ["bomb"]
    assert "newer.so: it is the likeliest" in game.log()
    game.quit()


@plain_only
def test_a_kill_from_outside_blames_no_rule_and_a_broken_config_is_waited_for(play):
    rule('if (!access("hold", F_OK)) { rename("hold", "held"); pause(); }')
    scene = SCENE.replace("[plugins]", "[plugins]\ntime_limit = 60") + "[rule.bomb]\n"
    write("scene.ini", scene)
    game = play()
    game.paint("rock", 1)
    write("scene.ini", scene + "[nonsense")
    game.status(lambda status: status["config_error"])
    write("hold", "")
    client = Client("world.sock")
    client.send("paint", block="fuse", box="2 1 2 2 1 2")
    wait_for(Path("held").exists)
    game.kill_daemon()
    wait_for(lambda: "once that is mended" in game.log())
    write("scene.ini", scene)
    status = game.status()
    assert not errors(status) and status["counts"]["rock"] == 257
    game.quit()


@plain_only
def test_a_crash_on_the_way_out_does_not_undo_a_quit(play):
    rule("", IN_THE_DAEMON.replace("constructor", "destructor"))
    game = play("--set", "rule.bomb.enabled=true")
    game.attempt("quit")
    assert game.process.wait(60) == 1 and "started again" not in game.log() and "died (Aborted)" in game.log()


@plain_only
def test_play_gives_up_on_a_daemon_that_always_dies(play):
    game = play()
    for _ in range(10):
        game.status()
        game.kill_daemon()
    assert game.process.wait(60) == 1 and "died 10 times in a row" in game.log()
