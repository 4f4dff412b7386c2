"""The walks by the square on which they end."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import _native, _values
from ._calls import NO_KEYWORDS, Handle, call, chunks
from ._containers import plain
from ._errors import InputError, refuse
from ._keywords import WALKS, Board, Keywords, Number, Point, Walks
from ._numbers import fraction
from ._optional import Array, nest
from ._pictures import Picture, heading

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Map(Array, Picture):
    """A value for each square: its count, or its probability if that was asked for. A hole has `None`.

    `map[row, column]` is one value, and `to_numpy` gives them all. The map covers the board, or the squares within
    reach on an unbounded one, and `origin` is its first square. `steps` is `None` for shortest routes.
    """

    steps: int | None
    origin: tuple[int, ...]
    shape: tuple[int, ...]

    def __init__(self, handle: Handle[_native.Map], has_probabilities: bool) -> None:
        """Maps come from `turanga.map`."""
        native = handle.get()
        self._handle, self._title, self.steps = handle, native.title, native.steps
        self.origin, self.shape = zip(*native.axes(), strict=True)
        names = ["counts"] + ["probabilities"] * has_probabilities + ["distances"] * (self.steps is None)
        # Each is fetched when it is first asked for.
        self._layers: dict[str, list[Any] | None] = dict.fromkeys(names)
        self._svg: str | None = None

    @property
    def counts(self) -> list[Any]:
        """The counts as nested lists, row by row from `origin`."""
        return self._layer("counts")

    @property
    def probabilities(self) -> list[Any] | None:
        """The same for the probabilities, if they were asked for."""
        return self._layer("probabilities") if "probabilities" in self._layers else None

    @property
    def distances(self) -> list[Any] | None:
        """The same for the lengths of shortest routes, with `None` for a square that has no route."""
        return self._layer("distances") if "distances" in self._layers else None

    def _layer(self, name: str) -> list[Any]:
        layer = self._layers[name]
        if layer is None:
            cells: list[Any] = []
            for chunk, _ in chunks(self._handle.get().cells, NO_KEYWORDS, name):
                cells += [pair and fraction(pair) for pair in chunk] if name == "probabilities" else chunk
            layer = self._layers[name] = nest(cells, self.shape)
        return layer

    def _cells(self) -> list[Any]:
        return self.probabilities or self.counts

    def __getitem__(self, square: Point) -> Any:
        """Coordinates are the board's own, so -1 does not stand for the last."""
        parts = plain("square", square)
        place = [_values.as_integer(part) for part in (parts if isinstance(parts, tuple) else (parts,))]
        if len(place) != len(self.shape):
            refuse("square", square, f"{len(self.shape)} coordinates")
        cell: Any = self._cells()
        for coordinate, first in zip(place, self.origin, strict=True):
            if coordinate is None:
                refuse("square", square, "whole numbers; slices are for to_numpy()")
            if not 0 <= coordinate - first < len(cell):
                raise IndexError(f"the square is outside the map, whose origin is {self.origin} and shape {self.shape}")
            cell = cell[coordinate - first]
        return cell

    # Python would otherwise iterate by index from 0, and silently pass over the negative squares of a line.
    __iter__ = None

    def svg(
        self, *, log: bool = False, cartesian: bool = False, show: str | None = None, title: str | None = None
    ) -> str:
        """A heat map, in one or two dimensions.

        log: colour by the logarithm of the value, which shows the far tails.
        cartesian: draw x to the right and y up, cropped to where the walks are.
        show: for shortest routes, "distances" (the default) or "counts".
        """
        options = Keywords(log=log, cartesian=cartesian, show=show)
        if self._svg is not None and not options.words and title is None:
            return self._svg
        return call(self._handle.get().draw, options, heading(title), False).decode()

    def png(
        self, *, log: bool = False, cartesian: bool = False, show: str | None = None, title: str | None = None
    ) -> bytes:
        """Like `svg`, in pixels."""
        return call(self._handle.get().draw, Keywords(log=log, cartesian=cartesian, show=show), heading(title), True)

    def __getstate__(self) -> dict[str, Any]:
        """With the values and the usual picture. Only another picture needs the map computed again."""
        if len(self.shape) <= 2:
            with suppress(InputError):
                self._svg = self.svg()
        return {**self.__dict__, "_layers": {name: self._layer(name) for name in self._layers}}

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if len(self.shape) <= 2 else None

    def __eq__(self, other: object) -> bool:
        names = ("steps", "origin", "counts", "probabilities", "distances")
        return all(getattr(self, n) == getattr(other, n) for n in names) if isinstance(other, Map) else NotImplemented

    def __repr__(self) -> str:
        return f"<Map of {self._title}; origin {self.origin}, shape {self.shape}>"


def map(
    board: Board,
    steps: Number,
    *,
    mod: Number | None = None,
    probability: bool = False,
    legal: bool = False,
    **keywords: Unpack[Walks],
) -> Map:
    """The walks of one length, or the "shortest" routes, by the square they end on. The keywords are `count`'s.

    >>> map(board=3, start="corner", steps=2).counts
    [[2, 0, 1], [0, 0, 0], [1, 0, 0]]
    """
    given = Keywords(keywords, WALKS, board=board, steps=steps, mod=mod, probability=probability, legal=legal)
    return Map(Handle.compute(_native.map, given), "probability" in given.words)
