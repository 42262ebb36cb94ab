"""Building in the viewer: shapes that are dragged out, fills, the selection, stamps and the palette's search."""

import math
from pathlib import Path

from harness import plain_only, wait_for, write
from mouse_and_keys import MEADOW, Player, cells_of, is_accent, is_green, pixel_of
from viewing import close, xdotool

PITCH, DISTANCE = 55, 56
ASLANT = ("--camera", f"22 3 20 0 {PITCH} {DISTANCE}", "--samples", "1")
# An L that is like no turn and no mirror image of itself.
CORNER = """\
[shape.long]
block = brick
box = 20 4 15 24 4 15
[shape.short]
block = brick
box = 20 4 16 20 5 17
"""


def aslant(x, y, z):
    """Where a place is seen from ASLANT. Its height is that of the top of the layer y - 1."""
    sine, cosine = math.sin(math.radians(PITCH)), math.cos(math.radians(PITCH))
    right, up, near = x + round(z) % 2 / 2 - 22, y - 3.5, (z - 20) * math.sqrt(3) / 2
    scale = 180 / math.tan(0.33) / (DISTANCE - up * sine - near * cosine)
    return round(240 + right * scale), round(180 + (near * sine - up * cosine) * scale)


def box(x0, y0, z0, x1, y1, z1):
    return {(x, y, z) for x in range(x0, x1 + 1) for y in range(y0, y1 + 1) for z in range(z0, z1 + 1)}


