"""The c, rho and alpha of a(n) ~ c rho^n n^alpha."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from . import _native, _terms
from ._calls import NO_KEYWORDS, Handle, call
from ._errors import InputError
from ._keywords import Keywords, Number, Progress
from ._pictures import heading


@dataclass(frozen=True, repr=False)
class Approximation:
    """A number that lies within `error` of `value`. It prints only the digits that the error allows.

    exact: what a recurrence gives: alpha as a fraction such as "-3/4", or rho's minimal polynomial in x.
    """

    value: float
    error: float
    exact: str | None
    _digits: str = field(compare=False)

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        return self._digits


@dataclass(frozen=True, repr=False)
class Asymptotics:
    """a(n) ~ constants[n % period] * rho**n * n**alpha. It is not proven.

    method: "recurrence" if rho and alpha follow exactly from a guessed one, and else "estimate".
    stride, shift: a(n) is the term of index `stride * n + shift`, as where a table has only the even steps.
    """

    rho: Approximation
    alpha: Approximation
    constants: list[Approximation]
    method: str
    stride: int
    shift: int
    _text: str = field(compare=False)
    _handle: Handle[_native.Asymptotics] = field(compare=False)

    @property
    def period(self) -> int:
        """The least that the leading term needs."""
        return len(self.constants)

    def svg(self, title: str | None = None) -> str:
        """Charts of how the estimates of alpha and rho converge as more terms are used."""
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), False).decode()

    def png(self, title: str | None = None) -> bytes:
        """Like `svg`, in pixels."""
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), True)

    def __repr__(self) -> str:
        index = f"{self.stride} n" + f" + {self.shift}" * (self.shift > 0)
        return self._text + f"\nindex   a(n) is the term of index {index}" * (self.stride > 1)


def asymptotics(
    terms: Iterable[Any] | str | os.PathLike[str],
    *,
    offset: Number | None = None,
    threads: Number | None = None,
    memory: Number | None = None,
    progress: Progress = True,
) -> Asymptotics:
    """The asymptotics of exact terms, each figure with its error. If they show another form, `NoAnswerError`.

    terms, offset: as for `guess`.

    >>> found = asymptotics([1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012])
    >>> found.rho, found.alpha.exact, round(found.constants[0].value, 10)
    (4, '-3/2', 0.5641895835)
    """
    given, found = _terms.take(terms, is_indexed=offset is None)
    if found.modulus is not None:
        raise InputError("terms: residues have no asymptotics; give the exact terms")
    keywords = Keywords(
        offset=found.first if offset is None else offset, threads=threads, memory=memory, progress=progress
    )
    handle = Handle.compute(_native.asymptotics, keywords, given)
    fields = handle.get().fields()
    rho, alpha, *constants = map(_approximation, [fields["rho"], fields["alpha"], *fields["constants"]])
    return Asymptotics(rho, alpha, constants, fields["method"], found.stride, found.shift, fields["text"], handle)


def _approximation(figure: dict[str, Any]) -> Approximation:
    return Approximation(figure["value"], figure["error"], figure["exact"], figure["digits"])
