"""Exact counts of knight walks, and of other lattice walks, on the GPU and the CPU.

Keywords are the command's flags, and take Python's own values or the flags' text:

>>> import turanga
>>> turanga.count(board=5, steps=10)
2807808
>>> [row.count for row in turanga.table(board=(3, 5), start="corner", steps=range(4))]
[1, 2, 7, 16]
>>> turanga.recurrence(board=5).signature
[0, 24, 0, -112]

`Problem` and `Settings` list the keywords. The modules `tour`, `paths`, `verse` and `sweep` have the rest.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import _native
from ._count import count
from ._errors import (
    DeviceError,
    Error,
    ForkError,
    GaveUpError,
    InputError,
    MismatchError,
    NoAnswerError,
    Note,
    StorageError,
    TooLargeError,
)
from ._keywords import Problem, Settings

__version__: str = _native.VERSION

# `map` is left out, so that `import *` does not hide Python's own.
__all__ = [
    "Adapter",
    "Approximation",
    "Asymptotics",
    "Chart",
    "Classes",
    "Conjecture",
    "DeviceError",
    "Devices",
    "Error",
    "Estimate",
    "ForkError",
    "GaveUpError",
    "Growth",
    "InputError",
    "Map",
    "MismatchError",
    "NoAnswerError",
    "Note",
    "Problem",
    "Recurrence",
    "Row",
    "Settings",
    "StorageError",
    "Table",
    "TooLargeError",
    "asymptotics",
    "classes",
    "count",
    "devices",
    "estimate",
    "expect",
    "growth",
    "guess",
    "paths",
    "reach",
    "recurrence",
    "sweep",
    "table",
    "to_decimal",
    "tour",
    "verse",
]

if _TYPE_CHECKING:
    from . import paths, sweep, tour, verse
    from ._analysis import Growth, expect, growth, reach
    from ._asymptotics import Approximation, Asymptotics, asymptotics
    from ._chart import Chart
    from ._classes import Classes, classes
    from ._devices import Adapter, Devices, devices
    from ._guess import Conjecture, guess
    from ._map import Map
    from ._map import map as map
    from ._numbers import to_decimal
    from ._recurrence import Recurrence, recurrence
    from ._rows import Row, Table
    from ._tables import Estimate, estimate, table
else:
    # These load on first use: with the standard modules that they need, they would triple the time of the import.
    _MODULES = {
        "_analysis": ("Growth", "expect", "growth", "reach"),
        "_asymptotics": ("Approximation", "Asymptotics", "asymptotics"),
        "_chart": ("Chart",),
        "_classes": ("Classes", "classes"),
        "_devices": ("Adapter", "Devices", "devices"),
        "_guess": ("Conjecture", "guess"),
        "_map": ("Map", "map"),
        "_numbers": ("to_decimal",),
        "_recurrence": ("Recurrence", "recurrence"),
        "_rows": ("Row", "Table"),
        "_tables": ("Estimate", "estimate", "table"),
    }

    def __getattr__(name: str) -> object:
        if name in ("paths", "sweep", "tour", "verse"):
            return _import_module(f".{name}", __name__)
        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(_import_module(f".{module}", __name__), name))
        raise AttributeError(f"module 'turanga' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "map", "__version__"]
