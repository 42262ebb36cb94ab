"""How the viewer draws and picks a flowing liquid's true surface, and the sea past a world's open sides."""

import pytest
from harness import plain_only, wait_for, write
from mouse_and_keys import MEADOW, Player, pixel_of
from PIL import ImageChops
from viewing import close, color_at, is_blue, open_viewer, screen, shot

BED = """\
[world]
size = 64 24 64
[plugins]
path = plugins
[rule.water]
[block.bed]
color = #ff8000
[shape.bed]
block = bed
box = 0 0 0 63 1 63
"""
LAKE = BED + "[shape.lake]\nblock = water\nbox = 0 2 0 63 5 63\n"
OPEN_TO_LOW_X = LAKE + "[sea]\nlevel = 5\nsides = -x\n"
ABOVE_ALL = ("--camera", "32 5 32 0 90 200")  # the world is a third of the window wide

BOTH_APIS = pytest.mark.parametrize("api", [(), ("--gles",)], ids=["gl", "gles"])


def greatest_step(image, box):
    """Between two pixels side by side, in any channel."""
    left, top, right, bottom = box
    steps = ImageChops.difference(image.crop(box), image.crop((left + 1, top, right + 1, bottom)))
    return max(most for _, most in steps.getextrema()[:3])


def is_foam(pixel):
    return min(pixel[:3]) > 200


@plain_only
def test_a_sheet_with_a_cell_on_only_some_columns_is_drawn_even(build, serve, display):
    daemon = serve(write("scene.ini", BED.replace("#ff8000", "#000000")), "--paused")
    daemon.call("paint", block="water", box=[22, 2, 22, 41, 5, 41])
    daemon.call("step", ticks=1500)
    assert daemon.count("water") == 1600
    view, middle = ("--camera", "32 2 32 0 90 40"), (140, 80, 340, 280)
    sheet, cells = shot(build, *view), shot(build, *view, "--mode", "heat")
    assert sheet.crop(middle).getextrema()[2][0] > 50
    assert greatest_step(sheet, middle) < 6 and greatest_step(cells, middle) > 12


@plain_only
@BOTH_APIS
@pytest.mark.sample(every=2)
def test_a_bore_foams_at_its_front_and_the_motion_mode_shows_which_way_it_runs(build, serve, display, api):
    daemon = serve(write("scene.ini", BED), "--paused")
    daemon.call("paint", block="water", box=[0, 2, 0, 63, 2, 63])
    daemon.call("paint", block="water", box=[26, 3, 0, 38, 8, 63])
    daemon.call("step", ticks=40)
    view = ("--camera", "32 3 32 0 90 80", *api)
    natural, motion = shot(build, *view), shot(build, *view, "--mode", "motion")
    white = [x for x in range(40, 440) if sum(is_foam(natural.getpixel((x, y))) for y in range(130, 230)) > 50]
    assert white and white[0] < 150 and white[-1] > 330 and not any(200 < x < 280 for x in white)
    (red, green, _), (back_red, back_green, _) = color_at(motion, 320), color_at(motion, 160)
    assert red > green + 60 and back_green > back_red + 60


@plain_only
@BOTH_APIS
@pytest.mark.sample(every=2)
def test_the_sea_goes_on_past_an_open_side_with_no_seam_and_ends_at_a_wall_or_a_cut(build, serve, display, api):
    serve(write("scene.ini", OPEN_TO_LOW_X), "--paused")
    image = shot(build, *ABOVE_ALL, *api)
    assert is_blue(color_at(image, 20)) and not any(is_blue(color_at(image, *at)) for at in [(460, 180), (20, 20)])
    assert greatest_step(image, (20, 170, 240, 190)) < 8 and color_at(image)[0] > color_at(image, 20)[0] + 30
    cut = shot(build, *ABOVE_ALL, "--cut", "z 32", *api)
    assert is_blue(color_at(cut, 20, 150)) and not is_blue(color_at(cut, 20, 210))
    toward_horizon = shot(build, "--camera", "32 30 32 90 0 1", *api)
    assert color_at(toward_horizon, 240, 215)[0] < 140 < 180 < color_at(toward_horizon, 240, 160)[0]
    assert not is_blue(color_at(shot(build, *ABOVE_ALL, "--mode", "heat", *api), 20))


@plain_only
def test_an_eye_in_the_open_sea_is_under_water_on_either_side_of_the_world_s_edge(build, serve, display):
    serve(write("scene.ini", OPEN_TO_LOW_X), "--paused")
    inside, outside = (shot(build, "--camera", f"{x} 4 32 90 0 1") for x in (0, -30))
    assert all(is_blue(color_at(inside, 240, y)) for y in (20, 180, 250))
    level = ImageChops.difference(inside, outside).crop((0, 140, 480, 220))
    assert max(most for _, most in level.getextrema()[:3]) < 16


@plain_only
def test_the_open_sea_follows_the_config_and_needs_a_liquid_that_flows(build, serve, display):
    daemon = serve(write("scene.ini", LAKE), "--paused")
    viewer = open_viewer(build, *ABOVE_ALL)

    def sea_lies(left, right):
        wait_for(lambda: [is_blue(color_at(screen(display), x)) for x in (20, 240, 460)] == [left, True, right])

    sea_lies(False, False)
    for scene, sides in [(OPEN_TO_LOW_X, (True, False)), (OPEN_TO_LOW_X.replace("-x", "+x"), (False, True)),
                         (OPEN_TO_LOW_X.replace("[rule.water]", "[rule.water]\nenabled = false"), (False, False))]:
        write("scene.ini", scene)
        daemon.call("reload")
        sea_lies(*sides)
    close(viewer)


@plain_only
def test_a_film_with_no_cell_can_be_sampled_and_inspected(build, serve, display):
    rim = "[shape.rim]\nblock = brick\nbox = 21 4 13 33 5 27\n[shape.dish]\nblock = air\nbox = 22 4 14 32 5 26\n"
    daemon = serve(write("scene.ini", MEADOW + "[rule.water]\n" + rim), "--paused")
    daemon.call("paint", block="water", box=[24, 4, 16, 30, 4, 23])
    daemon.call("step", ticks=1000)
    x = next(x for x in range(25, 31) if daemon.call("cell", at=[x, 4, 20])["block"] == "air")
    player = Player(build, display)
    player.key("2")
    scroll_bar = (178, 104, 184, 200)  # a dry cell has too few rows for one
    player.click(pixel_of(36, 20))
    player.wait_to_see((130, 180, 180, 198), is_foam)
    player.change(scroll_bar, lambda: player.click(pixel_of(x, 20)))
    player.key("8")
    player.click(pixel_of(x, 20))
    wait_for(lambda: player.has_lit("paint"))
    player.click(pixel_of(36, 20))
    wait_for(lambda: daemon.call("cell", at=[36, 4, 20])["block"] == "water")
