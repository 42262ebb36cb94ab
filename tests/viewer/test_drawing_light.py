"""How the viewer blends see-through blocks, and draws the view from inside one, falling liquid, glow and shadows."""

import pytest
from harness import compile_plugin, plain_only, wait_for, write
from PIL import ImageChops, ImageStat
from viewing import WINDOW, close, color_at, is_blue, is_red, open_viewer, screen, shot

BLOCKS = """\
[world]
size = 64 32 64
[plugins]
path = plugins
[rule.water]
[block.glass]
color = #ff2020
opacity = 0.5
[block.ice]
color = #20ff20
opacity = 0.5
[block.oil]
phase = liquid
color = #ffd000
opacity = 0.3
[block.white]
color = #ffffff
[block.black]
color = #000000
"""
SEA = BLOCKS + """\
[shape.bed]
block = white
box = 0 0 0 63 0 63
[shape.sea]
block = water
box = 0 1 0 63 9 63
"""
BOTH_APIS = pytest.mark.parametrize("api", [(), ("--gles",)], ids=["gl", "gles"])


def spot(image, x, y):
    return ImageStat.Stat(image.crop((x - 8, y - 4, x + 8, y + 4))).mean


def distance(a, b):
    return max(abs(x - y) for x, y in zip(a, b))


def difference(a, b):
    return max(ImageStat.Stat(ImageChops.difference(a, b)).mean)


@plain_only
@BOTH_APIS
@pytest.mark.sample(every=2)
def test_the_nearest_of_three_panes_in_one_chunk_lies_over_the_others_from_either_side(build, serve, display, api):
    daemon = serve(write("scene.ini", BLOCKS), "--paused")
    sides = {"glass": ("--camera", "12 23 24 270 0 40", *api), "ice": ("--camera", "12 23 24 90 0 40", *api)}
    skies = {front: shot(build, *view) for front, view in sides.items()}
    bands = ["glass", "glass water", "glass water ice", "water ice", "ice"]
    for band, blocks in enumerate(bands):
        for block in blocks.split():
            x = {"glass": 11, "water": 12, "ice": 13}[block]
            daemon.call("paint", block=block, box=[x, 16 + 3 * band, 18, x, 18 + 3 * band, 30])
    for front, rest in ("glass", "water ice"), ("ice", "glass water"):
        image = shot(build, *sides[front])

        def added(blocks, through):
            """What a band adds to the share of the sky that it lets through."""
            y = 180 + 39 * (2 - bands.index(blocks))
            return [own - through * sky for own, sky in zip(spot(image, 240, y), spot(skies[front], 240, y))]

        expected = [own + 0.5 * behind for own, behind in zip(added(front, 0.5), added(rest, 0))]
        assert distance(added("glass water ice", 0), expected) < 5


@plain_only
def test_a_liquid_hides_by_its_own_thickness_and_not_by_what_lies_behind_it(build, serve, display):
    daemon = serve(write("scene.ini", SEA), "--paused")
    daemon.call("paint", block="air", box=[0, 1, 0, 63, 9, 63])
    daemon.call("paint", block="water", box=[22, 1, 20, 28, 2, 44])
    daemon.call("paint", block="water", box=[30, 15, 20, 34, 16, 44])
    daemon.call("paint", block="water", box=[36, 1, 20, 42, 15, 44])
    daemon.call("paint", block="oil", box=[36, 16, 36, 42, 16, 44])
    image = shot(build, "--camera", "32 16 32 0 90 50")
    low, high, deep, oiled = (spot(image, *at) for at in [(180, 180), (240, 180), (310, 150), (310, 255)])
    assert distance(low, high) < 8 and sum(deep) < sum(low) - 120
    assert oiled[0] > deep[0] + 30 and deep[2] / 2 < oiled[2] < deep[2] - 20


