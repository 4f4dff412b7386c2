"""Numbers that may have millions of digits."""

from __future__ import annotations

import math
import numbers
import sys
from fractions import Fraction
from typing import Any, SupportsIndex

from . import _native, _values
from ._calls import NO_KEYWORDS, call
from ._errors import refuse

_SHOWN_BITS = 2000


def to_decimal(number: SupportsIndex) -> str:
    """The digits of an integer of any size. `str` is far slower on a large one, and stops at 4300 digits."""
    whole = _values.as_integer(number)
    if whole is None:
        refuse("number", number, "a whole number")
    return "-" * (whole < 0) + call(_native.to_decimal, NO_KEYWORDS, whole)


@numbers.Rational.register
class _Reduced:
    """`Fraction` takes another rational as it is, and so skips a gcd that is slow and cannot be interrupted."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


def fraction(lowest_terms: tuple[int, int]) -> Fraction:
    """Sage cannot add a `Fraction` to its own numbers, and finds it equal to none. So there it is a `Rational`."""
    sage = sys.modules.get("sage.rings.rational")
    reduced: Any = _Reduced(*lowest_terms)
    rational: Fraction = Fraction(reduced) if sage is None else sage.Rational(lowest_terms)
    return rational


def brief(value: object) -> str:
    """Like `repr`, but a very long number is given as its size, and a long list by its beginning."""
    if isinstance(value, Fraction):
        return f"Fraction({brief(value.numerator)}, {brief(value.denominator)})"
    if isinstance(value, list):
        return f"[{', '.join([*map(brief, value[:12]), *['...'][: len(value) > 12]])}]"
    if isinstance(value, int) and value.bit_length() > _SHOWN_BITS:
        power, rest = divmod(math.log10(abs(value)), 1)
        return f"<about {'-' * (value < 0)}{10**rest:.3f}e{power:.0f}>"
    return repr(value)
