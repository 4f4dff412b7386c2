"""From Python's values to the terms of a sequence, with the indices and the modulus that they carry."""

import os
import re
from dataclasses import dataclass, fields
from itertools import pairwise
from numbers import Rational
from typing import Any

from . import _values
from ._containers import in_order, is_a, plain
from ._errors import InputError, refuse
from ._rows import Row, Table
from ._values import as_integer, is_residue

_NUMBER_THEM = "give offset= to number them as they stand"


@dataclass
class Terms:
    """Integers, or numerators and denominators. Term n has the index `stride * n + shift` in the user's container."""

    values: list[int] | list[tuple[int, int]]
    first: int | None = None
    stride: int = 1
    shift: int = 0
    modulus: int | None = None


def take(terms: Any, *, is_indexed: bool) -> tuple[bytes | list[int] | list[tuple[int, int]], Terms]:
    """What the compiled module reads, and what a container says beside it. Text and files number themselves."""
    if isinstance(terms, os.PathLike):
        return _values.read("terms", terms), Terms([])
    if isinstance(terms, str):
        return _values.text("terms", terms).encode(), Terms([])
    found = _read(terms, is_indexed=is_indexed)
    return found.values, found


def _read(terms: Any, *, is_indexed: bool) -> Terms:
    """Unless `is_indexed`, the container's own indices are of no account but for their order."""
    indices: list[Any] | None = None
    modulus = None
    if is_a(terms, "pandas", "DataFrame"):
        refuse("terms", terms, "one of its columns, or the table itself")
    if is_a(terms, "pandas", "Series"):
        indices, terms = terms.index.tolist(), terms.tolist()
    terms = list(terms) if isinstance(terms, Table) else plain("terms", terms)
    if isinstance(terms, dict):
        indices = sorted(terms, key=_index)
        terms = [terms[index] for index in indices]
    values = in_order("terms", terms)
    if all(isinstance(value, tuple | list) and len(value) == 2 for value in values):
        indices, values = [index for index, _ in values], [value for _, value in values]
    if all(isinstance(value, Row) for value in values):
        _check_one_sequence(values)
        indices = _row_indices(values) if is_indexed else None
        modulus, values = values[0].mod, [row.count for row in values]
    elif all(map(is_residue, values)) and len({value.modulus() for value in values}) == 1:
        modulus, values = int(values[0].modulus()), list(map(int, values))
    found = Terms(_numbers(values), modulus=modulus)
    if is_indexed and indices is not None:
        _number(found, list(map(_index, indices)))
    return found


def _numbers(terms: list[Any]) -> list[int] | list[tuple[int, int]]:
    integers = [whole for whole in map(as_integer, terms) if whole is not None]
    return integers if len(integers) == len(terms) else list(map(_fraction, terms))


def _fraction(term: Any) -> tuple[int, int]:
    whole = as_integer(term)
    if whole is not None:
        return whole, 1
    if isinstance(term, bool) or not isinstance(term, Rational):
        refuse("terms", term, "exact integers or fractions")
    # In Sage these are methods.
    parts: list[Any] = [term.numerator, term.denominator]
    numerator, denominator = (int(part() if callable(part) else part) for part in parts)
    return numerator, denominator


def _index(index: object) -> int:
    whole = as_integer(index)
    if whole is None:
        refuse("terms", index, "whole numbers as the indices, or a list of the terms alone")
    return whole


def _number(terms: Terms, indices: list[int]) -> None:
    strides = {later - earlier for earlier, later in pairwise(indices)} or {1}
    if len(strides) > 1 or min(strides) < 1:
        raise InputError(
            f"terms: their indices do not rise evenly, so some are missing or out of order; {_NUMBER_THEM}"
        )
    terms.stride = strides.pop()
    terms.first, terms.shift = divmod(indices[0], terms.stride)


def _check_one_sequence(rows: list[Row]) -> None:
    if any(row.probability is not None for row in rows):
        raise InputError(
            "terms: the rows have probabilities, which are not their counts; give a list of one or the other"
        )
    varying = [field.name for field in fields(rows[0]) if len({getattr(row, field.name) for row in rows}) > 1]
    varying = [name for name in varying if name != "count"]
    # The steps may follow the board or the end, as those of shortest routes do.
    if len(varying) > 1 and "steps" in varying:
        varying.remove("steps")
    is_one = varying in (["board"], ["end"], ["steps"]) and len({getattr(row, varying[0]) for row in rows}) == len(rows)
    if len(rows) > 1 and not is_one:
        raise InputError("terms: the rows differ in more than their steps, board or end, so they are not one sequence")


def _row_indices(rows: list[Row]) -> list[int]:
    """The one number in which the rows differ: a side of the board, a coordinate of the end, or the steps."""
    for labels in ([row.board for row in rows], [str(row.end) for row in rows]):
        if len(set(labels)) == 1:
            continue
        numbers = [list(map(int, re.findall(r"-?\d+", label))) for label in labels]
        is_alike = all(re.fullmatch(r"[-\dx,() ]+", label) for label in labels) and len(set(map(len, numbers))) == 1
        varying = {column for column in zip(*numbers, strict=True) if len(set(column)) > 1} if is_alike else set()
        if len(varying) != 1:
            raise InputError(f"terms: the rows do not differ in one number that could be their index; {_NUMBER_THEM}")
        return list(varying.pop())
    return [row.steps or 0 for row in rows]
