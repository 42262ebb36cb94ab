"""Checks Python's values, and turns them into C's. ctypes alone would wrap a number round, or cut a text short."""

import ctypes
import difflib
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._library import REPORT, Options, Point

Array: TypeAlias = NDArray[Any]
Config: TypeAlias = str | os.PathLike[str]
Overrides: TypeAlias = Mapping[str, object]

MOST_INT = 2**31 - 1


def whole(value: SupportsIndex, what: str, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be a whole number, not {value!r}") from None
    if not low <= number <= high:
        raise ValueError(f"{what} must be from {low} to {high}, not {number}")
    return number


def as_seed(value: SupportsIndex) -> int:
    return whole(value, "a seed", 0, 2**64 - 1)


def as_point(value: Sequence[int], what: str) -> Point:
    if len(value) != 3:
        raise ValueError(f"{what} must be (x, y, z), not {value!r}")
    return Point(*(whole(part, f"each part of {what}", 0, MOST_INT) for part in value))


def no_such(what: str, name: object, names: Sequence[str]) -> ValueError:
    near = difflib.get_close_matches(str(name), names, 1)
    hint = f'did you mean "{near[0]}"?' if near else f"there are: {', '.join(names) or 'none'}"
    return ValueError(f'there is no {what} "{name}"; {hint}')


def choose(value: str | SupportsIndex, what: str, names: Sequence[str]) -> int:
    """The place in `names` of a name, in any letter case as in a config, or of a number."""
    if names and not isinstance(value, str):
        return whole(value, f"the {what}", 0, len(names) - 1)
    for index, name in enumerate(names):
        if name.lower() == str(value).lower():
            return index
    raise no_such(what, value, names)


def as_text(text: Config) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a null character")
    return encoded


def spell(key: str, value: object) -> str:
    """A value as a config would have it."""
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, (float, np.floating)):
        return np.format_float_positional(value, trim="-")
    if isinstance(value, (str, int, np.integer)):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.path.abspath(os.fsdecode(value))
    if isinstance(value, (tuple, list, np.ndarray)):
        return " ".join(spell(key, part) for part in value)
    raise TypeError(f"{key} must be a text, a number, a path or a sequence of those, not {value!r}")


def spell_all(keys: Overrides | None) -> dict[str, str]:
    if keys is None:
        return {}
    if not isinstance(keys, Mapping):
        raise TypeError(f'overrides must be a mapping, such as {{"world.seed": 7}}, not {keys!r}')
    return {key: spell(key, value) for key, value in keys.items()}


def as_pairs(keys: Mapping[str, str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * (len(keys) + 1))(*(as_text(f"{key}={value}") for key, value in keys.items()))


def anchored(config: Config) -> str:
    """A name for the config that a change of the working folder leaves good."""
    if not isinstance(config, (str, bytes, os.PathLike)):
        raise TypeError(f'a config must be a path, or a name such as "tasks/fire", not {config!r}')
    name = os.fsdecode(config)
    found = [path for path in (name, f"{name}.ini") if os.path.isfile(path)]
    return os.path.abspath(found[0]) if found else name


def as_options(config: str, overrides: Mapping[str, str]) -> Options:
    return Options(ctypes.sizeof(Options), as_text(config), as_pairs(overrides), REPORT)
