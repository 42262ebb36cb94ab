"""A config's encoding, and which spellings are one name."""

from pathlib import Path
from unicodedata import normalize

import pytest
from harness import write
from lively_scene import KEPT, replay

WORLD = "[world]\nsize = 32 2 8\n"

# Full case folding or full normalisation would make one name of each pair.
DISTINCT = [("straße", "STRASSE"), ("ﬁn", "fin"), ("Ａ1", "a1"), ("x²", "x2"), ("ｶ", "カ"), ("\uf900", "\u8c48"),
            *((name, normalize("NFD", name)) for name in ("が", "한", "mạ", "ǎ", "ѓ", "ΐ"))]
SAME = [("Öl", "öL"), ("ΟΔΌΣ", "οδός"), ("ЁЖ", "ёж"), ("groß", "GROẞ"), ("ılık", "ILIK"),
        *((name, normalize("NFD", name.upper())) for name in ("été", "žluť", "țară", "ơn", "ϊά", "йўї"))]


def scene(definitions, uses):
    shapes = (f"[shape.s{x}]\nblock = {name}\nbox = {x} 0 0 {x} 1 7\n" for x, name in enumerate(uses))
    return write("names.ini", WORLD + "".join(f"[block.{name}]\n" for name in definitions) + "".join(shapes))


def test_names_that_earlier_releases_kept_apart_stay_apart(build):
    names = [name for pair in DISTINCT for name in pair]
    report = build.run(scene(names, names), 0, *KEPT)
    assert set(report["counts"]) == {"air", *(name.replace("STRASSE", "strasse") for name in names)}
    assert report["hash"] == replay(build)["hash"] == "c1ab402874b3d640"  # as earlier releases gave


@pytest.mark.parametrize("spelling", [0, 1])
def test_case_and_the_encoding_of_european_accents_change_neither_a_block_nor_the_hash(build, spelling):
    report = build.run(scene([pair[0] for pair in SAME], [pair[spelling] for pair in SAME]), 0)
    assert len(report["counts"]) == len(SAME) + 1
    assert report["hash"] == "e4eb31bc8de4fdc0"  # as earlier releases gave


@pytest.mark.parametrize("encoding, line", [("cp1252", 3), ("mac-roman", 3), ("utf-16", 1), ("utf-16-le", 1),
                                            ("utf-16-be", 1), ("utf-32", 1), ("utf-32-be", 1)])
def test_another_encoding_is_refused_with_its_file_its_line_and_the_remedy(build, encoding, line):
    Path("other.ini").write_bytes(f"{WORLD}[block.wäll]\n".encode(encoding))
    message = f"other.ini:{line}: this is not UTF-8 text; save the file as UTF-8"
    assert message in build.refusal("run", "other.ini")
    assert message in build.refusal("run", write("top.ini", "include = other.ini\n"))


@pytest.mark.parametrize("damage", [b"\0", b"\xc3", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"],
                         ids=["nul", "cut-short", "overlong", "surrogate", "too-large"])
def test_bytes_that_are_not_text_are_refused_even_in_a_comment(build, damage):
    for ending in b"", b"\n[block.a]\n":
        Path("bad.ini").write_bytes(WORLD.encode() + b"; " + damage + ending)
        assert "bad.ini:3: this is not UTF-8 text" in build.refusal("run", "bad.ini")
