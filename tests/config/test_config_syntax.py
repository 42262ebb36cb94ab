"""Configs as people type and save them, and each trap of the INI library."""

from pathlib import Path

from harness import compile_plugin, write

CLEAN = """\
[world]
size = 20 12 20
seed = 3
[block.wäll]
color = #3366ff
[impurity.ink]
[rule.water]
enabled = false
[rule.flow]
[shape.pool]
block = water
box = 0 4 0 9 9 9
density = 0.5
impurity = ink 9
[shape.pillar]
block = wäll
prism = 5 0 5 1 6
"""

FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "no-last-newline": CLEAN.rstrip().encode(),
    "indented": CLEAN.replace("\n", "\n \t ").encode(),
    "capitals": CLEAN.replace("water", "Water").replace("size", "SIZE").replace("[rule", "[Rule").encode(),
    "comments": CLEAN.replace("\n", " # note\n; more\n").replace("= 3 ", "= 3;x ").encode(),
    "long-lines": (f"; {'x' * 300} = 1\n" + CLEAN.replace("20 12", f"20{' ' * 300}12")).encode(),
    "spaced-titles": CLEAN.replace("[", "[ ").replace("]", " ]").encode(),
    "quotes": CLEAN.replace("= water", '= "water" ; it').replace("#3366ff", "'#36f'").encode(),
    "commas": CLEAN.replace("20 12 20", "20, 12,20").encode(),
    "colons": CLEAN.replace(" =", ":").encode(),
    "other-words": CLEAN.replace("false", "Off").replace("0.5", "50%").replace("color", "colour").encode(),
    "no-break-spaces": CLEAN.replace(" ", "\u00a0").replace("ink\u00a09", "ink 9").encode(),
    "all-capitals": CLEAN.upper().replace("K.WÄLL", "K.wäll").encode(),
    "split-accent": CLEAN.replace("= wäll", "= wa\u0308ll").encode(),
    "slashes": CLEAN.replace("\n", " // note\n").encode(),
    "curly-quotes": CLEAN.replace("= water", "= “water”").replace("= 0.5", "= ‘0.5’").encode(),
    "git-titles": CLEAN.replace("rule.water", 'rule "water"').encode(),
    "brackets": CLEAN.replace("0 4 0 9 9 9", "(0, 4, 0), (9, 9, 9)").replace("ink 9", "ink, 9").encode(),
    "times": CLEAN.replace("20 12 20", "20x12 × 20").encode(),
    "decimal-comma": CLEAN.replace("0.5", "0,5").encode(),
    "exponent": CLEAN.replace("0.5", "5e-1").replace("= 3", "= +3.0").encode(),
    "lined-up": CLEAN.replace(" =", " " * 300 + "=").encode(),
    "corners-swapped": CLEAN.replace("0 4 0 9 9 9", "9 4 9 0 9 0").encode(),
}


def test_a_file_works_however_it_was_typed_or_saved(build):
    expected = build.run(write("clean.ini", CLEAN), 3)
    assert expected["commits"] > 0 and expected["counts"]["wäll"] == 42
    for name, data in FORMS.items():
        Path(f"{name}.ini").write_bytes(data)
        assert build.run(f"{name}.ini", 3)["hash"] == expected["hash"], name


WORLD = "[world]\nsize = 4 4 4\n"
DROP = "[shape.drop]\nblock = water\nbox = 1 3 1 1 3 1\n"


def falls(build, rule):
    return build.where("water", write("drop.ini", WORLD + DROP + rule), 1) != {(1, 3, 1)}


def test_an_empty_section_loads_its_rule_even_on_the_last_line(build):
    assert falls(build, "[rule.water]")


def test_each_word_for_true_and_false_has_its_meaning(build):
    for yes, no in [("true", "FALSE"), ("Yes", "no"), ("ON", "off"), ("1", "0")]:
        assert falls(build, f"[rule.water]\nenabled = {yes}") and not falls(build, f"[rule.water]\nenabled = {no}")


def test_an_indented_line_is_not_more_of_the_value_before(build):
    assert not falls(build, "  [rule.water]\n  friction = 0\n    enabled = no")


def test_the_tail_of_a_long_comment_is_no_key_at_any_length(build):
    comments = "".join(f";{'x' * length} see a://b?enabled=no\n" for length in [*range(170, 230), 100_000])
    assert falls(build, "[rule.water]\n" + comments)


def test_long_titles_that_differ_only_at_the_end_stay_apart(build):
    first, second = "a" * 39 + "1", "a" * 39 + "2"
    text = "".join(f"[{' ' * 20}block.{name}]\n[shape.{name}]\nblock = {name}\nbox = 0 {y} 0 {y} {y} 0\n"
                   for y, name in enumerate([first, second]))
    assert build.run(write("titles.ini", WORLD + text), 0)["counts"] == {"air": 61, first: 1, second: 2}


def test_a_colour_keeps_its_hash_sign_and_loses_its_comment(serve):
    forms = ["#3366ff", "#3366FF # blue", "#36f;blue", '"#3366ff" ; blue', "0x3366ff", "rgb(51, 102, 255)"]
    text = "".join(f"[block.b{n}]\ncolor = {form}\n" for n, form in enumerate(forms))
    blocks = serve(write("colours.ini", WORLD + text), "--paused").call("blocks")
    colors = {block["name"]: block["color"] for block in blocks}
    assert [colors[f"b{n}"] for n in range(len(forms))] == ["#3366ff"] * len(forms)


def test_a_long_path_keeps_its_letters_and_in_quotes_its_comment_signs(build):
    folder = "/".join(["règles #1; 規則 " + "x" * 80] * 3)
    compile_plugin(f"{folder}/мох.so", """
        static void wither(hex_site *site) { hex_become(site, HEX_HERE, HEX_AIR); }
        HEX_PLUGIN(.block = "water", .execute = wither);""")
    text = f'{WORLD}{DROP}[plugins]\npath = "{folder}" # mine\n[block.water]\n[rule.мох]\n'
    Path("scène.ini").write_bytes(text.encode())
    assert build.run("scène.ini", 1)["counts"]["water"] == 0


def test_an_error_has_its_line_whatever_the_line_ends(build):
    lines = ["; " + "x" * 500, "", "[world]", "size = 4 4 4", "", "sede = 1", ""]
    for end, encoding in [("\r", "utf-8"), ("\r\n", "utf-8"), ("\r\r\n", "utf-8-sig"), ("\n", "utf-8")]:
        Path("bad.ini").write_bytes(end.join(lines).encode(encoding))
        assert 'bad.ini:6: [world] has no key "sede"; did you mean "seed"?' in build.refusal("run", "bad.ini")
