"""Calling the compiled module."""

import atexit
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Generic, TypeVar

from . import _native
from ._keywords import Keywords
from ._watcher import Watcher

T = TypeVar("T")

# With no desktop session, Mesa's device chooser prints false errors unless this turns it off.
if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
    os.environ.setdefault("NODEVICE_SELECT", "1")
atexit.register(_native.wait_for_workers)

NO_KEYWORDS = Keywords()


def call(function: Callable[..., T], keywords: Keywords = NO_KEYWORDS, *arguments: object) -> T:
    """Run a compiled function, whose first argument is its job."""
    watcher = Watcher(keywords.progress)
    try:
        return function(_native.Job(keywords, watcher), *arguments)
    finally:
        watcher.close()


def chunks(
    function: Callable[..., _native.Stream], keywords: Keywords = NO_KEYWORDS, *arguments: object
) -> Iterator[tuple[Any, bool]]:
    """The chunks of a compiled function's stream, each with whether it is the last."""
    watcher = Watcher(keywords.progress)
    try:
        stream = function(_native.Job(keywords, watcher), *arguments)
        chunk, is_last = stream.next()
        # The rest may never be asked for.
        watcher.close()
        yield chunk, is_last
        while not is_last:
            chunk, is_last = stream.next()
            yield chunk, is_last
    finally:
        watcher.close()


class Handle(Generic[T]):
    """An object of the compiled module. It is pickled as the way to make it, and then made only if it is needed."""

    def __init__(self, make: Callable[[], T], value: T | None = None) -> None:
        self._make = make
        self._value = value

    @staticmethod
    def compute(function: Callable[..., T], keywords: Keywords, *arguments: object) -> "Handle[T]":
        """Call the function now."""
        again = partial(call, function, keywords.without_settings(), *arguments)
        return Handle(again, call(function, keywords, *arguments))

    def get(self) -> T:
        if self._value is None:
            self._value = self._make()
        return self._value

    def __reduce__(self) -> tuple[Any, ...]:
        return Handle, (self._make,)
