"""Guessing an equation with polynomial coefficients."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import gcd
from typing import Any

from . import _native, _terms, _values
from ._calls import NO_KEYWORDS, Handle, call
from ._errors import InputError
from ._keywords import Keywords, Number, Progress
from ._numbers import brief, fraction
from ._optional import package

# A repr spells out an equation with no more than so many bits of coefficients.
_SHOWN_BITS = 600


@dataclass(frozen=True, repr=False)
class Conjecture:
    """Polynomials p_i that make an equation hold for the given terms. It is not proven.

    kind: "recurrence" if the sum of p_i(n) a(n+i) is 0. With F the sum of a(n) x^n, it is "differential" if the sum
        of p_i(x) times the i-th derivative of F is 0, and "algebraic" if the sum of p_i(x) F^i is.
    coefficients: each p_i, with the lowest power first. They have no common factor, and the last is positive.
    checked: how many equations held that had no part in finding it.
    initial, offset: the terms from which it gives all the others, and the index of the first.
    mod: the prime, if it holds only modulo one.
    valid_from: the least n from which a recurrence holds. It is the offset, unless the first terms are irregular.
    generating_function: with constant coefficients, the numerator and the denominator of F, lowest power first.
    stride, shift: a(n) is the term of index `stride * n + shift`, as where a table has only the even steps.
    """

    kind: str
    coefficients: list[list[int]]
    checked: int
    initial: list[int] | list[Fraction]
    offset: int
    mod: int | None
    valid_from: int
    generating_function: tuple[list[int], list[int]] | None
    stride: int
    shift: int
    _handle: Handle[_native.Conjecture] = field(compare=False)

    @property
    def order(self) -> int:
        """The greatest i."""
        return len(self.coefficients) - 1

    @property
    def degree(self) -> int:
        """The greatest degree of a polynomial."""
        return max(map(len, self.coefficients)) - 1

    @property
    def signature(self) -> list[int] | list[Fraction] | None:
        """With constant coefficients, the c_1 to c_r of a(n) = c_1 a(n-1) + ... + c_r a(n-r)."""
        if self.kind != "recurrence" or self.degree > 0:
            return None
        leading, *rest = (p[0] for p in reversed(self.coefficients))
        if leading > 1:
            return [_reduced(-value, leading) for value in rest]
        return [-value % self.mod if self.mod else -value for value in rest]

    def to_sympy(self) -> Any:
        """The sum that is 0, as a SymPy expression in the function `a` of the symbol `n`, or else in `F` of `x`."""
        sympy = package("sympy")
        is_recurrence = self.kind == "recurrence"
        f, x = sympy.Function("a" if is_recurrence else "F"), sympy.Symbol("n" if is_recurrence else "x")

        def multiplied(i: int) -> Any:
            if is_recurrence:
                return f(x + i)
            return f(x) ** i if self.kind == "algebraic" else f(x).diff(x, i)

        return sympy.Add(*(sympy.Poly(p[::-1], x).as_expr() * multiplied(i) for i, p in enumerate(self.coefficients)))

    def format(self, form: str = "text") -> str:
        """As "text", or to paste elsewhere: "oeis", "pari", "maple", "sage", "mathematica" or "latex"."""
        return call(self._handle.get().format, NO_KEYWORDS, _values.text("form", form))

    def __repr__(self) -> str:
        is_short = sum(8 + number.bit_length() for p in self.coefficients for number in p) <= _SHOWN_BITS
        what = f": {self.format()}" if is_short else f" of order {self.order} and degree {self.degree}"
        if self.stride > 1:
            what += f", where a(n) is the term of index {self.stride} n" + f" + {self.shift}" * (self.shift > 0)
        return f"<Conjecture{what}; {self.checked} more equations hold>"


def guess(
    terms: Iterable[Any] | str | os.PathLike[str],
    *,
    kind: str = "recurrence",
    mod: Number | None = None,
    offset: Number | None = None,
    threads: Number | None = None,
    memory: Number | None = None,
    progress: Progress = True,
) -> Conjecture:
    """The equation of least order, and then least degree, that the terms show. Or else `NoAnswerError`.

    terms: integers or fractions, in a list, or by index in a dict, a Series or pairs; a table; text or a `Path`.
    kind: "recurrence", "differential" or "algebraic".
    mod: a prime, if the terms are known only modulo that. The default is the table's, or that of Sage's residues.
    offset: the index of the first term. The default is the terms' own, or 0. A table's is its steps, or else the side
        of the board or the coordinate of the end in which its rows differ.

    >>> guess([1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012]).format()
    '(n + 2) a(n+1) - (4 n + 2) a(n) = 0 for n >= 0'
    """
    given, found = _terms.take(terms, is_indexed=offset is None)
    offset = found.first if offset is None else offset
    mod = _modulus(mod, found.modulus)
    keywords = Keywords(mod=mod, offset=offset, threads=threads, memory=memory, progress=progress)
    handle = Handle.compute(_native.guess, keywords, given, _values.text("kind", kind))
    fields = handle.get().fields()
    denominator = fields.pop("denominator")
    if denominator != 1:
        fields["initial"] = [_reduced(numerator, denominator) for numerator in fields["initial"]]
    return Conjecture(**fields, stride=found.stride, shift=found.shift, _handle=handle)


def _reduced(numerator: int, denominator: int) -> Fraction:
    common = gcd(numerator, denominator)
    return fraction((numerator // common, denominator // common))


def _modulus(given: Number | None, own: int | None) -> Number | None:
    """Terms that are known modulo a number are known modulo its divisors, and no other."""
    if given is None or own is None:
        return own if given is None else given
    divisor = _values.as_integer(given)
    if not divisor or own % divisor:
        raise InputError(
            f"mod: the terms are known only modulo {brief(own)}; drop mod=, or give an integer that divides it"
        )
    return divisor