@BOTH_APIS
@pytest.mark.sample(every=2)
def test_under_water_the_view_fades_with_distance_and_the_sky_shows_only_overhead(build, serve, display, api):
    daemon = serve(write("scene.ini", SEA), "--paused")
    daemon.call("paint", block="black", box=[20, 1, 56, 31, 8, 56])
    daemon.call("paint", block="black", box=[33, 1, 20, 50, 8, 20])
    level = shot(build, "--camera", "32 5 59 0 0 1", *api)
    near, far = spot(level, 100, 180), spot(level, 300, 180)
    assert sum(near) < sum(far) / 2 and near[2] > near[0] + 20 and is_blue(far)
    aslant = shot(build, "--camera", "32 9 32 0 -41 8", *api)
    window, mirror = spot(aslant, 240, 40), spot(aslant, 240, 330)
    assert window[0] > mirror[0] + 60 and is_blue(mirror)


@plain_only
@pytest.mark.slow
def test_the_view_is_in_the_colour_of_the_block_round_the_eye_right_up_to_its_surface_and_side(build, serve, display):
    daemon = serve(write("scene.ini", SEA), "--paused")
    # The eye is 0.04 under the surface, so the surface would cut the near plane.
    just_under = shot(build, "--camera", "32 10 32 0 -42 1")
    assert is_blue(spot(just_under, 240, 340)) and spot(just_under, 240, 340)[0] < 80
    # Likewise, 0.03 outside the world's side, and facing in.
    at_side = shot(build, "--camera", "63 5 32 90 58 1")
    assert is_blue(color_at(at_side))
    daemon.call("paint", block="glass", box=[0, 1, 0, 63, 9, 63])
    assert is_red(color_at(shot(build, "--camera", "32 5 32 0 0 1")))
    assert not is_red(color_at(shot(build, "--camera", "32 5 32 0 0 1", "--cut", "y 0")))


@plain_only
def test_falling_beads_are_one_stream_and_a_lone_one_is_a_small_drop(build, serve, display):
    daemon = serve(write("scene.ini", BLOCKS), "--paused")
    daemon.call("paint", block="black", box=[0, 0, 30, 63, 31, 31])
    view = ("--camera", "32 16 32 0 0 30")
    wall = shot(build, *view)
    for y in range(3, 31, 3):
        daemon.call("paint", block="water", box=[27, y, 32, 29, y, 32])
    daemon.call("paint", block="water", box=[37, 17, 34, 37, 17, 34])
    daemon.call("step", ticks=1)
    change = ImageChops.difference(wall, shot(build, *view)).convert("L")
    assert min(spot(change, 170, y)[0] for y in range(20, 340, 4)) > 90
    left, top, right, bottom = change.crop((260, 0, 480, 360)).point(lambda value: 255 * (value > 30)).getbbox()
    assert 5 < right - left < 13 and bottom - top > 1.5 * (right - left)  # a cell is 19 pixels wide


@plain_only
def test_a_dropped_plugin_s_block_has_its_own_colour_opacity_and_glow(build, serve, display):
    looks = {"plain": ".color = 0xc00090", "sheer": ".color = 0xc00090, .opacity = 0.25",
             "lamp": ".color = 0xc00090, .glow = 1"}
    blocks = ", ".join(f'{{.name = "{name}", {look}}}' for name, look in looks.items())
    scene = BLOCKS + "[shape.wall]\nblock = white\nbox = 0 0 30 63 31 30\n"
    daemon = serve(write("scene.ini", scene), "--paused")
    # From behind the wall, which is out of the sun.
    viewer = open_viewer(build, "--camera", "32 16 30 180 0 50")
    wait_for(lambda: 120 < color_at(screen(display))[0] < 170 and color_at(screen(display))[2] < 200)
    wall = color_at(screen(display))
    compile_plugin("plugins/gems.so", f"static const hex_block blocks[] = {{{blocks}}};\n"
                                      "HEX_PLUGIN(.blocks = HEX_LIST(blocks));")
    write("scene.ini", scene + "[rule.gems]\n")
    daemon.call("reload")
    for name, x in zip(looks, (48, 32, 16)):
        daemon.call("paint", block=name, box=[x - 3, 13, 29, x + 3, 19, 29])
    wait_for(lambda: color_at(screen(display), 410)[1] < 30)
    image = screen(display)
    plain, sheer, lamp = (color_at(image, x) for x in (70, 240, 410))
    assert plain[1] < 25 and plain[0] > plain[2] > 60
    assert abs(sheer[1] - 0.75 * wall[1]) < 8
    assert lamp[0] > 1.8 * plain[0] and lamp[0] > lamp[2]
    beside_lamp, beside_plain = spot(image, 410, 130), spot(image, 70, 130)
    assert beside_lamp[0] - beside_lamp[1] > beside_plain[0] - beside_plain[1] + 10
    close(viewer)


