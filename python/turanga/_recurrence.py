"""Proven recurrences."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _native, _values
from ._calls import NO_KEYWORDS, Handle, call
from ._keywords import WALKS, Board, Keywords, Number, Walks
from ._numbers import brief
from ._optional import package

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, repr=False)
class Recurrence:
    """The shortest linear recurrence of the counts, proven.

    signature: the s with a(t) = s[0] a(t-1) + s[1] a(t-2) + ... for t >= `valid_from`.
    numerator, denominator: those of the generating function in lowest terms, with the lowest power first.
    growth: the largest modulus of a characteristic root.
    """

    signature: list[int]
    valid_from: int
    numerator: list[int]
    denominator: list[int]
    growth: float
    _handle: Handle[_native.Recurrence] = field(compare=False)

    @property
    def order(self) -> int:
        """The length of the signature."""
        return len(self.signature)

    def to_sympy(self, symbol: Any = "x") -> Any:
        """The generating function, as a SymPy expression in a symbol or the symbol of that name."""
        sympy = package("sympy")
        x = sympy.Symbol(symbol) if isinstance(symbol, str) else symbol
        above, below = (sympy.Poly(side[::-1] or [0], x).as_expr() for side in (self.numerator, self.denominator))
        return above / below

    def format(self, form: str = "text") -> str:
        """As "text", or to paste elsewhere: "oeis", "pari", "mathematica", "maple", "sympy" or "latex"."""
        return call(self._handle.get().format, NO_KEYWORDS, _values.text("form", form))

    def __repr__(self) -> str:
        return f"<Recurrence of order {self.order}, signature {brief(self.signature)}, valid from {self.valid_from}>"


def recurrence(board: Board, *, cumulative: bool = False, offset: Number = 0, **keywords: Unpack[Walks]) -> Recurrence:
    """The recurrence of the counts on a bounded board. The keywords are those of `Problem` and `Settings`.

    cumulative: for the walks of at most t steps.
    offset: the index of the first term.

    >>> recurrence(board=5).format()
    'a(t) = 24 a(t-2) - 112 a(t-4) for t >= 5'
    """
    given = Keywords(keywords, WALKS, board=board, cumulative=cumulative, offset=offset)
    handle = Handle.compute(_native.recurrence, given)
    return Recurrence(**call(handle.get().fields), _handle=handle)
