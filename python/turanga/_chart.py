"""Charts of tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import log10
from typing import TYPE_CHECKING, Any

from . import _native
from ._calls import NO_KEYWORDS, Handle, call
from ._errors import InputError
from ._keywords import Keywords
from ._pictures import Picture, heading

if TYPE_CHECKING:
    from ._rows import Row

# Makes the chart of a table's rows. It must be one that can be pickled.
Plotter = Callable[[Iterable["Row"]], _native.Chart]


class Chart(Picture):
    """A line chart, which a notebook shows. Its title says what the lines share, and its legend how they differ."""

    def __init__(self, handle: Handle[_native.Chart]) -> None:
        """Charts come from `Table.plot`."""
        self._handle = handle

    def svg(self, *, title: str | None = None) -> str:
        """As an SVG document."""
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), False).decode()

    def png(self, *, title: str | None = None) -> bytes:
        """As a PNG file."""
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), True)

    def __repr__(self) -> str:
        return "<Chart: write it with .svg() or .png()>"


def plot_request(source: str, keywords: Keywords, rows: Iterable[Row]) -> _native.Chart:
    """Of the rows that the function called `source` made of these keywords."""
    points = []
    for row in rows:
        if row.mod is not None:
            raise InputError("mod: a residue says nothing of a count's size, so it has no chart; drop the modulus")
        points.append((row.board, row.end or (), row.steps, _log10(row)))
    return call(_native.chart, keywords, source, points)


def plot_boards(rows: Iterable[Row]) -> _native.Chart:
    """Of one row for each board."""
    rows = list(rows)
    if any(row.board.startswith("@") for row in rows):
        raise InputError("board: a mask has no side to chart against; leave it out")
    return plot_request("boards", Keywords(board=[row.board for row in rows]), rows)


def _log10(row: Row) -> float | None:
    number: Any = row.count if row.probability is None else row.probability
    parts = number.numerator, number.denominator
    # Sage's rationals have them as methods.
    numerator, denominator = (int(part() if callable(part) else part) for part in parts)
    return log10(numerator) - log10(denominator) if numerator else None
