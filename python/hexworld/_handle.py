"""Keeps calls off a C object that is closed, is in use, or belongs to the parent of a fork."""

import os
import threading
import weakref
from collections.abc import Callable

from ._library import Error, last_error

# A child of a fork has none of its parent's threads, so it may neither use nor close what it has inherited.
forks = 0


def count_fork() -> None:
    global forks
    forks += 1


os.register_at_fork(after_in_child=count_fork)


def free(close: Callable[[int], None], pointer: int, born: int) -> None:
    if born == forks:
        close(pointer)


class Handle:
    """Owns a world or a batch. `with handle as pointer` holds it for some calls."""

    def __init__(self, pointer: int | None, close: Callable[[int], None]) -> None:
        if not pointer:
            raise last_error()
        self.pointer = pointer
        self.born = forks
        self.is_open = True
        self.lock = threading.Lock()
        self.free = weakref.finalize(self, free, close, pointer, forks)
        self.free.atexit = False  # a daemon thread may still be in a call

    def __enter__(self) -> int:
        if self.born != forks:
            raise Error("this world was opened before a fork: open or unpickle one in the child")
        if not self.lock.acquire(False):
            raise Error("this world is in another call: it is for one thread at a time")
        if not self.is_open:
            self.lock.release()
            raise Error("this world is closed")
        return self.pointer

    def __exit__(self, *exception: object) -> None:
        self.lock.release()

    def close(self) -> None:
        if self.is_open and self.born == forks:
            with self:
                self.is_open = False
                self.free()
