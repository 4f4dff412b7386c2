"""Growth, mean times and reach."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from . import _native
from ._calls import call
from ._keywords import ANALYSIS, Analysis, Board, Keywords, Numbers
from ._numbers import fraction
from ._rows import Row, Table, of_columns

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Growth(float):
    """A float that lies between the proven bounds `lower` and `upper`. It prints only its proven digits."""

    lower: float
    upper: float
    # Sage makes one of any number that it is to multiply by one, so it has the constructor of a float.
    _digits: str | None = None

    def __repr__(self) -> str:
        return self._digits or float.__repr__(self)


def growth(board: Board, **keywords: Unpack[Analysis]) -> Growth:
    """The factor by which the counts on a bounded board grow with each step, to 12 digits.

    keywords: those of `Problem`, and `threads`, `memory` and `progress`.

    >>> growth(board=3, start="corner")
    2.00000000000
    """
    value, lower, upper, digits = call(_native.growth, Keywords(keywords, ANALYSIS, board=board))
    rate = Growth(value)
    rate.lower, rate.upper, rate._digits = lower, upper, digits
    return rate


def expect(board: Board, *, legal: bool = False, **keywords: Unpack[Analysis]) -> Fraction:
    """The mean number of moves until a random walk leaves the board, the last included. The keywords are `growth`'s.

    legal: the walk picks among the moves that stay on the board, and the mean is that until it stands on `end`.

    If that may never happen, it raises `NoAnswerError`.

    >>> expect(board=4, start="corner")
    Fraction(62, 43)
    """
    return fraction(call(_native.expect, Keywords(keywords, ANALYSIS, board=board, legal=legal)))


def reach(board: Board, steps: Numbers, *, cumulative: bool = False, **keywords: Unpack[Analysis]) -> Table[Row]:
    """How many squares are exactly so many moves from the start, or if `cumulative` at most so many.

    Boards and steps are as in `table`, and the keywords are `growth`'s.

    >>> [row.count for row in reach(board="infinite", steps=range(5))]
    [1, 8, 32, 68, 96]
    """
    return of_columns(_native.reach, Keywords(keywords, ANALYSIS, board=board, steps=steps, cumulative=cumulative))
