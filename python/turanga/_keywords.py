"""The keywords that several functions share."""

from collections.abc import Callable, Collection, Iterable, Mapping
from os import PathLike
from typing import Any, SupportsIndex, TypedDict

from . import _boards, _values
from ._errors import InputError, InputTypeError

Number = SupportsIndex | str
Numbers = Number | Iterable[SupportsIndex]
Point = Number | Iterable[SupportsIndex]
Ends = Number | Iterable[Any]
Board = Number | PathLike[str] | Iterable[Any]
Progress = bool | Callable[[float], object]


class Problem(TypedDict, total=False):
    """The keywords that describe walks, beside `board` and `steps`. Each also takes its flag's text.

    board: 5; (4, 8); (4, 5, 6); "infinite", "half-line", "half-plane", "quarter-plane", "octant" or "orthant"; or a
        mask: a `Path`, a list of strings or an array.
    dimensions: 1 to 4. It makes 5 a cube and "infinite" the whole lattice. The default follows the board or the moves.
    where: a linear condition that the squares must meet, such as "0 <= y <= 2x".
    hole: the mask's symbol for a hole. Without it, a hole is `#`, `*`, `X` or False.
    wrap: "torus" or "cylinder".
    piece: "knight" (the default), "king", "rook" and so on; a leaper (1, 4); a compound "knight+camel".
    moves: a step set in place of a piece, not mirrored: [(1, 0), (-1, 1)]; [1, -1] on a line; or with weights,
        {(1, 0): 2, (0, 1): 1}.
    start: "centre" (the default), "corner", (row, column), "c3" or "all".
    end: "any" (the default), "start", "outside", a square, a list of squares, or a condition such as "x = 0".
    """

    dimensions: Number | None
    where: str | None
    hole: Number | None
    wrap: str | None
    piece: Point | None
    moves: str | Iterable[Point] | Mapping[Any, SupportsIndex] | None
    start: Point | None
    end: Ends | None


class Settings(TypedDict, total=False):
    """The keywords that say how to run. None changes a result.

    backend: "auto" (the default), "cpu" or "gpu".
    method: "auto" (the default), "closed-form", "stencil", "limbs" or "recurrence".
    verify: compute every value twice, by independent routes.
    threads: how many; the default is all cores.
    device: part of an adapter's name, or its number.
    require_gpu: fail before any work unless a hardware GPU can be used.
    memory: the most to use, in bytes or as "4GB".
    checkpoint: a folder in which long jobs save their work, and from which they go on.
    verbose: add notes on which method and engines were chosen.
    progress: False for no bar in a notebook, or a function that takes the share that is done, from 0 to 1.
    """

    backend: str | None
    method: str | None
    verify: bool
    threads: Number | None
    device: Number | None
    require_gpu: bool
    memory: Number | None
    checkpoint: str | PathLike[str] | None
    verbose: bool
    progress: Progress


class Walks(Problem, Settings, total=False):
    """Both."""


class Analysis(Problem, total=False):
    """Those of the questions that need no engine."""

    threads: Number | None
    memory: Number | None
    progress: Progress


ANALYSIS = frozenset(Analysis.__annotations__)
WALKS = frozenset(Walks.__annotations__)
SETTINGS = frozenset(Settings.__annotations__)


class Keywords:
    """A call's keywords as the compiled module takes them. A value of `None` is as good as left out."""

    __slots__ = ("checkpoint", "masks", "modulus", "progress", "words")

    def __init__(self, more: Mapping[str, Any] | None = None, known: Collection[str] = (), /, **named: Any) -> None:
        """`more` are the user's `**keywords`, each of which must be `known`."""
        if more:
            for keyword in more:
                if keyword not in known:
                    raise _unknown(keyword, [*named, *known])
            named.update(more)
        self.words: dict[str, str] = {}
        self.masks: _boards.Masks = {}
        self.modulus: int | None = None
        self.checkpoint: str | None = None
        self.progress: Progress = True
        hole = named.pop("hole", None)
        for keyword, value in named.items():
            if value is None:
                continue
            if keyword == "board":
                self.words[keyword], self.masks = _boards.write(value, hole)
            elif keyword == "mod" and (modulus := _values.as_integer(value)) is not None:
                self.modulus = modulus
            elif keyword == "checkpoint":
                self.checkpoint = _values.path(keyword, value)
            elif keyword == "progress":
                self.progress = value if callable(value) else bool(_values.switch(keyword, value))
            elif (word := _values.WRITERS[keyword](keyword, value)) is not None:
                self.words[keyword] = word
        if "legal" in self.words and "probability" in named and "probability" not in self.words:
            raise InputError("legal: it changes the walk's chances, and no count; add probability=True, or drop it")

    def without_settings(self) -> "Keywords":
        """The same question, to be asked on any machine."""
        plain = Keywords()
        plain.words = {keyword: word for keyword, word in self.words.items() if keyword not in SETTINGS}
        plain.masks, plain.modulus = self.masks, self.modulus
        return plain


def _unknown(keyword: str, known: list[str]) -> InputTypeError:
    from difflib import get_close_matches

    hint = "".join(f" (did you mean {close}=?)" for close in get_close_matches(keyword, known, 1, 0.7))
    return InputTypeError(f"{keyword}: there is no such keyword here{hint}; there are {', '.join(sorted(known))}")
