"""A config's mistakes and limits, overrides, and shapes."""

from pathlib import Path

import pytest
from harness import compile_plugin, write

MISTAKES = [
    ("[rule.water]\nfrcition = 1", 'bad.ini:4: [rule.water] has no parameter "frcition"; did you mean "friction"?'),
    ("[rule.water]\nsight = 9", "bad.ini:4: [rule.water] sight: 9 is out of range; use 0 to 4 (sight: How far off"),
    ("[rule.water]\nfriction = 1,000", 'bad.ini:4: [rule.water] friction: "1,000" is not a number such as 0.25'),
    ("[rule.water]\nenabled = maybe", 'bad.ini:4: [rule.water] enabled: "maybe" is neither true nor false'),
    ("[rule.watr]", 'did you mean "water"?'),
    ("[rule.x]\nfile = no/x.so", "bad.ini:4: [rule.x]: there is no file no/x.so"),
    ("size = 1 1 1", 'bad.ini:3: [world] has "size" twice; the first is at bad.ini:2'),
    ("seed = -1", "bad.ini:3: [world] seed:"),
    ("[wrold]", 'bad.ini:3: "wrold" is no kind of section; did you mean "world"?'),
    ("[rule]", "bad.ini:3: [rule] needs a name"),
    ("[rule.water", "bad.ini:3: the section's title lacks its ]"),
    ("just words", "bad.ini:3: this line is not KEY = VALUE"),
    ("[block.=cmd()]", 'bad.ini:3: "=cmd()" is not a name'),
    (f"[block.{'a' * 60}]", "is longer than 40 bytes"),
    ("[block.outside]", 'bad.ini:3: "outside" names what lies beyond the world'),
    ("[block.a]\nphase = wet", 'bad.ini:4: [block.a] phase: "wet" is not one of solid, liquid or gas'),
    ("[block.a]\ncolor = red", "is not a colour such as #3366ff"),
    ("[block.a]\nconductivity = 2", "bad.ini:4: [block.a] conductivity: 2 is out of range; use 0 to 1"),
    ("[block.a]\ncooling = -0.5", "bad.ini:4: [block.a] cooling: -0.5 is out of range; use 0 to 1"),
    ("[block.a]\nfluidity = runny", 'bad.ini:4: [block.a] fluidity: "runny" is not a number'),
    ("[block.a]\nholds_heat = 64", "bad.ini:4: [block.a] holds_heat: 64 is out of range; use 0 to 63"),
    ("[block.a]\nholds_heat = true", 'bad.ini:4: [block.a] holds_heat: "true" is not a whole number'),
    ("[block.a]\nwhen_hot = 50", 'bad.ini:4: [block.a] when_hot: give a heat and a block, such as "50 steam"'),
    ("[block.a]\nwhen_hot = 64 air", "bad.ini:4: [block.a] when_hot: 64 is out of range; use 0 to 63"),
    ("[block.a]\nwhen_cold = air 5", 'bad.ini:4: [block.a] when_cold: "air" is not a whole number'),
    ("[block.a]\nwhen_cold = 5 dry ice", "bad.ini:4: [block.a] when_cold: give a heat and a block"),
    ("[impurity.a]\nspread = 1.5", "bad.ini:4: [impurity.a] spread: 1.5 is out of range; use 0 to 1"),
    ("[impurity.a]\nfade = -1", "bad.ini:4: [impurity.a] fade: -1 is out of range; use 0 to 1"),
    ("[focus]\nenabled = near", 'bad.ini:4: [focus] enabled: "near" is neither true nor false'),
    ("[focus]\nradius = -1", "bad.ini:4: [focus] radius: -1 is out of range"),
    ("[focus]\nring = 0", "bad.ini:4: [focus] ring: 0 is out of range"),
    ("[focus]\nslowdown = 1.5", 'bad.ini:4: [focus] slowdown: "1.5" is not a whole number'),
    ("[focus]\nslowest = 0", "bad.ini:4: [focus] slowest: 0 is out of range"),
    ("[focus]\nobserver = 1 2", "bad.ini:4: [focus] observer: needs 3 numbers"),
    ("[focus]\nraduis = 1", 'bad.ini:4: [focus] has no key "raduis"; did you mean "radius"?'),
    ("[plugins]\ntime_limit = 0", "bad.ini:4: [plugins] time_limit: 0 is out of range; use 0.05 to 3600"),
    ("[plugins]\ntimelimit = 1", 'bad.ini:4: [plugins] has no key "timelimit"; did you mean "time_limit"?'),
    ("[engine]\nseed = 1", 'bad.ini:4: [engine] has no key "seed"; it belongs in [world]'),
    ("[engine]\ncores = 1", 'bad.ini:4: [engine] has no key "cores"; it has threads, simd, sleep, row_kernels'),
    ("[block.a]\nwhen_hot = 10 air\nwhen_cold = 30 air", "turns when cold at 30, which must be below the 10"),
    ("[block.a]\ncolor = #fff\nColour = #000", 'bad.ini:5: [block.a] has "color" twice; the first is at bad.ini:4'),
    ("[block.a]\ndensity = 2.000", 'bad.ini:4: [block.a] density: "2.000" is not a whole number'),
    ("[block.a]\nglow = 1e-9", "bad.ini:4: [block.a] glow: 1e-9 is too near 0"),
    ("[block.a]\nglow = 1e99999999999", "bad.ini:4: [block.a] glow: 1e99999999999 is out of range"),
    ("[block.a]\nstate = 99999999999999999999", "bad.ini:4: [block.a] state: 99999999999999999999 is out of range"),
    ("[engine]\nthreads = 0", "bad.ini:4: [engine] threads: 0 is out of range"),
    ("[shape.a]\nblock = lava\nbox = 0 0 0 1 1 1", 'bad.ini:4: [shape.a] block: no block is named "lava"; add'),
    ("[shape.a]\nblock = air\nbox = 0 0 0 1 1", "bad.ini:5: [shape.a] box: needs 6 numbers"),
    ("[shape.a]\nblock = air",
     "bad.ini:3: [shape.a] needs one of box, prism, sphere, line, flood, stamp, terrain, heightmap and vox"),
    ("[shape.a]\nblock = air\nbxo = 0", 'bad.ini:5: [shape.a] has no key "bxo"; did you mean "box"?'),
    ("[shape.a]\nblock = air\nbox = 0 0 0 1 1 1\nsphere = 0 0 0 1", "the shape is already a box"),
    ("[shape.a]\nblock = air\nsphere = 0 0 0 1\nimpurity = ink 3", 'no impurity is named "ink"'),
    ("".join(f"[impurity.i{n}]\n" for n in range(16)), 'bad.ini:18: no room for "i15"'),
]


