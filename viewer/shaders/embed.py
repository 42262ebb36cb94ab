"""Prints shader files as a C table. Usage: embed.py SHADER..."""

import re
import sys
from pathlib import Path


def text_of(shader: Path) -> bytes:
    """With the files that it includes, which GLSL itself cannot do."""
    return re.sub(rb'(?m)^#include "(.*)"', lambda line: text_of(shader.parent / line[1].decode()), shader.read_bytes())


def main(shaders: list[Path]) -> None:
    print('#include "shaders/program.h"')
    for index, shader in enumerate(shaders):
        print(f"static const unsigned char text_{index}[] = {{{', '.join(map(str, text_of(shader)))}, 0}};")
    entries = "".join(f'{{"{shader.name}", text_{index}}}, ' for index, shader in enumerate(shaders))
    print(f"const hex_shader_file hex_shader_files[] = {{{entries}{{0}}}};")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
