"""Prints a program's man page, made from its --help and that of its commands, so that the two cannot differ.

Usage: from_help.py PROGRAM VERSION FRAME. The frame is roff with @VERSION@ and @HELP@ in it.
"""

import re
import subprocess
import sys
from pathlib import Path

ENTRY = re.compile(r"  (\S+(?: \S+)*)(?:  +(.*))?")


def help_of(*command: str) -> list[str]:
    return subprocess.run([*command, "--help"], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def roff(text: str) -> str:
    escaped = text.strip().replace("\\", r"\e").replace("-", r"\-").replace('"', r"\(dq").replace("'", r"\(aq")
    return r"\&" + re.sub(r"`([^`]*)`", r"\\fB\1\\fR", escaped)


def body(lines: list[str]) -> list[str]:
    """An indented line is an entry of a table, or goes on with one. The rest is prose."""
    page = []
    in_prose = False
    for line in lines:
        if line.startswith("Usage: "):
            page += [".PP", rf"\fB{roff(line[len('Usage: '):])}\fR"]
        elif entry := ENTRY.fullmatch(line):
            page += [".TP", rf"\fB{roff(entry[1])}\fR", roff(entry[2] or "")]
        elif line:
            page += [roff(line)] if in_prose or line.startswith(" ") else [".PP", roff(line)]
        in_prose = bool(line) and not line.startswith((" ", "Usage: "))
    return page


def main(program: str, version: str, frame: str) -> None:
    usage, *rest = help_of(program)
    page = [".SH SYNOPSIS", *body([usage])[1:], ".SH DESCRIPTION", *body(rest)[1:]]
    commands = [entry[1] for line in rest if (entry := ENTRY.fullmatch(line)) and not entry[1].startswith("-")]
    if commands:
        page.append(".SH COMMANDS")
    for command in commands:
        page += [f".SS {command}", *body(help_of(program, command))[1:]]
    print(Path(frame).read_text().replace("@VERSION@", version).replace("@HELP@", "\n".join(page)), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
