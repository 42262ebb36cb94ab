"""A small lively scene, for the tests of kept worlds."""

import json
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


def query(sql, *values, world="w.hexworld"):
    with closing(sqlite3.connect(world)) as database, database:
        return database.execute(sql, values).fetchall()


def refusal(daemon, method, **params):
    daemon.client.send(method, 1, **params)
    return daemon.client.receive()["error"]["message"]