def test_a_mistake_is_refused_with_its_line_and_cause(build):
    for text, message in MISTAKES:
        assert message in build.refusal("run", write("bad.ini", f"[world]\nsize = 4 4 4\n{text}\n"))


def test_a_file_that_is_no_config_is_refused(build):
    Path("binary.ini").write_bytes(b"\x7fELF\x02\x01\x00\x00" * 9)
    assert "binary.ini:1: this is not UTF-8 text" in build.refusal("run", "binary.ini")
    assert "gone.ini: No such file" in build.refusal("run", "gone.ini")
    assert ".: is a folder" in build.refusal("run", ".")
    assert "empty.ini: has no [world] section" in build.refusal("run", write("empty.ini", ""))
    assert "limit of 4 MiB" in build.refusal("run", write("huge.ini", "; padding\n" * 500_000))
    assert "bare.ini:1: \"size\" comes before any section" in build.refusal("run", write("bare.ini", "size = 1 1 1"))


@pytest.mark.parametrize("size", ["0 4 4", "16385 1 1", "16384 16384 16384"])
def test_a_world_past_the_limits_is_refused(build, size):
    assert "is past the limits" in build.refusal("run", write("big.ini", f"[world]\nsize = {size}"))


def warnings_of(build, text):
    done = build.call("run", write("heat.ini", f"[world]\nsize = 4 4 4\n{text}\n"), "--ticks", 0)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_changes_by_heat_that_contradict_each_other_get_one_warning(build):
    pair = "[rule.water]\n[rule.ice]\n[block.water]\nwhen_cold = {} ice"
    assert warnings_of(build, pair.format(11)) == ""
    warning = warnings_of(build, pair.format(15))
    assert "heat.ini:6: at heat 12 cells would flip for ever" in warning and warning.count("\n") == 1
    assert "water has when_cold = 15 ice" in warning and "ice has when_hot = 12 water" in warning
    assert warnings_of(build, pair.format(15) + "\n[rule.ice]\nenabled = no") == ""

    ring = "[block.a]\nwhen_hot = 30 b\n[block.b]\nwhen_hot = 40 c\n[block.c]\nwhen_cold = {} a"
    assert "at heat 40 cells would flip" in warnings_of(build, ring.format(40))
    assert warnings_of(build, ring.format(39)) == ""
    held = "[block.a]\nholds_heat = 60\nwhen_hot = 50 b\n[block.b]\nholds_heat = 0\nwhen_cold = 10 a"
    assert "would flip for ever" in warnings_of(build, held)


def test_a_latent_heat_on_the_melt_gets_a_warning(build):
    tin = "[block.tin]\nwhen_hot = {}\nlatent_heat = 9\n[block.melt]\nwhen_cold = 36 tin\n"
    assert warnings_of(build, tin.format("40 melt")) == warnings_of(build, tin.format("none")) == ""
    assert "heat.ini:8: [block.melt] latent_heat does nothing without when_hot" in warnings_of(
        build, tin.format("40 melt") + "latent_heat = 9")


