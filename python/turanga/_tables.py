"""Tables of counts, and estimates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _native, _values
from ._calls import call
from ._keywords import WALKS, Board, Ends, Keywords, Number, Numbers, Walks
from ._rows import Row, Table, of_columns

if TYPE_CHECKING:
    from typing_extensions import Unpack


def table(
    board: Board,
    steps: Numbers,
    *,
    mod: Number | None = None,
    cumulative: bool = False,
    probability: bool = False,
    legal: bool = False,
    each_end: Ends | None = None,
    **keywords: Unpack[Walks],
) -> Table[Row]:
    """Like `count`, for ranges and lists of boards and of steps. One run gives all the rows of a board.

    each_end: a condition or a list, in place of `end`: rows for each of those squares, and not for their sum.

    >>> table(board=[5, (4, 8)], start="corner", steps=[1, 2])
    board  steps  count
      4x8      1      2
      4x8      2     10
      5x5      1      2
      5x5      2     12
    """
    given = Keywords(
        keywords,
        WALKS,
        board=board,
        steps=steps,
        mod=mod,
        cumulative=cumulative,
        probability=probability,
        legal=legal,
        each_end=each_end,
    )
    return of_columns(_native.table, given)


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
