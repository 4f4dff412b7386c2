"""From Python's values to the flags' text. The library parses and checks that text."""

import operator
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, NoReturn

from ._errors import InputError, InputTypeError, TooLargeError

MAX_ITEMS = 10**7
MAX_FILE_BYTES = 128 << 20


def refuse(keyword: str, value: object, wanted: str) -> NoReturn:
    try:
        shown = reprlib.repr(value)
    except ValueError:  # it holds a number of too many digits
        shown = f"this {type(value).__name__}"
    raise InputTypeError(f"{keyword}: {shown} will not do; give {wanted}")


def as_integer(value: Any) -> int | None:
    """Anything with `__index__` but a bool, or a float such as 1e6 that cannot have been rounded."""
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 2**53 else None
    try:
        return None if isinstance(value, bool) else operator.index(value)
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


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and as_integer(value) is None


def items(keyword: str, value: Any) -> list[Any]:
    """The members of a collection, of which there is at least one. An endless one is refused."""
    try:
        members = list(islice(value, MAX_ITEMS + 1))
    except TypeError:
        refuse(keyword, value, "a list")
    if not members:
        raise InputError(f"{keyword}: the {type(value).__name__} is empty")
    if len(members) > MAX_ITEMS:
        raise TooLargeError(f"{keyword}: a list has at most {MAX_ITEMS} members; give a range")
    return members


def numbers(keyword: str, value: object) -> str:
    """One number, a range or a list."""
    if isinstance(value, range) and value:
        first, last = sorted((value[0], value[-1]))
        return f"{number(keyword, first)}..{number(keyword, last)}:{number(keyword, abs(value.step))}"
    if is_collection(value):
        return ",".join(number(keyword, member) for member in items(keyword, value))
    return number(keyword, value)


def point(keyword: str, value: object) -> str:
    """A square or a move, or its name."""
    if isinstance(value, set | frozenset | Mapping):
        refuse(keyword, value, "a tuple of whole numbers")
    if is_collection(value):
        return ",".join(number(keyword, coordinate) for coordinate in items(keyword, value))
    return number(keyword, value, "a name, or a tuple of whole numbers")


def moves(keyword: str, value: object) -> str:
    """A mapping gives each move's weight."""
    if isinstance(value, str):
        return text(keyword, value)
    if not is_collection(value):
        refuse(keyword, value, "a list of tuples, such as [(1, 0), (-1, 1)], or a dict of their weights")
    if isinstance(value, tuple) and not any(map(is_collection, value)):
        refuse(keyword, value, "a list: [(1, 0)] is one step in the plane, and [1, 0] is two on a line")
    steps = items(keyword, value)
    weights = [f":{number(keyword, value[step])}" if isinstance(value, Mapping) else "" for step in steps]
    return " ".join(point(keyword, step) + weight for step, weight in zip(steps, weights, strict=True))


def ends(keyword: str, value: object) -> str:
    """One square, or several. Numbers in a row are one square's coordinates, unless they are a range or a set."""
    if not is_collection(value) or isinstance(value, Mapping):
        return point(keyword, value)
    members = items(keyword, value)
    if not isinstance(value, range | set | frozenset) and all(as_integer(member) is not None for member in members):
        return point(keyword, members)
    return " ".join(point(keyword, member) for member in members)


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
    **dict.fromkeys(("wrap", "backend", "method", "script", "match", "figure", "numerals", "spec", "where"), text),
    **dict.fromkeys(("cumulative", "probability", "verify", "require_gpu", "verbose", "closed", "directed"), switch),
    **dict.fromkeys(("legal", "log", "cartesian"), switch),
    **dict.fromkeys(("mod", "threads", "memory", "device", "seed", "offset", "show", "dimensions"), number),
    **dict.fromkeys(("piece", "start"), point),
    **dict.fromkeys(("end", "each_end"), ends),
    "moves": moves,
    "steps": numbers,
    "time_limit": seconds,
    "shard": shard,
}
