"""Guessing a recurrence with polynomial coefficients."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, SupportsIndex

from . import _native, _values
from ._calls import NO_KEYWORDS, Handle, call
from ._errors import InputError
from ._keywords import Keywords, Number, Progress
from ._optional import package
from ._rows import Row

# A repr spells out an equation with no more than so many bits of coefficients.
_SHOWN_BITS = 600


@dataclass(frozen=True, repr=False)
class Conjecture:
    """Polynomials p_i such that the sum of p_i(n) a(n+i) is 0 for every n that the terms cover. It is not proven.

    coefficients: each p_i, with the lowest power first. They have no common factor, and the last is positive.
    checked: how many equations held that had no part in finding it.
    initial, offset: the terms from which it gives all the others, and the index of the first.
    mod: the prime, if it holds only modulo one.
    """

    coefficients: list[list[int]]
    checked: int
    initial: list[int]
    offset: int
    mod: int | None
    _handle: Handle[_native.Conjecture] = field(compare=False)

    @property
    def order(self) -> int:
        """The greatest i."""
        return len(self.coefficients) - 1

    @property
    def degree(self) -> int:
        """The greatest degree of a polynomial."""
        return max(map(len, self.coefficients)) - 1

    def to_sympy(self) -> Any:
        """The sum that is 0, as a SymPy expression in the function `a` and the symbol `n`."""
        sympy = package("sympy")
        a, n = sympy.Function("a"), sympy.Symbol("n")
        return sympy.Add(*(sympy.Poly(p[::-1] or [0], n).as_expr() * a(n + i) for i, p in enumerate(self.coefficients)))

    def format(self, form: str = "text") -> str:
        """As "text", or to paste elsewhere: "oeis", "pari", "maple" or "sage"."""
        return call(self._handle.get().format, NO_KEYWORDS, _values.text("form", form))

    def __repr__(self) -> str:
        is_short = sum(8 + number.bit_length() for p in self.coefficients for number in p) <= _SHOWN_BITS
        what = f": {self.format()}" if is_short else f" of order {self.order} and degree {self.degree}"
        return f"<Conjecture{what}; {self.checked} more equations hold>"


def guess(
    terms: Iterable[SupportsIndex] | Iterable[Row] | str | os.PathLike[str],
    *,
    mod: Number | None = None,
    offset: Number | None = None,
    threads: Number | None = None,
    memory: Number | None = None,
    progress: Progress = True,
) -> Conjecture:
    """The recurrence of least order, and then least degree, that the terms show. Or else `NoAnswerError`.

    terms: integers; the rows of a table; or a b-file or list of terms, as text or a `Path`.
    mod: a prime, if the terms are known only modulo that.
    offset: the index of the first term. The default is a b-file's own, that of rows of consecutive steps, or 0.

    >>> guess([1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012]).format()
    '(n + 2) a(n+1) - (4 n + 2) a(n) = 0 for n >= 0'
    """
    given: bytes | list[int]
    if isinstance(terms, os.PathLike):
        given = _values.read("terms", terms)
    elif isinstance(terms, str):
        given = _values.text("terms", terms).encode()
    else:
        members = _values.items("terms", terms)
        if all(isinstance(member, Row) for member in members):
            offset = _first_index(members) if offset is None else offset
            members = [row.count for row in members]
        given = list(map(_term, members))
    keywords = Keywords(mod=mod, offset=offset, threads=threads, memory=memory, progress=progress)
    handle = Handle.compute(_native.guess, keywords, given)
    return Conjecture(**handle.get().fields(), _handle=handle)


def _term(term: object) -> int:
    whole = _values.as_integer(term)
    if whole is None:
        _values.refuse("terms", term, "exact integers")
    return whole


def _first_index(rows: list[Row]) -> int:
    if len({(row.board, row.steps) for row in rows}) == 1 or all(row.steps is None for row in rows):
        return 0
    if any(a.board != b.board for a, b in pairwise(rows)):
        if len({row.board for row in rows}) < len(rows):
            raise InputError("terms: the rows vary in both board and steps, so they are not one sequence")
        return 0
    steps = [row.steps or 0 for row in rows]
    if any(a >= b for a, b in pairwise(steps)):
        raise InputError("terms: the rows repeat their steps, so they are not one sequence")
    return steps[0] if steps[-1] - steps[0] == len(steps) - 1 else 0
