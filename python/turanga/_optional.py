"""NumPy, pandas and SymPy, which are imported only when they are asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


def package(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as cause:
        raise ImportError(f"this needs {name}; install it with `pip install {name}`", name=name) from cause


class Array:
    """A result that NumPy takes as an array."""

    def _cells(self) -> list[Any]:
        """Nested lists of numbers, with `None` for a hole."""
        raise NotImplementedError

    def to_numpy(self, dtype: DTypeLike = object) -> NDArray[Any]:
        """As an array, with 0 for a hole. By default it holds Python's integers, so that no sum or power overflows."""
        numpy = package("numpy")
        cells = numpy.array(self._cells(), dtype=object)
        cells[numpy.equal(cells, None)] = 0
        # By way of a list, a number that does not fit is an error.
        array: NDArray[Any] = cells if dtype is object else numpy.array(cells.tolist(), dtype=dtype)
        return array

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the array is always a copy")
        return self.to_numpy(object if dtype is None else dtype)


def nest(cells: list[Any], shape: tuple[int, ...]) -> list[Any]:
    """Cells in reading order, as nested lists."""
    for length in reversed(shape[1:]):
        cells = [cells[first : first + length] for first in range(0, len(cells), length)]
    return cells
