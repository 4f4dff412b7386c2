"""Rows, computed as they are asked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import MISSING, dataclass, field, fields
from fractions import Fraction
from functools import partial
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from . import _native
from ._calls import Handle, chunks
from ._chart import Chart, Plotter, plot_boards, plot_request
from ._keywords import Keywords
from ._numbers import brief, fraction
from ._optional import package

if TYPE_CHECKING:
    import pandas

# So much of a table is kept while it is iterated over.
_KEPT_BYTES = 4 << 20
_SHOWN_ROWS = 12
_COLUMNS = (
    "board",
    "where",
    "wrap",
    "name",
    "piece",
    "start",
    "mod",
    "cumulative",
    "end",
    "steps",
    "count",
    "probability",
)


@dataclass(slots=True, repr=False, unsafe_hash=True)
class Row:
    """One count.

    steps: `None` for walks of any length, and if a shortest route was asked for and there is none.
    end: the square, in a table of `each_end`; in a sweep, the end in words.
    mod: the modulus, if the count is a residue.
    """

    board: str
    steps: int | None
    count: int
    probability: Fraction | None = None
    end: tuple[int, ...] | str | None = None
    mod: int | None = field(default=None, compare=False, repr=False)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={brief(getattr(self, name))}" for name in _columns([self]))
        return f"{type(self).__name__}({shown})"


R = TypeVar("R", bound=Row)

# Some rows, about how many bytes they take, and whether they are the last.
Chunk = tuple[list[R], int, bool]


class Table(Generic[R]):
    """Rows, by board and then by steps.

    A small table is computed once and kept. A large one is computed as it is iterated over, and its rows are not
    held, so a second iteration computes it again. `len`, an index, `to_pandas` and pickling compute and keep them all.
    """

    def __init__(self, compute: Callable[[], Iterator[Chunk[R]]], plotter: Plotter) -> None:
        """Tables come from functions such as `turanga.table`."""
        rest = compute()
        self._compute = compute
        self._plotter = plotter
        self._kept = [next(rest)]
        # What follows the kept chunks. An iteration takes it out to use it, which needs no lock. A fork finds none.
        self._rest = {os.getpid(): rest}

    def __iter__(self) -> Iterator[R]:
        kept, done, size = self._kept, 0, 0
        while True:
            while done < len(kept):
                yield from kept[done][0]
                done, size = done + 1, size + kept[done][1]
            if kept[done - 1][2]:
                return
            rest = self._rest.pop(os.getpid(), None)
            if rest is None:
                yield from islice(_rows(self._compute()), sum(len(rows) for rows, _, _ in kept[:done]), None)
                return
            if done == len(kept):
                if size > _KEPT_BYTES:
                    yield from _rows(rest)
                    return
                kept.append(next(rest))
            self._rest[os.getpid()] = rest

    def _all(self) -> list[R]:
        rows, _, is_last = self._kept[0]
        if not is_last:
            rows = list(iter(self))
            self._kept = [(rows, 0, True)]
        return rows

    def __len__(self) -> int:
        return len(self._all())

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> list[R]: ...
    def __getitem__(self, index: int | slice) -> R | list[R]:
        return self._all()[index]

    def __eq__(self, other: object) -> bool:
        return self._all() == other._all() if isinstance(other, Table) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return of_rows, (self._all(), self._plotter)

    def plot(self) -> Chart:
        """The chart that `turanga table --output FILE.svg` draws. Residues have none.

        >>> import turanga
        >>> ">7x7<" in turanga.table(board=[5, 7], steps=range(500)).plot().svg()
        True
        """
        make = partial(self._plotter, self)
        return Chart(Handle(make, make()))

    def to_pandas(self) -> pandas.DataFrame:
        """As a data frame. Counts stay Python's integers, and probabilities fractions, so all are exact."""
        library, rows = package("pandas"), self._all()
        columns = {}
        for name in _columns(rows):
            cells = [getattr(row, name) for row in rows]
            is_exact = name in ("count", "probability", "mod") or None in cells
            columns[name] = library.Series(cells, dtype=object if is_exact else None)
        frame: pandas.DataFrame = library.DataFrame(columns)
        return frame

    def __repr__(self) -> str:
        """The rows that are known. It computes none."""
        rows, is_whole = list(_rows(iter(self._kept))), self._kept[-1][2]
        is_cut = len(rows) > _SHOWN_ROWS or not is_whole
        half = _SHOWN_ROWS // 2
        head, tail = (rows[:half], rows[-half:] if is_whole else []) if is_cut else (rows, [])
        names = _columns(head + tail)
        lines = [names] + [[_cell(getattr(row, name)) for name in names] for row in head + tail]
        widths = [min(max(map(len, column)), 64) for column in zip(*lines, strict=True)]
        text = ["  ".join(map(str.rjust, line, widths)) for line in lines]
        if is_cut:
            text.insert(
                1 + len(head), f"... ({len(rows)} rows)" if is_whole else "... (the rest as they are asked for)"
            )
        return "\n".join(text)


def of_rows(rows: list[R], plotter: Plotter = plot_boards) -> Table[R]:
    return Table(lambda: iter([(rows, 0, True)]), plotter)


def of_columns(function: Callable[..., _native.Stream], keywords: Keywords) -> Table[Row]:
    """The table that a compiled function streams."""

    def compute() -> Iterator[Chunk[Row]]:
        for (parts, modulus), is_last in chunks(function, keywords):
            make = Row if modulus is None else partial(Row, mod=modulus)
            rows = [row for part in parts for row in make_rows(make, part)]
            yield rows, sum(part["bytes"] for part in parts), is_last

    return Table(compute, partial(plot_request, function.__name__, keywords.without_settings()))


def make_rows(make: Callable[..., R], columns: dict[str, Any]) -> Iterator[R]:
    chances = map(fraction, columns["probabilities"]) if columns["probabilities"] else repeat(None)
    ends = [map(tuple, columns["ends"])] if columns["ends"] else []
    return map(make, repeat(columns["board"]), columns["steps"], columns["counts"], chances, *ends)


def _rows(parts: Iterator[Chunk[R]]) -> Iterator[R]:
    return chain.from_iterable(rows for rows, _, _ in parts)


def _columns(rows: list[R]) -> list[str]:
    """The fields that say something of these rows."""
    shown = {
        column.name
        for column in fields(rows[0] if rows else Row)
        if column.repr
        and (column.default is MISSING or any(getattr(row, column.name) != column.default for row in rows))
    }
    return [name for name in _COLUMNS if name in shown]


def _cell(value: object) -> str:
    if isinstance(value, Fraction):
        return f"{brief(value.numerator)}/{brief(value.denominator)}"
    return value if isinstance(value, str) else brief(value)
