"""Finds libhexworld, and declares what <hexworld/embed.h> and <hexworld/agents.h> do."""

import ctypes
import functools
import logging
import os
import sysconfig
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any


class Error(Exception):
    """The engine refused a call, or a rule faulted. The text says where and why."""

    __module__ = "hexworld"


Report = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)
Texts = POINTER(c_char_p)


class Options(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("config", c_char_p), ("overrides", Texts), ("report", Report),
                ("context", c_void_p)]


class Point(ctypes.Structure):
    _fields_ = [("x", c_int32), ("y", c_int32), ("z", c_int32)]


class Sense(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_int32), ("rank", c_int32), ("shape", c_int32 * 4), ("bytes", c_size_t),
                ("low", c_double), ("high", c_double), ("fields", Texts)]


class Results(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("senses", POINTER(c_void_p)), ("rewards", c_void_p), ("outcomes", c_void_p)]


# Each function's result, and then its arguments.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "open": (c_void_p, POINTER(Options)),
    "close": (None, c_void_p),
    "error": (c_char_p,),
    "step": (c_bool, c_void_p, c_uint64),
    "paint": (c_int64, c_void_p, Texts),
    "reload": (c_bool, c_void_p),
    "tick": (c_uint64, c_void_p),
    "hash": (c_uint64, c_void_p),
    "at_rest": (c_bool, c_void_p),
    "size": (Point, c_void_p),
    "block_id": (c_int, c_void_p, c_char_p),
    "block_name": (c_char_p, c_void_p, c_int),
    "impurity_name": (c_char_p, c_void_p, c_int),
    "block_count": (c_int64, c_void_p, c_int),
    "reset": (c_bool, c_void_p, c_uint64),
    "rebuild": (c_bool, c_void_p, c_uint64, Texts),
    "seed": (c_uint64, c_void_p),
    "next_seed": (c_uint64, c_uint64),
    "read": (c_bool, c_void_p, Point, Point, c_void_p),
    "read_forces": (c_bool, c_void_p, Point, Point, c_void_p),
    "write": (c_bool, c_void_p, Point, Point, c_void_p),
    "snapshot": (c_void_p, c_void_p, POINTER(c_size_t)),
    "restore": (c_bool, c_void_p, c_char_p, c_size_t),
    "counter_name": (c_char_p, c_void_p, c_int),
    "counter": (c_int64, c_void_p, c_int),
    "action_name": (c_char_p, c_int),
    "agent_count": (c_int, c_void_p),
    "agent_name": (c_char_p, c_void_p, c_int),
    "act": (c_bool, c_void_p, c_int, c_int),
    "sense_count": (c_int, c_void_p),
    "sense_at": (POINTER(Sense), c_void_p, c_int),
    "observe": (c_bool, c_void_p, c_int, POINTER(c_void_p)),
    "look": (c_bool, c_void_p, c_int, c_int, c_int, c_void_p),
    "task_action_count": (c_int, c_void_p),
    "task_action": (c_int, c_void_p, c_int),
    "task_step": (c_bool, c_void_p, c_void_p, c_void_p, c_void_p),
    "batch_open": (c_void_p, POINTER(Options), c_int, c_int),
    "batch_close": (None, c_void_p),
    "batch_world": (c_void_p, c_void_p, c_int),
    "batch_reset": (c_bool, c_void_p, c_void_p, c_void_p, POINTER(Results)),
    "batch_step": (c_bool, c_void_p, c_void_p, POINTER(Results)),
    "batch_reload": (c_bool, c_void_p),
}

LEVELS = {1: logging.WARNING, 2: logging.ERROR}


def log(context: int | None, kind: int, line: bytes) -> None:
    logging.getLogger("hexworld").log(LEVELS.get(kind, logging.INFO), "%s", line.decode(errors="replace"))


REPORT = Report(log)


# The folder in which meson-python puts the engine. It is beside the package, but on a system that keeps compiled
# packages apart from pure ones, as in lib64, it is with the compiled.
ENGINE_FOLDER = ".hexworld.mesonpy.libs"


def find_library() -> Path:
    """The one that was installed with the package, or else that of the checkout that the package lies in."""
    package = Path(__file__).resolve().parent
    compiled = Path(sysconfig.get_path("platlib"))
    for folder in package.parent / ENGINE_FOLDER, package.parent.parent / "build/core", compiled / ENGINE_FOLDER:
        if (path := folder / "libhexworld.so.1").exists():
            return path
    raise Error(f"{package} has no libhexworld: install the package with pip, or run ./dev build in its checkout")


def find_program() -> Path:
    folder = find_library().parent
    return folder / "hexworld" if folder.name == "core" else folder / "bin/hexworld"


@functools.cache
def function(name: str) -> Any:
    """The library is loaded at the first call, so that an import alone needs none."""
    path = find_library()
    try:
        found = ctypes.CDLL(os.fspath(path))[f"hexworld_{name}"]
    except OSError as error:
        raise Error(f"cannot load {path}: {error}; install the library that it names") from None
    except AttributeError:
        raise Error(f"{path} is older than this package, and has no hexworld_{name}: build it again") from None
    found.restype, *found.argtypes = FUNCTIONS[name]
    return found


def last_error() -> Error:
    return Error(function("error")().decode(errors="replace"))
