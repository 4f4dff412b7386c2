"""Counts, tables and estimates."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Literal, overload

from . import _native, _values
from ._calls import call, chunks
from ._keywords import WALKS, Board, Keywords, Number, Numbers, Walks
from ._numbers import fraction
from ._table import Chunk, Row, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def count(
    board: Board,
    steps: Number,
    *,
    mod: Number | None = None,
    cumulative: bool = False,
    probability: Literal[False] = False,
    **keywords: Unpack[Walks],
) -> int: ...
@overload
def count(
    board: Board, steps: Number, *, cumulative: bool = False, probability: Literal[True], **keywords: Unpack[Walks]
) -> Fraction: ...
def count(
    board: Board,
    steps: Number,
    *,
    mod: Number | None = None,
    cumulative: bool = False,
    probability: bool = False,
    **keywords: Unpack[Walks],
) -> int | Fraction:
    """The number of walks of one length on one board.

    steps: a number; "n-1" and the like, where n is the board's side; or "shortest".
    mod: count modulo any positive number.
    cumulative: count the walks of at most that many steps.
    probability: give the chance that a random walk stays on the board and ends where asked, as a `Fraction`.
    keywords: those of `Problem` and `Settings`.

    >>> count(board=8, start="a1", end="h8", steps="shortest")
    108
    """
    given = Keywords(keywords, WALKS, board=board, steps=steps, mod=mod, cumulative=cumulative, probability=probability)
    walks, chance = call(_native.count, given)
    return walks if chance is None else fraction(chance)


def table(
    board: Board,
    steps: Numbers,
    *,
    mod: Number | None = None,
    cumulative: bool = False,
    probability: bool = False,
    **keywords: Unpack[Walks],
) -> Table[Row]:
    """Like `count`, for ranges and lists of boards and of steps. One run gives all the rows of a board.

    >>> table(board=[5, (4, 8)], start="corner", steps=[1, 2])
    board  steps  count
      4x8      1      2
      4x8      2     10
      5x5      1      2
      5x5      2     12
    """
    given = Keywords(keywords, WALKS, board=board, steps=steps, mod=mod, cumulative=cumulative, probability=probability)
    return Table(partial(_compute, given))


def _compute(keywords: Keywords) -> Iterator[Chunk[Row]]:
    for chunk, is_last in chunks(_native.table, keywords):
        rows: list[Row] = []
        for part in chunk:
            chances = map(fraction, part["probabilities"]) if part["probabilities"] else repeat(None)
            rows += map(Row, repeat(part["board"]), part["steps"], part["counts"], chances)
        yield rows, sum(part["bytes"] for part in chunk), is_last


@dataclass(frozen=True, repr=False)
class Estimate:
    """What a job is expected to take on this machine. No count has more than about `digits` digits."""

    method: str
    seconds: float
    bytes: float
    digits: float

    def __repr__(self) -> str:
        figures = f"seconds={self.seconds:.3g}, bytes={self.bytes:.3g}, digits={self.digits:.0f}"
        return f"Estimate(method={self.method!r}, {figures})"


def estimate(
    board: Board,
    steps: Numbers | None = None,
    *,
    question: Literal["table", "map", "recurrence"] = "table",
    mod: Number | None = None,
    cumulative: bool = False,
    probability: bool = False,
    **keywords: Unpack[Walks],
) -> Estimate:
    """The method, time and memory of a job, without running it. One that is past a limit raises `TooLargeError`.

    >>> estimate(board=5, steps=10**6).method
    'recurrence'
    """
    given = Keywords(keywords, WALKS, board=board, steps=steps, mod=mod, cumulative=cumulative, probability=probability)
    return Estimate(*call(_native.estimate, given, _values.text("question", question)))
