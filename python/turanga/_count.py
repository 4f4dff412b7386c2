"""One count. It is imported with the package, so it imports as little as it can."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, overload

from . import _native
from ._calls import call
from ._keywords import WALKS, Board, Keywords, Number, Walks

if TYPE_CHECKING:
    from fractions import Fraction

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
    board: Board,
    steps: Number,
    *,
    cumulative: bool = False,
    probability: Literal[True],
    legal: bool = False,
    **keywords: Unpack[Walks],
) -> Fraction: ...
def count(
    board: Board,
    steps: Number,
    *,
    mod: Number | None = None,
    cumulative: bool = False,
    probability: bool = False,
    legal: bool = False,
    **keywords: Unpack[Walks],
) -> int | Fraction:
    """The number of walks of one length on one board.

    steps: a number; "n-1" and the like, where n is the board's side; "shortest"; or "any", for all lengths together.
    mod: count modulo any positive number.
    cumulative: count the walks of at most that many steps.
    probability: give the chance that a random walk stays on the board and ends where asked, as a `Fraction`.
    legal: that random walk picks only among the moves that stay on the board.
    keywords: those of `Problem` and `Settings`.

    >>> count(board=8, start="a1", end="h8", steps="shortest")
    108
    """
    given = Keywords(
        keywords, WALKS, board=board, steps=steps, mod=mod, cumulative=cumulative, probability=probability, legal=legal
    )
    walks, chance = call(_native.count, given)
    if chance is None:
        return walks
    from ._numbers import fraction

    return fraction(chance)
