"""Passing on what a job reports: its notes as warnings, and its progress as a bar."""

import sys
import warnings
from time import monotonic
from types import FrameType
from typing import Any

from ._errors import Note
from ._keywords import Progress

# A job that ends sooner never shows a bar.
_PATIENCE = 0.3
_REDRAW = 0.2


class Watcher:
    """The compiled module calls it on the user's thread, twenty times a second and when a piece of work ends."""

    __slots__ = ("_bar", "_due", "_progress")

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._due = monotonic() + _PATIENCE
        self._bar: Any = None

    def __call__(self, fraction: float, notes: list[str]) -> None:
        for note in notes:
            warn(note)
        if callable(self._progress):
            self._progress(fraction)
        elif self._progress and monotonic() > self._due:
            self._due = monotonic() + _REDRAW
            self._draw(fraction)

    def _draw(self, fraction: float) -> None:
        ipython = sys.modules.get("IPython")
        if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
            return
        percent = f"{fraction:.0%}"
        bar = {"text/plain": percent, "text/html": f'<progress value="{fraction:.4f}"></progress> {percent}'}
        if self._bar is None:
            self._bar = sys.modules["IPython.display"].display(bar, raw=True, display_id=True)
        else:
            self._bar.update(bar, raw=True)

    def close(self) -> None:
        """Take the bar away. More work brings a new one."""
        if self._bar is not None:
            self._bar.update({"text/plain": "", "text/html": ""}, raw=True)
            self._bar = None
        self._due = monotonic() + _PATIENCE


def warn(note: str) -> None:
    """The warning points at the user's own line."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == "turanga":
        frame, level = frame.f_back, level + 1
    warnings.warn(note, Note, stacklevel=level)
