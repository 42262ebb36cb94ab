"""Steers the agents of a scene through a paused daemon, in the scene's own coordinates."""

from scenes import SIDES


class Stage:
    """`agents` has each one's keys, by name, with `at` and `facing` as in the scene."""

    def __init__(self, serve, scene, *options, **agents):
        self.scene = scene
        scene.write()
        for name, keys in agents.items():
            placed = {"at": "{} {} {}".format(*scene.place(keys["at"])),
                      "facing": (keys.get("facing", 0) + scene.turn) % len(SIDES)}
            scene.configure(f"[agent.{name}]\n" + "".join(f"{k} = {v}\n" for k, v in (keys | placed).items()))
        self.daemon = serve(scene.write(), "--paused", *options)
        self.call = self.daemon.call
        self.columns = {place: column for column, place in scene.places.items()}

    def agent(self, number=0):
        agent = self.call("agents")["agents"][number]
        x, y, z = agent["at"]
        q, r = self.columns[x, z]
        return agent | {"at": (q, y - self.scene.lift, r), "facing": (agent["facing"] - self.scene.turn) % len(SIDES)}

    def do(self, actions="", ticks=0):
        """The first agent takes one action a tick, and then waits for `ticks`. Gives its state."""
        for action in actions.split():
            self.daemon.client.send("act", action=action)
            self.call("step")
        self.call("step", ticks=ticks)
        return self.agent()

    def path(self, actions):
        return [self.do(action)["at"] for action in actions.split()]

    def cell(self, at):
        return self.call("cell", at=self.scene.place(at))

    def paint(self, at, **keys):
        self.call("paint", sphere=[*self.scene.place(at), 0], **keys)


def pick(agent, names):
    return tuple(agent[name] for name in names.split())
