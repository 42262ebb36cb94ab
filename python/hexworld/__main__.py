"""`python -m hexworld` is the `hexworld` program that came with the library."""

import os
import sys

from ._library import find_program

if __name__ == "__main__":
    program = find_program()
    os.execv(program, [str(program), *sys.argv[1:]])
