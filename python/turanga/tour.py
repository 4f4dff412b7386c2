"""Tours: paths that visit every square once.

>>> count(board=6, closed=True)
9862
>>> find(board=8, start="a1", closed=True).path[0]
(7, 0)
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, SupportsFloat, TypedDict

from . import _boards, _native, _values
from ._calls import NO_KEYWORDS, Handle, call, chunks
from ._containers import in_order, is_collection, plain
from ._fault import Fault
from ._keywords import Board, Keywords, Number, Point, Progress
from ._optional import Array
from ._pictures import Picture, heading
from ._recurrence import Recurrence
from ._rows import Row, Table, of_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Counts",
    "Fault",
    "Tour",
    "Tours",
    "check",
    "count",
    "fault",
    "find",
    "find_all",
    "named",
    "recurrence",
    "table",
]


class Tours(TypedDict, total=False):
    """The keywords that say which tours are wanted, beside a bounded `board`.

    piece, hole: as in `turanga.Problem`.
    start, end: the first and the last square; the default is any.
    closed: only cycles.
    directed: count and list a tour and its reverse as two.
    memory, progress: as in `turanga.Settings`.
    """

    piece: Point | None
    hole: Number | None
    start: Point | None
    end: Point | None
    closed: bool
    directed: bool
    memory: Number | None
    progress: Progress


class Counts(Tours, total=False):
    """The keywords of a count: those of `Tours`, and these.

    verify: count again, with the squares in another order and no use of symmetry, and compare.
    threads, checkpoint, verbose: as in `turanga.Settings`.
    """

    verify: bool
    threads: Number | None
    checkpoint: str | os.PathLike[str] | None
    verbose: bool


_TOURS = frozenset(Tours.__annotations__)
_COUNTS = frozenset(Counts.__annotations__)


class Tour(Array, Picture):
    """A valid tour. It prints as its grid of visit numbers."""

    title: str

    def __init__(self, native: _native.Tour, piece: str | None = None, title: str | None = None) -> None:
        """Tours come from `find`, `find_all`, `check` and `named`."""
        self._native, self._piece = native, piece
        self.title = title or "A {}'s tour of {}x{}".format(piece or "knight", *native.size)

    @property
    def size(self) -> tuple[int, int]:
        """The rows and columns of the board."""
        return self._native.size

    @property
    def is_closed(self) -> bool:
        """Whether one more move leads back to the first square."""
        return self._native.is_closed

    @property
    def path(self) -> list[tuple[int, int]]:
        """The squares in order, each as its row and column."""
        return list(self)

    @property
    def numbers(self) -> list[list[int | None]]:
        """The visit number of each square, from 1, with `None` for a hole. `to_numpy` gives the same."""
        return [self._native.numbers(row) for row in range(self.size[0])]

    def _cells(self) -> list[Any]:
        return self.numbers

    def doublings(self) -> list[Tour]:
        """Every way to join this tour and a shifted, turned or mirrored copy. Each title says how the copy lies."""
        doubled = call(self._native.doublings)
        return [Tour(native, self._piece, f"{self.title}, doubled with {how}") for native, how in doubled]

    def format(self, numerals: str = "arabic") -> str:
        """The grid of visit numbers, in "arabic", "roman" or "devanagari" numerals."""
        return call(self._native.text, Keywords(numerals=numerals)).rstrip("\n")

    def svg(self, *, numerals: str = "arabic", animated: bool = False, title: str | None = None) -> str:
        """The path over its board. If `animated`, a knight walks it."""
        shown = self.title if title is None else heading(title)
        return call(self._native.svg, Keywords(numerals=numerals), shown, bool(animated))

    def png(self, *, numerals: str = "arabic", title: str | None = None) -> bytes:
        """Like `svg`, in pixels. Its font has no Devanagari."""
        return call(self._native.png, Keywords(numerals=numerals), self.title if title is None else heading(title))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return chain.from_iterable(squares for squares, _ in chunks(self._native.path))

    def __len__(self) -> int:
        return self._native.squares

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Tour) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (str(self), self._piece, self.title)

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<Tour: {self.title}, {'closed' if self.is_closed else 'open'}>"


def _restore(grid: str, piece: str | None, title: str) -> Tour:
    return Tour(call(_native.tour_read, Keywords(piece=piece), grid.encode(), None), piece, title)


def find(
    board: Board, *, seed: Number = 0, time_limit: SupportsFloat | str | None = None, **keywords: Unpack[Tours]
) -> Tour:
    """A tour. If there is none, `NoAnswerError` gives the reason. The keywords are those of `Tours`.

    seed: another gives another tour.
    time_limit: the seconds after which a search raises `GaveUpError`; the default is 60.
    """
    given = Keywords(keywords, _TOURS, board=board, seed=seed, time_limit=time_limit)
    return Tour(call(_native.tour_find, given), given.words.get("piece"))


def find_all(
    board: Board, *, time_limit: SupportsFloat | str | None = None, **keywords: Unpack[Tours]
) -> Iterator[Tour]:
    """Every tour that `count` counts, on a board of at most 40 squares."""
    given = Keywords(keywords, _TOURS, board=board, time_limit=time_limit)
    rest = chunks(_native.tour_find_all, given)
    # The first is asked for now, so that bad input raises here.
    return (Tour(native, given.words.get("piece")) for chunk, _ in chain([next(rest)], rest) for native in chunk)


def count(board: Board, *, mod: Number | None = None, **keywords: Unpack[Counts]) -> int:
    """The number of tours, or its residue modulo `mod`. The keywords are those of `Counts`.

    Unless `directed`, `start` or `end` is given, a tour and its reverse are one.
    """
    return _rows(board, mod, keywords, are_tours=True, is_single=True)[0].count


def table(board: Board, *, mod: Number | None = None, **keywords: Unpack[Counts]) -> Table[Row]:
    """Like `count`, for a list of boards such as `(4, range(3, 100))`. Those that differ in length share one run."""
    return of_rows(_rows(board, mod, keywords, are_tours=True, is_single=False))


def _rows(board: Board, mod: Number | None, keywords: Counts, *, are_tours: bool, is_single: bool) -> list[Row]:
    rows = call(_native.tour_counts, Keywords(keywords, _COUNTS, board=board, mod=mod), are_tours, is_single)
    return [Row(label, steps, number, mod=modulus) for label, steps, number, modulus in rows]


def recurrence(rows: Number, **keywords: Unpack[Counts]) -> Recurrence:
    """The proven recurrence of the number of tours of `rows` x n, from n = 1. The keywords are those of `Counts`.

    >>> recurrence(rows=3, closed=True).order
    42
    """
    handle = Handle.compute(_native.tour_recurrence, Keywords(keywords, _COUNTS, rows=rows))
    return Recurrence(**call(handle.get().fields), _handle=handle)


def check(
    tour: str | os.PathLike[str] | Iterable[Any], *, piece: Point | None = None, hole: Number | None = None
) -> Tour:
    """Read a tour. If it is none, `NoAnswerError` gives its first fault.

    tour: text or a `Path`; a grid of visit numbers as lists or an array; or the squares in order, as tuples or names.
    hole: the grid's symbol for a hole, such as 0. Without it, a grid that is mostly zeros is refused.
    """
    given = Keywords(piece=piece)
    symbol = _boards.symbol(hole)
    return Tour(call(_native.tour_read, given, _write(tour, symbol), symbol), given.words.get("piece"))


def fault(
    tour: str | os.PathLike[str] | Iterable[Any], *, piece: Point | None = None, hole: Number | None = None
) -> Fault | None:
    """Read a tour as `check` does. Return its first `Fault`, which draws itself, or `None` if the tour is valid."""
    given = Keywords(piece=piece)
    symbol = _boards.symbol(hole)
    read: Any = partial(call, _native.tour_fault, given, _write(tour, symbol), symbol)
    native = read()
    return None if native is None else Fault(Handle(read, native), given.words.get("piece"))


def _write(tour: Any, hole: str | None) -> bytes:
    if isinstance(tour, os.PathLike):
        return _values.read("tour", tour)
    tour = tour.numbers if isinstance(tour, Tour) else plain("tour", tour)
    if not is_collection(tour):
        return _values.text("tour", tour).encode()
    parts = in_order("tour", tour)
    if hole is None and all(isinstance(part, tuple) and len(part) == 2 for part in parts):
        return " ".join(_values.point("tour", square) for square in parts).encode()
    if all(isinstance(part, str) for part in parts):
        return _values.text("tour", "\n".join(parts)).encode()
    lines = []
    for row in parts:
        cells = ((hole or "#") if cell is None else _values.number("tour", cell) for cell in in_order("tour", row))
        lines.append(" ".join(cells))
    return "\n".join(lines).encode()


def named(name: str) -> Tour:
    """One of the two oldest known tours: "rudrata" or "ratnakara"."""
    native, title = call(_native.tour_named, NO_KEYWORDS, _values.text("name", name))
    return Tour(native, None, title)
