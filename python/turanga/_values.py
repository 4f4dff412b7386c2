"""From Python's values to the flags' text. The library parses and checks that text."""

import operator
import os
from collections.abc import Callable
from typing import Any

from ._containers import in_order, is_a, is_collection, members, plain
from ._errors import InputError, TooLargeError, refuse

MAX_FILE_BYTES = 128 << 20


def is_residue(value: object) -> bool:
    """Whether it is one of Sage's integers modulo a number."""
    return is_a(value, "sage.rings.finite_rings.integer_mod", "IntegerMod_abstract")


def as_integer(value: Any) -> int | None:
    """Anything with `__index__` but a bool or a residue, or a float such as 1e6 that cannot have been rounded."""
    if type(value) is int:
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 2**53 else None
    try:
        return None if isinstance(value, bool) or is_residue(value) else operator.index(value)
    except TypeError:
        return None


def number(keyword: str, value: object, wanted: str = "a whole number") -> str:
    if isinstance(value, str):
        return text(keyword, value)
    whole = as_integer(value)
    if whole is None:
        refuse(keyword, value, wanted)
    if whole.bit_length() > 256:
        raise TooLargeError(f"{keyword}: a number of {whole.bit_length()} bits is far past the limit")
    return str(whole)


def text(keyword: str, value: object) -> str:
    if not isinstance(value, str):
        refuse(keyword, value, "a string")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            refuse(keyword, value, "valid Unicode")
    return value


def switch(keyword: str, value: Any) -> str | None:
    if type(value).__name__ not in ("bool", "bool_") and as_integer(value) not in (0, 1):  # NumPy has its own
        refuse(keyword, value, "True or False")
    return "on" if value else None


def seconds(keyword: str, value: Any) -> str:
    try:
        return text(keyword, value) if isinstance(value, str) else repr(float(value))
    except (TypeError, ValueError, OverflowError):
        refuse(keyword, value, "a number of seconds")


def numbers(keyword: str, value: object) -> str:
    """One number, a range or a list."""
    if isinstance(value, int):
        return number(keyword, value)
    value = plain(keyword, value)
    if isinstance(value, range) and value:
        first, last = sorted((value[0], value[-1]))
        return f"{number(keyword, first)}..{number(keyword, last)}:{number(keyword, abs(value.step))}"
    if is_collection(value):
        return ",".join(number(keyword, member) for member in members(keyword, value))
    return number(keyword, value)


def point(keyword: str, value: object) -> str:
    """A square or a move, or its name."""
    value = plain(keyword, value)
    if is_collection(value):
        return ",".join(number(keyword, coordinate) for coordinate in in_order(keyword, value))
    return number(keyword, value, "a name, or a tuple of whole numbers")


def moves(keyword: str, given: object) -> str:
    """A dict gives each move's weight."""
    value = plain(keyword, given)
    if isinstance(value, str):
        return text(keyword, value)
    if isinstance(value, dict) and value:
        return " ".join(f"{point(keyword, step)}:{number(keyword, weight)}" for step, weight in value.items())
    if not is_collection(value):
        refuse(keyword, value, "a list of tuples, such as [(1, 0), (-1, 1)], or a dict of their weights")
    steps = members(keyword, value)
    if not any(map(is_collection, steps)):
        if is_a(given, "pandas", "Series"):
            refuse(keyword, given, "series.tolist() for steps on a line, or series.to_dict() for their weights")
        if isinstance(value, tuple):
            refuse(keyword, value, "a list: [(1, 0)] is one step in the plane, and [1, 0] is two on a line")
    return " ".join(point(keyword, step) for step in steps)


def ends(keyword: str, value: object) -> str:
    """One square, or several. Numbers in a row are one square's coordinates, unless they are a range or a set."""
    value = plain(keyword, value)
    if not is_collection(value):
        return point(keyword, value)
    squares = members(keyword, value)
    if isinstance(value, tuple | list) and all(as_integer(member) is not None for member in squares):
        return point(keyword, squares)
    return " ".join(point(keyword, square) for square in squares)


def shard(keyword: str, value: object) -> str:
    return point(keyword, value).replace(",", "/")


def path(keyword: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        refuse(keyword, value, "a path")
    return os.fsdecode(value)


def read(keyword: str, file: object) -> bytes:
    name = path(keyword, file)
    try:
        with open(name, "rb") as source:
            content = source.read(MAX_FILE_BYTES + 1)
    except OSError as cause:
        raise InputError(f"{keyword}: cannot read `{name}`: {cause.strerror}; check the path") from cause
    if len(content) > MAX_FILE_BYTES:
        raise TooLargeError(f"{keyword}: `{name}` is over the limit of {MAX_FILE_BYTES >> 20} MiB for an input file")
    return content


# How each keyword is written, but for the board and the few that are not text. `None` leaves it out.
WRITERS: dict[str, Callable[[str, Any], str | None]] = {
    **dict.fromkeys(("wrap", "backend", "method", "numerals", "spec", "where"), text),
    **dict.fromkeys(("script", "to", "match", "figure"), text),
    **dict.fromkeys(("cumulative", "probability", "verify", "require_gpu", "verbose", "closed", "directed"), switch),
    **dict.fromkeys(("legal", "log", "cartesian"), switch),
    **dict.fromkeys(("mod", "threads", "memory", "device", "seed", "offset", "show", "dimensions"), number),
    **dict.fromkeys(("piece", "start"), point),
    "rows": number,
    **dict.fromkeys(("end", "each_end"), ends),
    "moves": moves,
    "steps": numbers,
    "time_limit": seconds,
    "shard": shard,
}
