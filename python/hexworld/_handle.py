"""Keeps calls off a C object that is closed, or in use."""

import threading
import weakref
from collections.abc import Callable

from ._library import Error, last_error


class Handle:
    """Owns a world or a batch. `with handle as pointer` holds it for some calls."""

    def __init__(self, pointer: int | None, close: Callable[[int], None]) -> None:
        if not pointer:
            raise last_error()
        self.pointer = pointer
        self.is_open = True
        self.lock = threading.Lock()
        self.free = weakref.finalize(self, close, pointer)
        self.free.atexit = False  # a daemon thread may still be in a call

    def __enter__(self) -> int:
        if not self.lock.acquire(False):
            raise Error("this world is in another call: it is for one thread at a time")
        if not self.is_open:
            self.lock.release()
            raise Error("this world is closed")
        return self.pointer

    def __exit__(self, *exception: object) -> None:
        self.lock.release()

    def close(self) -> None:
        if self.is_open:
            with self:
                self.is_open = False
                self.free()
