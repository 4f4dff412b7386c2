"""The classes of a board, and their transition matrix."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._calls import NO_KEYWORDS, Handle, call
from ._errors import TooLargeError
from ._keywords import WALKS, Board, Keywords, Walks
from ._numbers import brief
from ._optional import Array, nest
from ._pictures import Picture, heading

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MAX_DENSE = 8192


@dataclass(frozen=True, repr=False)
class Classes(Array, Picture):
    """The coarsest partition of a board in which the squares of a class have equally many moves into each class.

    colours: the class of each square, as nested lists from the square `origin`, with `None` for a hole.
    sizes, starts, degrees: for each class, its squares, its start squares, and the moves from one of its squares.
    transitions: (i, j, moves) for each non-zero entry of `matrix`.
    tally: how the count of t steps follows from the matrix A and the column x of `starts`. For "ends" it is the dot
        product of `ends` with A^t x; for "outside", with A^(t-1) x; and for "trace" it is the trace of A^t.
    """

    colours: list[Any]
    sizes: list[int]
    starts: list[int]
    degrees: list[int]
    transitions: list[tuple[int, int, int]]
    tally: Literal["ends", "outside", "trace"]
    ends: list[int]
    origin: tuple[int, ...]
    _handle: Handle[_native.Classes] = field(compare=False)

    @property
    def matrix(self) -> list[list[int]]:
        """Row i and column j has the moves into class i from one square of class j. `to_numpy` gives the same."""
        size = len(self.sizes)
        if size > _MAX_DENSE:
            raise TooLargeError(f"{size} classes are too many for a dense matrix; use .transitions")
        matrix = [[0] * size for _ in range(size)]
        for row, column, moves in self.transitions:
            matrix[row][column] = moves
        return matrix

    def _cells(self) -> list[Any]:
        return self.matrix

    def svg(self, *, title: str | None = None) -> str:
        """The board beside the graph of the transitions, for up to 128 classes."""
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), False)

    def png(self, *, title: str | None = None) -> bytes:
        """Like `svg`, in pixels."""
        return call(self._handle.get().png, NO_KEYWORDS, heading(title))

    def latex(self) -> str:
        """The matrix as a displayed formula in LaTeX, for up to 128 classes."""
        return call(self._handle.get().latex)

    def dot(self, *, title: str | None = None) -> str:
        """The graph in Graphviz's language."""
        return call(self._handle.get().draw, NO_KEYWORDS, heading(title), True)

    def __repr__(self) -> str:
        return f"<Classes: {len(self.sizes)}, of sizes {brief(self.sizes)}>"


def classes(board: Board, **keywords: Unpack[Walks]) -> Classes:
    """The classes of a bounded board. The keywords are those of `Problem` and `Settings`.

    >>> classes(board=5).sizes
    [1, 8, 8, 4, 4]
    """
    handle = Handle.compute(_native.classes, Keywords(keywords, WALKS, board=board))
    found = call(handle.get().fields)
    low, high = found.pop("corners")
    found["colours"] = nest(found["colours"], tuple(last - first + 1 for first, last in zip(low, high, strict=True)))
    return Classes(**found, origin=tuple(low), _handle=handle)
