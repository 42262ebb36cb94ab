"""Small scenes with a gas pressure and with a wind, for the tests of what clients are told."""

# A gas that wants twice its room presses with one atmosphere, which is ten cells of water.
TANK = """\
[world]
size = 24 20 16
[rule.water]
[block.wall]
[block.puff]
phase = gas
expansion = 2
opacity = 0
[shape.tank]
block = wall
box = 2 0 2 17 15 13
[shape.gas]
block = puff
box = 5 3 5 14 12 10
[shape.pool]
block = water
box = 5 3 5 14 6 10
[shape.ledge]
block = wall
box = 12 3 5 14 6 10
"""

WINDY = """\
[world]
size = 96 32 64
[rule.air]
wind = 0.5
[block.wall]
[shape.wall]
block = wall
box = 40 0 20 42 12 44
"""