def test_the_time_limit_holds_for_a_plugin_that_is_slow_to_load(build):
    compile_plugin("slow.so", """#include <unistd.h>
        __attribute__((constructor)) static void dawdle(void) { usleep(400000); }
        static const hex_block blocks[] = {{.name = "slow"}};
        HEX_PLUGIN(.blocks = HEX_LIST(blocks));""")
    config = write("slow.ini", "[world]\nsize = 4 4 4\n[plugins]\npath = .\ntime_limit = 60\n[rule.slow]")
    assert "slow" in build.run(config, 0)["counts"]
    assert "0.05 s" in build.refusal("run", config, "--set", "plugins.time_limit=0.05")


def test_too_many_lumps_are_refused(build):
    config = write("lumps.ini", "[world]\nsize = 64 64 64\n[shape.a]\nblock = air\nbox = 0 0 0 63 63 63\nlump = 8")
    assert "lumps.ini:6: [shape.a] lump: there would be more than 100000" in build.refusal("run", config)


def test_set_overrides_keys_and_adds_sections(build):
    config = write("pool.ini", "[world]\nsize = 20 12 20\n[rule.water]\n[shape.pool]\nblock = water\n"
                   "box = 0 4 0 9 9 9\ndensity = 0.5\n")
    options = ["--set", "shape.pool.density=1", "--set=shape.cut.block=air", "--set", "shape.cut.box=0 9 0 9 9 9"]
    assert build.run(config, 0, *options)["counts"]["water"] == 500
    assert build.run(config, 0, *options, "--set", "shape.pool.sphere=5 5 5 0")["counts"]["water"] == 1
    message = build.refusal("run", config, "--set", "world.sede=1")
    assert '--set world.sede=1: [world] has no key "sede"; did you mean "seed"?' in message


def test_the_hash_depends_on_names_and_not_on_ids(build):
    shapes = "[shape.a]\nblock = a\nbox = 0 0 0 1 1 1\nimpurity = x 3\n[shape.b]\nblock = b\nbox = 2 2 2 3 3 3\n"
    many = "".join(f"[block.filler{n}]\n" for n in range(300))
    first = write("first.ini", f"[world]\nsize = 4 4 4\n[block.a]\n[block.b]\n[impurity.x]\n{shapes}")
    second = f"[world]\nsize = 4 4 4\n[block.b]\n{many}[block.a]\n[impurity.y]\n[impurity.x]\n{shapes}"
    assert build.run(first, 0)["hash"] == build.run(write("second.ini", second), 0)["hash"]
    assert build.run(first, 0)["hash"] != build.run(first, 0, "--set", "shape.b.block=a")["hash"]


def painted(build, keys, *options):
    return build.where("a", write("shape.ini", f"[world]\nsize = 48 32 48\n[block.a]\n[shape.a]\nblock = a\n{keys}"),
                       0, *options)


def test_shapes_have_their_geometry_and_are_cut_at_the_edge(build):
    assert len(painted(build, "box = -5 -5 -5 2 3 999")) == 3 * 4 * 48
    assert painted(build, "box = 90 0 0 99 9 9") == set()
    for z in (15, 16):
        assert len(painted(build, f"prism = 31 10 {z} 5 9")) == 91 * 9
        ball = {
            (x, y, row) for x in range(48) for y in range(32) for row in range(48)
            if (x - 31 + (row % 2 - z % 2) / 2) ** 2 + (y - 15) ** 2 + 0.75 * (row - z) ** 2 < 9.5**2
        }
        assert painted(build, f"sphere = 31 15 {z} 9") == ball
    assert 0.29 < len(painted(build, "box = 0 0 0 47 31 47\ndensity = 0.3")) / (48 * 32 * 48) < 0.31


def test_terrain_is_solid_ground_in_its_box_and_follows_the_seed(build):
    keys = "terrain = 4 2 4 43 25 43\nscale = 12\n"
    ground, turf = painted(build, keys), painted(build, keys + "top = 1")
    assert len(turf) == 40 * 40 and len({y for _, y, _ in turf}) > 8 and max(y for _, y, _ in turf) <= 25
    assert ground == {(x, y, z) for x, top, z in turf for y in range(2, top + 1)}
    assert ground != painted(build, keys, "--set", "world.seed=1")
    heights = {(x, z): y for x, y, z in painted(build, keys + "top = 1\nisland = yes")}
    assert heights[4, 4] == heights[43, 43] == 2 and heights[24, 24] > 10


def test_a_shape_can_be_limited_to_a_block_or_to_what_is_on_one(build):
    base = "box = 0 0 0 0 0 0\n[block.b]\n[shape.b]\nblock = b\nbox = 9 14 9 9 15 9\n[shape.c]\nblock = a\n"
    everywhere = "box = 0 0 0 47 31 47\n"
    assert painted(build, base + everywhere + "replace = b") == {(0, 0, 0), (9, 14, 9), (9, 15, 9)}
    assert painted(build, base + everywhere + "on = b") == {(0, 0, 0), (9, 15, 9), (9, 16, 9)}
    crown = painted(build, base + everywhere + "on = b\nreplace = air\nlump = 1")
    assert crown == painted(build, "sphere = 9 16 9 1") - {(9, 15, 9)} | {(0, 0, 0)}
