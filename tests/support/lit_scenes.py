"""Scenes for the tests of light."""

# A day has 10 ticks an hour, and starts at midnight.
DAY = "--set=world.day=240", "--set=world.hour=0"

# A floor, and a wall at x = 20 that cuts it in two. A bulb, which state 1 lights, stands two cells from the wall.
WALLED = """\
[world]
size = 40 24 32
[block.white]
color = #c0c0c0
[block.glass]
color = #ffffff
opacity = 0.05
[block.bulb]
color = #2020a0
color.1 = #ff8000
glow.1 = 1
look_mask = 0x0f
[shape.floor]
block = white
box = 0 0 0 39 0 31
[shape.wall]
block = white
box = 20 1 0 20 15 31
[shape.bulb]
block = bulb
box = 17 1 15 18 2 16
"""
BULB, WALL = [17, 1, 15, 18, 2, 16], [20, 1, 0, 20, 15, 31]
