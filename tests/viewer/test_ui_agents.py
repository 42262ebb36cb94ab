"""Agents in the viewer: their figures, the card of what one sees, and steering."""

import time

from harness import cpu_ticks, plain_only, wait_for, write
from mouse_and_keys import MEADOW, Player, count, is_green, pixel_of
from viewing import close, color_at, is_red, shot

PAIR = MEADOW.replace("[block.brick]", "[block.brick]\ntag.hardness = 1") + """\
[shape.post]
block = brick
box = 26 4 20 26 4 20
[agent.ada]
at = 24 4 20
facing = 0
[agent.bob]
at = 24 4 12
facing = 3
"""
SIGHT = (370, 168)  # just below the middle of the card's picture


class Pilot(Player):
    def sees_ground(self):
        return is_green(color_at(self.screen(), 200, 280))


def is_white(pixel):
    return min(pixel[:3]) > 170


def is_idle(process):
    before = cpu_ticks(process)
    time.sleep(0.5)
    return cpu_ticks(process) - before <= 1


@plain_only
def test_a_figure_has_its_eyes_on_the_side_that_it_faces(build, serve, display):
    serve(write("scene.ini", PAIR))
    left, right = (205, 150, 225, 210), (255, 150, 275, 210)
    for z, ahead, behind in (20, right, left), (12, left, right):
        image = shot(build, "--camera", f"24 4 {z} 0 90 7", "--gles")
        assert count(image, ahead, is_white) > 300 > 10 * count(image, behind, is_white)


@plain_only
def test_a_body_is_neither_in_the_palette_nor_to_be_sampled(build, serve, display):
    daemon = serve(write("scene.ini", PAIR))
    player = Pilot(build, display)
    player.key("shift+b", "8")  # round to the palette's last
    player.click(pixel_of(24, 20, 5))
    player.key("3")
    player.click(pixel_of(20, 16))
    wait_for(lambda: daemon.call("state")["undo"])
    assert daemon.count("sap") > 0 and daemon.count("body") == 2


@plain_only
def test_a_person_steers_an_agent_and_sees_through_its_eye(build, serve, display):
    daemon = serve(write("scene.ini", PAIR))
    daemon.call("pause")
    player = Pilot(build, display)

    def press(key, agent=0, **expected):
        player.key(key)
        wait_for(lambda: daemon.call("agents")["agents"][agent].items() >= expected.items())

    def sees_brick():
        return is_red(color_at(player.screen(), *SIGHT))

    wait_for(sees_brick)
    player.key("Return")
    press("w", at=[25, 4, 20])
    press("z", carried="brick")
    wait_for(lambda: not sees_brick())
    press("d", facing=1)
    press("x", carried=None)
    wait_for(sees_brick)
    press("a", facing=0)
    press("s", at=[24, 4, 20])
    press("Down", pitch=-1)
    press("Up", pitch=0)
    press("q", blocked=True)
    press("e", at=[24, 5, 20])
    player.key("n")
    press("w", agent=1, at=[23, 4, 12])
    wait_for(lambda: count(player.screen(), (220, 160, 260, 200), is_red) > 100)  # the camera has come to it
    wait_for(lambda: is_idle(player.viewer))
    close(player.viewer)
