"""From other libraries' containers to Python's own.

Iterating is not enough: a data frame yields its labels, a dict its keys and a SymPy matrix its cells. So each kind that
is known is taken for what it holds, and any other is refused.
"""

import sys
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, Sequence, Set, ValuesView
from itertools import islice
from typing import Any

from ._errors import InputError, TooLargeError, refuse

_MAX_ITEMS = 10**7
_BUILT_IN = (int, str, tuple, list, range, dict, set, frozenset, bool, type(None))
# The labels by which pandas may name the coordinates of a square or a step.
_AXES = (("x", "y", "z", "w"), ("dx", "dy", "dz", "dw"), ("row", "column"), ("row", "col"))


def is_a(value: object, module: str, name: str) -> bool:
    """Like `isinstance`, for a class that is not worth importing: unless it is loaded, nothing is one."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def plain(keyword: str, value: Any) -> Any:
    """A container as a list, a tuple, a range, a set or a dict, and anything else as it is. Members are left alone."""
    if type(value) in _BUILT_IN or isinstance(value, str | tuple):
        return value
    if is_a(value, "pandas", "DataFrame"):
        return _frame(keyword, value)
    if is_a(value, "pandas", "Series"):
        return _series(keyword, value)
    if is_a(value, "sage.structure.element", "Vector"):
        return tuple(value.list())
    if is_a(value, "sage.structure.element", "Matrix"):
        return [row.list() for row in value.rows()]
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes | bytearray):
        refuse(keyword, value, "text, or a list")
    if isinstance(value, Sequence | Iterator | KeysView | ValuesView | ItemsView):
        return _listed(keyword, value)
    if isinstance(value, Set) or type(value).__module__.startswith("sage.sets."):
        return set(_listed(keyword, value))
    if isinstance(value, Iterable):
        refuse(keyword, value, f"a list, since a {type(value).__name__} may not yield what it holds")
    return value


def is_collection(value: object) -> bool:
    """Of a value that is `plain`."""
    return isinstance(value, tuple | list | range | dict | set | frozenset)


def members(keyword: str, value: object) -> list[Any]:
    """The members of a container whose order does not matter. Each is `plain`, and there is at least one."""
    value = plain(keyword, value)
    if not isinstance(value, tuple | list | range | set | frozenset):
        refuse(keyword, value, "a list")
    if not value:
        raise InputError(f"{keyword}: the {type(value).__name__} is empty")
    return [plain(keyword, member) for member in _listed(keyword, value)]


def in_order(keyword: str, value: object) -> list[Any]:
    """The `members` of a container whose order matters."""
    value = plain(keyword, value)
    if isinstance(value, set | frozenset):
        refuse(keyword, value, "a tuple or a list, since a set has no order")
    return members(keyword, value)


def _listed(keyword: str, value: Iterable[Any]) -> list[Any]:
    listed = list(islice(value, _MAX_ITEMS + 1))
    if len(listed) > _MAX_ITEMS:
        raise TooLargeError(f"{keyword}: a list has at most {_MAX_ITEMS} members; give a range")
    return listed


def _series(keyword: str, series: Any) -> Any:
    """A list, a point if its labels name the axes, or a dict if they are tuples."""
    labels, cells = series.index.tolist(), series.tolist()
    if labels and all(isinstance(label, tuple) for label in labels):
        return _by_label(keyword, labels, cells)
    if _are_positions(labels) or all(isinstance(cell, tuple | list) for cell in cells):
        return cells
    return tuple(cells[place] for place in _axes(keyword, labels))


def _frame(keyword: str, frame: Any) -> Any:
    """A grid, a list of points if its columns name the axes, or a dict of those if there is a column `weight`."""
    labels = frame.columns.tolist()
    if frame.index.nlevels > 1:
        raise InputError(f"{keyword}: the data frame's index holds data; give frame.reset_index(), or one column")
    rows = frame.to_numpy(object).tolist()
    if _are_positions(labels):
        return rows
    weight = labels.index("weight") if "weight" in labels else None
    axes = _axes(keyword, labels, weight)
    points = [tuple(row[place] for place in axes) for row in rows]
    return points if weight is None else _by_label(keyword, points, [row[weight] for row in rows])


def _are_positions(labels: list[Any]) -> bool:
    return all(isinstance(label, int) for label in labels)


def _axes(keyword: str, labels: list[Any], skipped: int | None = None) -> list[int]:
    """The place of each coordinate among the labels, by x first."""
    places = {str(label).lower(): place for place, label in enumerate(labels) if place != skipped}
    count = len(labels) - (skipped is not None)
    for names in _AXES:
        if 0 < count == len(places) and set(names[:count]) == set(places):
            return [places[name] for name in names[:count]]
    raise InputError(
        f"{keyword}: the labels {', '.join(map(str, labels[:6]))} do not say what the numbers are; "
        "name coordinates x, y, z and w, or give .to_numpy() to take them as they stand"
    )


def _by_label(keyword: str, labels: list[Any], cells: list[Any]) -> dict[Any, Any]:
    if len(set(labels)) < len(labels):
        raise InputError(f"{keyword}: a step is repeated; list each once")
    return dict(zip(labels, cells, strict=True))