@plain_only
@BOTH_APIS
def test_after_edits_a_window_has_the_shadows_of_a_fresh_picture(build, serve, display, api):
    daemon = serve(write("scene.ini", BLOCKS + "[shape.post]\nblock = white\nbox = 10 0 50 14 30 54\n"), "--paused")
    view = ("--camera", "32 0 32 20 60 70", "--samples", "1", *api)
    before = shot(build, *view)
    viewer = open_viewer(build, *view)
    wait_for(lambda: difference(screen(display), before) < 0.3)
    daemon.call("paint", block="air", box=[10, 16, 50, 14, 30, 54])
    daemon.call("paint", block="white", box=[34, 20, 40, 44, 21, 46])
    after = shot(build, *view)
    assert difference(before, after) > 3
    wait_for(lambda: difference(screen(display), after) < 0.3)
    close(viewer)


@plain_only
def test_distant_hills_drawn_plainly_look_the_same_and_have_no_cracks(build, serve, display):
    hills = "[block.clay]\ncolor = #c04020\n[shape.hills]\nblock = clay\nterrain = 0 0 0 63 20 63\nscale = 12\n"
    serve(write("scene.ini", BLOCKS + hills), "--paused")
    plain, fine = (shot(build, "--camera", "32 8 32 25 50 70", "--samples", n).crop((140, 110, 340, 260)) for n in "14")
    assert difference(plain.reduce(10), fine.reduce(10)) < 4  # the shadows' edges are softer
    assert plain.getextrema()[2][1] < 90


@plain_only
def test_a_bench_prints_the_time_of_a_frame_and_of_its_passes(build, serve, display):
    serve(write("scene.ini", SEA), "--paused")
    done = build.call("--socket", "world.sock", *WINDOW, "--bench", 2, program=build.viewer)
    times = {line.split()[0]: float(line.split()[1]) for line in done.stdout.splitlines()[1:]}
    assert done.returncode == 0 and min(times[name] for name in ("frame", "opaque", "sky", "see-through")) > 0
    assert "clouds" not in times
    assert "--bench" in build.call("--bench", 0, program=build.viewer).stderr


@plain_only
def test_a_light_does_not_go_out_as_the_eye_comes_near_or_passes_it(build, serve, display):
    scene = "[world]\nsize = 24 8 24\n[block.slab]\ncolor = #404040\n[block.lamp]\ncolor = #00ff00\nglow = 1\n"
    daemon = serve(write("scene.ini", scene), "--paused")
    daemon.call("paint", block="slab", box=[0, 0, 0, 23, 0, 23])
    daemon.call("paint", block="lamp", box=[9, 1, 9, 11, 3, 11])
    greens = []
    for camera in ("90 90 45", "0 90 14", "0 90 6", "270 45 2"):
        red, green, _ = shot(build, "--camera", f"13 0 10 {camera}").getpixel((240, 180))
        greens.append(green - red)
    assert min(greens) > 0.4 * greens[0] > 4, greens
