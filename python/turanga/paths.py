"""Simple paths: those of one move or more that visit no square twice. With `closed=True`, cycles.

The keywords are those of `turanga.tour.Counts`, and the conventions those of `turanga.tour.count`.

>>> count(board=4, piece="wazir", start="corner", end="bottom-right")
184
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._keywords import Board, Number
from ._rows import Row, Table, of_rows
from .tour import Counts, _rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["count", "table"]


def count(board: Board, *, mod: Number | None = None, **keywords: Unpack[Counts]) -> int:
    """The number of simple paths of a bounded board, or its residue modulo `mod`."""
    return _rows(board, mod, keywords, are_tours=False, is_single=True)[0].count


def table(board: Board, *, mod: Number | None = None, **keywords: Unpack[Counts]) -> Table[Row]:
    """The number of simple paths of each board in a list. A row's `steps` is `None`."""
    return of_rows(_rows(board, mod, keywords, are_tours=False, is_single=False))
