"""A faulty or unfinished tour."""

from __future__ import annotations

from . import _native
from ._calls import Handle, call
from ._keywords import Keywords
from ._pictures import Picture, heading


class Fault(Picture):
    """A path that is not a tour. It prints as its first fault, which is also its `reason`."""

    reason: str
    title: str

    def __init__(self, handle: Handle[_native.Fault], piece: str | None) -> None:
        """Faults come from `turanga.tour.fault`."""
        self._handle = handle
        self.reason = handle.get().reason
        self.title = f"Not a {piece or 'knight'}'s tour"

    def svg(self, *, numerals: str = "arabic", animated: bool = False, title: str | None = None) -> str:
        """The path over its board, with the fault, any illegal moves and any unvisited squares in red."""
        return call(self._handle.get().svg, Keywords(numerals=numerals), self._heading(title), bool(animated))

    def png(self, *, numerals: str = "arabic", title: str | None = None) -> bytes:
        """Like `svg`, in pixels. Its font has no Devanagari."""
        return call(self._handle.get().png, Keywords(numerals=numerals), self._heading(title))

    def _heading(self, title: str | None) -> str | None:
        return self.title if title is None else heading(title)

    def __str__(self) -> str:
        return self.reason

    def __repr__(self) -> str:
        return f"<Fault: {self.reason}>"
