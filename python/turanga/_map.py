"""The walks by the square on which they end."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native, _values
from ._calls import NO_KEYWORDS, Handle, call
from ._errors import InputError
from ._keywords import WALKS, Board, Keywords, Number, Point, Walks
from ._optional import Array
from ._pictures import Picture, heading

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Map(Array, Picture):
    """A count for each square: `map[row, column]`, or `None` in a hole.

    It covers the board, or the squares within reach on an unbounded one. `origin` is its first square.
    """

    steps: int
    origin: tuple[int, ...]
    shape: tuple[int, ...]

    def __init__(self, handle: Handle[_native.Map]) -> None:
        """Maps come from `turanga.map`."""
        native = handle.get()
        self._handle, self._title, self.steps = handle, native.title, native.steps
        self.origin, self.shape = zip(*native.axes(), strict=True)
        self._svg: str | None = None

    @cached_property
    def counts(self) -> list[Any]:
        """The counts as nested lists, row by row from `origin`."""
        return self._block([])

    def _block(self, before: list[int]) -> list[Any]:
        axis = len(before)
        if axis == len(self.shape) - 1:
            return self._handle.get().line(before)
        return [self._block([*before, self.origin[axis] + index]) for index in range(self.shape[axis])]

    def _cells(self) -> list[Any]:
        return self.counts

    def __getitem__(self, square: Point) -> int | None:
        """Coordinates are the board's own, so -1 is no synonym for the last."""
        place = [_values.as_integer(part) for part in (square if isinstance(square, tuple) else (square,))]
        if len(place) != len(self.shape):
            _values.refuse("square", square, f"{len(self.shape)} coordinates")
        cell: Any = self.counts
        for coordinate, first in zip(place, self.origin, strict=True):
            if coordinate is None:
                _values.refuse("square", square, "whole numbers; slices are for to_numpy()")
            if not 0 <= coordinate - first < len(cell):
                raise IndexError(f"the square is outside the map, whose origin is {self.origin} and shape {self.shape}")
            cell = cell[coordinate - first]
        count: int | None = cell
        return count

    def svg(self, *, log: bool = False, title: str | None = None) -> str:
        """A heat map. `log` colours by the logarithm of the count, which shows the far tails."""
        if self._svg is not None and not log and title is None:
            return self._svg
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), bool(log), False).decode()

    def png(self, *, log: bool = False, title: str | None = None) -> bytes:
        """Like `svg`, in pixels."""
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), bool(log), True)

    def __getstate__(self) -> dict[str, Any]:
        """With the counts and the usual picture. Only another picture needs the map computed again."""
        with suppress(InputError):
            self._svg = self.svg()
        return {**self.__dict__, "counts": self.counts}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Map):
            return NotImplemented
        return (self.steps, self.origin, self.counts) == (other.steps, other.origin, other.counts)

    def __repr__(self) -> str:
        return f"<Map of {self._title}; origin {self.origin}, shape {self.shape}>"


def map(board: Board, steps: Number, *, mod: Number | None = None, **keywords: Unpack[Walks]) -> Map:
    """The walks of one length, by the square on which they end. The keywords are those of `count`.

    >>> map(board=3, start="corner", steps=2).counts
    [[2, 0, 1], [0, 0, 0], [1, 0, 0]]
    """
    return Map(Handle.compute(_native.map, Keywords(keywords, WALKS, board=board, steps=steps, mod=mod)))