def axial(cells):
    """With the offset of odd rows taken out."""
    return {(x - z // 2, y, z) for x, y, z in cells}


def shape_of(cells):
    """Of axial cells: the same wherever they lie on the ground."""
    q0, _, r0 = min(cells)
    return {(q - q0, y, r - r0) for q, y, r in cells}


def turned(cells):
    return {(-r, y, q + r) for q, y, r in cells}


def is_brick(pixel):
    return pixel[0] > pixel[1] + 50


def is_selected(pixel):
    return pixel[2] > 220 and pixel[1] > 190 and pixel[0] < 180


class Builder(Player):
    def __init__(self, build, display, daemon, *options):
        super().__init__(build, display, *options)
        self.daemon = daemon

    def edit(self, action, *arguments, steps=1, **options):
        """Does something that must be so many steps of undo, and waits for them."""
        before = self.daemon.call("state")["undo"]
        action(*arguments, **options)
        wait_for(lambda: self.daemon.call("state")["undo"] == before + steps)

    def drag_with_wheel(self, first, last, clicks):
        wheel = ["click", 4 if clicks > 0 else 5] * abs(clicks)
        xdotool("mousemove", *first, "mousedown", 1, "mousemove", *last, *wheel, "mouseup", 1)

    def enter(self, text):
        xdotool("type", "--delay", 20, text)
        self.key("Return")

    def search(self, text):
        self.key("ctrl+f")
        self.wait_to_see((16, 106, 130, 134), is_accent, 150)
        self.enter(text)

    def shows(self, place, test=is_brick):
        wait_for(lambda: test(self.screen().getpixel(place)))

    def has(self, block, cells):
        wait_for(lambda: cells_of(self.daemon, block) == cells)


@plain_only
def test_a_tank_with_a_pipe_is_built_copied_turned_filled_and_packed_by_hand(build, serve, display, monkeypatch):
    daemon = serve(write("scene.ini", MEADOW.replace("path = plugins\n", "path = plugins\n[rule.water]\n")), "--paused")
    player = Builder(build, display, daemon, *ASLANT)
    player.search("brick")
    player.key("shift+u")
    player.edit(player.drag_with_wheel, aslant(16, 4, 12), aslant(22, 4, 20), 3)
    player.has("brick", box(16, 4, 12, 22, 11, 20) - box(17, 5, 13, 21, 11, 19))
    player.shows(aslant(16, 12, 16))

    player.key("shift+l", "bracketleft")
    player.edit(player.drag, aslant(19, 9.5, 20.5), aslant(19, 9.5, 26))
    tank = cells_of(daemon, "brick")
    assert {(19, 10, 24), (19, 8, 24)} <= tank and not {(19, 9, 20), (19, 9, 24), (19, 9, 26)} & tank
    player.shows(aslant(19, 11, 25))

    player.key("0")
    player.drag(aslant(25, 4, 10), aslant(15, 4, 28))
    player.key("ctrl+c", "ctrl+v")
    player.edit(player.click, aslant(34, 4, 20))
    pasted = cells_of(daemon, "brick") - tank
    assert shape_of(axial(pasted)) == shape_of(axial(tank))
    player.edit(player.key, "t")
    copy = cells_of(daemon, "brick") - tank
    assert shape_of(axial(copy)) == shape_of(turned(axial(tank)))
    x, y, z = min((cell for cell in copy - pasted if cell[1] == 11), key=lambda cell: cell[2])
    player.shows(aslant(x, y + 1, z))

    floor = [cell for cell in copy if cell[1] == 4]
    x, z = (round(sum(cell[axis] for cell in floor) / len(floor)) for axis in (0, 2))
    player.key("Escape", "c", "c", *["Up"] * 7)  # a cut at y = 10, above the pipes' bores
    player.search("wat")
    player.key("j")
    player.click(aslant(25, 11, 10))  # outside, where nothing holds it
    player.edit(player.click, aslant(19, 11, 16))
    player.edit(player.click, aslant(x, 11, z))
    inside = box(17, 5, 13, 21, 8, 19)  # up to the bore
    water = cells_of(daemon, "water")
    assert inside <= water and shape_of(axial(water - inside)) == shape_of(turned(axial(inside)))
    daemon.call("step", ticks=50)
    assert cells_of(daemon, "water") == water and daemon.call("state")["undo"] == 6

    player.key("ctrl+e")
    wait_for(Path("scene.hexworld").exists)
    close(player.viewer)
    home = Path("friend").resolve()
    home.mkdir()
    Path("scene.hexworld").rename(home / "tanks.hexworld")
    with monkeypatch.context() as friend:
        friend.chdir(home)
        friend.setenv("HOME", str(home))
        friend.delenv("XDG_DATA_HOME")
        friend.delenv("XDG_CACHE_HOME")
        opened, later = build.run("tanks.hexworld", 0), build.run("tanks.hexworld", 20)
    assert opened["hash"] == daemon.status()["hash"] and opened["counts"]["water"] == len(water)
    daemon.call("step", ticks=20)
    assert later["hash"] == daemon.status()["hash"]


@plain_only
def test_each_shape_is_previewed_and_paints_what_its_keys_would_in_a_config(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW), "--paused")
    player = Builder(build, display, daemon, "--samples", "1")

    def paints(first, last, clicks, **keys):
        daemon.call("paint", block="brick", **keys)
        wanted = cells_of(daemon, "brick")
        player.shows(pixel_of(*first, max(y for x, y, z in wanted if (x, z) == first) + 1))
        daemon.call("undo")
        player.key("1")
        player.shows(pixel_of(*first), is_green)
        player.key("3")
        player.edit(player.drag_with_wheel, pixel_of(*first), pixel_of(*last), clicks)
        assert cells_of(daemon, "brick") == wanted
        player.edit(player.key, "ctrl+z", steps=-1)

    player.key("u")
    xdotool("mousemove", *pixel_of(20, 16), "mousedown", 1, "mousemove", *pixel_of(28, 22))
    player.shows(pixel_of(24, 19), lambda pixel: pixel[0] > 100)
    player.wait_to_see((320, 224, 400, 250), lambda pixel: min(pixel[:3]) > 200, 30)  # its size
    player.key("Escape")
    xdotool("mouseup", 1)

    paints((24, 20), (20, 15), -2, box=[20, 4, 15, 24, 6, 20])
    player.key("shift+y")
    paints((24, 20), (28, 20), 1, prism=[24, 4, 20, 4, 4], hollow=1, open="top")
    player.key("o")
    paints((24, 20), (27, 20), 0, sphere=[24, 4, 20, 3], replace="air")
    player.key("l", "bracketleft", "bracketleft")
    paints((24, 20), (33, 15), 4, line=[24, 4, 20, 33, 8, 15, 0])

    player.key("4", "u", "bracketleft", "bracketleft")
    player.shows(pixel_of(24, 20), is_green)
    player.edit(player.drag, pixel_of(30, 22), pixel_of(33, 25))
    assert cells_of(daemon, "trävä") == box(0, 0, 0, 47, 3, 39) - box(30, 2, 22, 33, 3, 25)


@plain_only
def test_tools_draw_in_the_air_of_the_cutting_plane_and_fill_and_replace(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW), "--paused")
    player = Builder(build, display, daemon, *ASLANT)
    player.key("i", "3", "bracketleft", "bracketleft")
    player.edit(player.drag, aslant(18, 12.5, 20.5), aslant(22, 12.5, 20.5))
    stroke = box(18, 12, 20, 22, 12, 20)
    player.has("brick", stroke)
    player.key("u", "bracketleft", "bracketleft")
    player.edit(player.drag, aslant(27, 7.5, 20.5), aslant(31, 10.5, 20.5))
    slab = box(27, 7, 19, 31, 10, 21)
    player.has("brick", stroke | slab)
    player.shows(aslant(28, 11, 19.5))

    player.key("b", "b", "j")
    player.edit(player.click, aslant(29, 9, 20.5))
    assert cells_of(daemon, "sap") == slab and cells_of(daemon, "brick") == stroke
    player.key("shift+b", "shift+b", "shift+j")
    player.edit(player.click, aslant(24, 2.5, 20.5))
    assert cells_of(daemon, "brick") == stroke | box(0, 0, 0, 47, 3, 39)

    player.key("b", "shift+j", "i")  # the brush again, which now goes through the air to the ground
    player.edit(player.click, aslant(34, 4, 10))
    player.has("trävä", {(34, 4, 10)})

    player.key("0")  # a box on the ground reaches up to what hangs over it
    player.drag(aslant(17, 4, 20), aslant(20, 4, 18))
    player.edit(player.key, "Delete")
    assert cells_of(daemon, "brick") == box(21, 12, 20, 22, 12, 20) | box(0, 0, 0, 47, 3, 39)


