"""Random sessions against a plain model: each state that was answered for can be reached again, or was edited over."""

import random
import shutil

import pytest
from harness import write
from lively_scene import BUSY, KEPT, SCENE, kill, named, replay

RULES = ["", "[rule.evaporate]\n", "[rule.water]\nfriction = 0.7\n", "[rule.fire]\n[impurity.soot]\n", "[block.a]\n"]


class Session:
    """A paused daemon, and what it must be able to give back. States are hashes."""

    def __init__(self, build, serve, seed):
        self.build, self.serve, self.chance = build, serve, random.Random(seed)
        self.scene, self.rules = BUSY if seed % 3 == 0 else SCENE, ""
        self.named, self.replaced = {}, {"reset or rewind": [], "undo": [], "config": []}
        self.start()

    def write_config(self):
        return write("scene.ini", self.rules + self.scene)

    def start(self):
        self.daemon = self.serve(self.write_config(), "--paused", *KEPT)
        self.past, self.future, self.is_travelling = [], [], False

    def state(self):
        return self.daemon.status()["hash"]

    def change(self, method, **params):
        before = self.state()
        self.daemon.call(method, **params)
        self.past.append(before)
        self.future.clear()
        self.is_travelling = False
        return before

    def paint(self):
        """An edit answers for the ticks before it too."""
        self.daemon.call("step", ticks=self.chance.randrange(6))
        ball = [self.chance.randrange(40), self.chance.randrange(20), self.chance.randrange(30), 4]
        keys = self.chance.choice([{}, {"replace": "air"}, {"on": "rock"}, {"density": 0.5, "impurity": "ink 5"}])
        self.change("paint", block=self.chance.choice(["sand", "water", "rock"]), sphere=ball, **keys)

    def reset(self):
        self.replaced["reset or rewind"].append(self.change("reset"))

    def resize(self):
        self.scene = self.scene.replace("size = ", f"size = {self.chance.randrange(40, 170)} 24 40 ; ", 1)
        self.write_config()
        self.daemon.call("reload")
        self.reset()

    def checkpoint(self):
        self.named[self.daemon.call("checkpoint")["name"]] = self.state()

    def rewind(self):
        names = [each["name"] for each in self.daemon.call("checkpoints")]
        if names:
            name = self.chance.choice(names)
            self.replaced["reset or rewind"].append(self.change("rewind", name=name))
            assert self.state() == self.named.get(name, self.state())

    def travel(self, method, source, target):
        before = self.state()
        assert self.daemon.call(method)["done"] == bool(source)
        if source:
            assert self.state() == source.pop()
            target.append(before)
            self.replaced["undo"] += [] if self.is_travelling else [before]
            self.is_travelling = True

    def undo(self):
        self.travel("undo", self.past, self.future)

    def redo(self):
        self.travel("redo", self.future, self.past)

    def reload(self):
        self.rules = self.chance.choice(RULES)
        self.write_config()
        assert not self.daemon.call("reload")["config_error"]

    def restart(self, end):
        before, old_rules = self.state(), self.rules
        end(self.daemon)
        self.daemon.process.wait()
        self.rules = self.chance.choice(RULES)
        self.start()
        assert self.state() == before
        self.replaced["config"] += [before] if self.rules != old_rules else []

    def kill(self):
        self.restart(kill)

    def quit(self):
        self.restart(lambda daemon: daemon.call("quit"))

    def copy(self):
        shutil.copy("w.hexworld", "copy")
        config = write("other.ini", self.chance.choice(RULES) + self.scene)
        assert self.build.run(config, 0, "--world", "copy")["hash"] == self.state()

    def states_of_checkpoints(self):
        self.checkpoint()  # so that going through them keeps no more
        states = {}
        for each in self.daemon.call("checkpoints"):
            self.daemon.call("rewind", name=each["name"])
            states[each["name"]] = self.state()
        return states


ACTIONS = "paint paint paint paint reset resize checkpoint rewind undo undo redo reload kill quit copy".split()


@pytest.mark.parametrize("seed", range(1, 7))
def test_no_session_loses_a_state_that_it_answered_for(build, serve, seed):
    session = Session(build, serve, seed)
    for _ in range(3):
        for action in session.chance.choices(ACTIONS, k=20):
            getattr(session, action)()
        assert replay(build)["hash"] == session.state()
        session.kill()
        states = session.states_of_checkpoints()
        assert {state for kind in session.replaced.values() for state in kind[-2:]} <= set(states.values())
        assert {each["name"]: states[each["name"]] for each in named(session.daemon)} == session.named
        session.quit()
