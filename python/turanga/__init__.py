"""Exact counts of knight walks, and of other lattice walks, on the GPU and the CPU.

Keywords are the command's flags, and take Python's own values or the flags' text:

>>> import turanga
>>> turanga.count(board=5, steps=10)
2807808
>>> [row.count for row in turanga.table(board=(3, 5), start="corner", steps=range(4))]
[1, 2, 7, 16]
>>> turanga.recurrence(board=5).signature
[0, 24, 0, -112]

`Problem` and `Settings` list the keywords. Tours, verses and sweeps are in `tour`, `verse` and `sweep`.
"""

from . import _native, sweep, tour, verse
from ._classes import Classes, classes
from ._counts import Estimate, count, estimate, table
from ._devices import Adapter, Devices, devices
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
from ._guess import Conjecture, guess
from ._keywords import Problem, Settings
from ._map import Map, map
from ._numbers import to_decimal
from ._recurrence import Recurrence, recurrence
from ._table import Row, Table

__version__: str = _native.VERSION

__all__ = [
    "Adapter",
    "Classes",
    "Conjecture",
    "DeviceError",
    "Devices",
    "Error",
    "Estimate",
    "ForkError",
    "GaveUpError",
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
    "classes",
    "count",
    "devices",
    "estimate",
    "guess",
    "map",
    "recurrence",
    "sweep",
    "table",
    "to_decimal",
    "tour",
    "verse",
]

# Tracebacks and pickles name the public place, so the private modules are free to change.
for _name in __all__:
    if _name not in ("sweep", "tour", "verse"):
        globals()[_name].__module__ = __name__