@plain_only
def test_a_selection_is_turned_mirrored_moved_cut_and_kept_as_a_stamp(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW + CORNER), "--paused")
    corner = cells_of(daemon, "brick")
    player = Builder(build, display, daemon, "--samples", "1")
    player.key("0")
    player.drag(pixel_of(20, 17, 6), pixel_of(26, 14))  # from its top down to the ground
    player.wait_to_see((160, 90, 290, 180), is_selected, 100)
    player.edit(player.key, "t")
    assert shape_of(axial(cells_of(daemon, "brick"))) == shape_of(turned(axial(corner)))
    player.edit(player.key, *["t"] * 6, "shift+t", steps=7)
    assert cells_of(daemon, "brick") == corner
    player.edit(player.key, "ctrl+m")
    assert shape_of(axial(cells_of(daemon, "brick"))) == shape_of({(-q - r, y, r) for q, y, r in axial(corner)})
    player.edit(player.key, "ctrl+m", "ctrl+Up", steps=2)
    assert cells_of(daemon, "brick") == {(x, y + 1, z) for x, y, z in corner}

    player.shows(pixel_of(23, 15, 6))
    player.edit(player.drag_with_wheel, pixel_of(23, 15, 6), pixel_of(30, 20, 6), -1)
    moved = cells_of(daemon, "brick")
    assert (30, 4, 20) in moved and shape_of(axial(moved)) == shape_of(axial(corner))

    player.click((70, 228))
    player.wait_to_see((16, 214, 130, 242), is_accent, 150)
    player.enter("an l")
    wait_for(lambda: [stamp["name"] for stamp in daemon.call("stamps")] == ["an-l"])
    player.edit(player.key, "ctrl+x")
    assert daemon.count("brick") == 0

    player.wait_to_see((16, 244, 70, 264), lambda pixel: min(pixel[:3]) > 200, 10)
    player.click((50, 254))
    player.key("t", "t")
    xdotool("mousemove", *pixel_of(34, 14))
    player.wait_to_see((330, 60, 430, 130), is_brick, 200)  # the preview
    player.edit(player.click, pixel_of(34, 14))
    assert shape_of(axial(cells_of(daemon, "brick"))) == shape_of(turned(turned(axial(corner))))
    close(player.viewer)
