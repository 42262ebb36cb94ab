"""A small lively scene, for the tests of kept worlds."""

import json
import resource
import sqlite3
from contextlib import closing

SCENE = """\
[world]
size = 70 20 37
seed = 3
[plugins]
path = plugins
[rule.sand]
[rule.water]
[rule.spring]
[block.rock]
[impurity.ink]
[shape.floor]
block = rock
terrain = 0 0 0 69 5 36
[shape.tower]
block = water
prism = 20 6 18 6 10
impurity = ink 9
heat = 40
[shape.heap]
block = sand
sphere = 45 14 18 4
[shape.source]
block = spring
sphere = 60 15 9 0
"""
# So many of its chunks change in each tick that an edit is only journalled, and a recovery must run the ticks again.
BUSY = SCENE.replace("70 20 37", "160 40 70") + "[shape.hail]\nblock = sand\nbox = 0 30 0 159 39 69\ndensity = 0.01\n" \
    "[shape.sleet]\nblock = sand\nbox = 0 12 0 159 20 69\ndensity = 0.01\n"
KEPT = ("--world", "w.hexworld")


def essence(report):
    return {key: report[key] for key in ("tick", "hash", "counts", "counters")}


def replay(build, *options, world="w.hexworld"):
    done = build.call("replay", world, "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def kill(daemon):
    daemon.process.kill()
    daemon.process.wait()


def limit_files(daemon, size):
    """As a full disk would. None lifts it."""
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE,
                     (size or resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def query(sql, *values, world="w.hexworld"):
    with closing(sqlite3.connect(world)) as database, database:
        return database.execute(sql, values).fetchall()


def named(daemon):
    return [each for each in daemon.call("checkpoints") if not each.get("automatic")]


def automatic(daemon):
    return [each["name"] for each in daemon.call("checkpoints") if each.get("automatic")]


def refusal(daemon, method, **params):
    daemon.client.send(method, 1, **params)
    return daemon.client.receive()["error"]["message"]
