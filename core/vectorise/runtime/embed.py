"""Prints the files that begin every kernel's source as one C string. Usage: embed.py FILE..."""

import sys
from pathlib import Path

if __name__ == "__main__":
    text = b"".join(Path(name).read_bytes() for name in sys.argv[1:])
    print(f"const unsigned char hex_kernel_runtime[] = {{{', '.join(map(str, text))}, 0}};")
