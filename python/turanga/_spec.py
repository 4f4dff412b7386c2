"""From a dict to a sweep's spec in TOML. The library checks its keys and values."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from . import _boards, _native, _values
from ._calls import NO_KEYWORDS, call
from ._containers import is_collection, members, plain
from ._numbers import to_decimal

_KEYWORDS = {"boards": "board", "holes": "hole", "wraps": "wrap", "pieces": "piece", "starts": "start", "ends": "end"}


def write(spec: Mapping[str, Any]) -> str:
    """One line for each key, in the dict's order, and then the masks."""
    lines, masks = [], ""
    for key, value in spec.items():
        keyword = _KEYWORDS.get(_values.text("spec", key), key)
        if keyword == "board":
            boards, drawn = _boards.write(value, spec.get("hole", spec.get("holes")))
            words, masks = [boards], _masks(drawn)
        elif keyword == "hole" or value is None:
            continue
        elif keyword in ("steps", "each_end"):
            words = [_values.WRITERS[keyword](key, value) or ""]
        else:
            words = [_word(keyword, choice) for choice in _choices(keyword, value)]
        lines.append(f"{_quoted(key)} = [{', '.join(map(_quoted, words))}]")
    return "\n".join([*lines, masks])


def _choices(keyword: str, value: Any) -> list[Any]:
    """A list holds choices, but a list of tuples, an array or a matrix is one step set."""
    listed = plain(keyword, value)
    if isinstance(listed, tuple | dict) or not is_collection(listed):
        return [value]
    if keyword == "moves" and not isinstance(value, list | set | Iterator):
        return [value]
    choices = members(keyword, listed)
    is_step_set = keyword == "moves" and not any(
        isinstance(choice, str | list | set | dict | os.PathLike) for choice in choices
    )
    return [choices] if is_step_set else choices


def _word(keyword: str, choice: Any) -> str:
    if isinstance(choice, bool):
        return str(choice).lower()
    if isinstance(choice, os.PathLike):
        return "@" + _values.text(keyword, _values.path(keyword, choice))
    if keyword == "where" and choice is None:
        return "none"
    if keyword in ("mod", "mods") and not isinstance(choice, str):
        return "exact" if choice is None else to_decimal(choice)
    writer = _values.WRITERS.get(keyword, _values.point)
    return (_values.point if writer is _values.switch else writer)(keyword, choice) or ""


def _masks(masks: _boards.Masks) -> str:
    drawn = {name: call(_native.mask_rows, NO_KEYWORDS, *mask) for name, mask in masks.items()}
    lines = (f"{_quoted(name)} = [{', '.join(map(_quoted, rows))}]" for name, rows in drawn.items())
    return "\n".join(["[masks]", *lines]) if masks else ""


def _quoted(text: str) -> str:
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in text) + '"'
