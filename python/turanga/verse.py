"""Verses that hide a knight's tour. One verse is written row by row on a board, and a tour reads another off it.

>>> pair = example("desika")
>>> solve(pair.board, pair.reading).fits[0].tour.title
"Rudrata's tour"
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from . import _native, _values
from . import tour as _tours
from ._calls import NO_KEYWORDS, Handle, call
from ._errors import NoAnswerError, refuse
from ._keywords import Board, Keywords, Number
from ._pictures import Picture, heading
from .tour import Fault, Tour

__all__ = ["Example", "Fit", "Mismatch", "Solutions", "Verse", "example", "patterns", "read", "solve"]


class Verse:
    """A verse on a board, with a syllable, or an English word, on each square. It prints with a row on each line.

    text: the verse as it was written, with its lines, word gaps and punctuation.
    """

    text: str
    script: str
    syllables: list[str]

    def __init__(self, handle: Handle[_native.Verse], board: Keywords) -> None:
        """Verses come from `read` and `example`."""
        self._handle, self._board = handle, board
        self._rows, self.text, self.script, self.syllables = call(handle.get().fields)

    @property
    def meaning(self) -> str | None:
        """For a built-in verse, a language model's paraphrase of published translations."""
        return call(self._handle.get().meaning)

    @property
    def grid(self) -> list[list[str | None]]:
        """The syllables row by row, with `None` for a hole."""
        return call(self._handle.get().grid, self._board)

    def in_script(self, script: str) -> Verse:
        """The same verse in another script, such as "iast" or "kannada"."""
        return Verse(Handle(partial(_in_script, self._handle, script)), self._board)

    def along(self, tour: Tour | str) -> Verse:
        """The verse that a tour, or the historical tour of that name, reads off the board."""
        return Verse(Handle(partial(_along, self._handle, _tour(tour))), self._board)

    def figures(self, match: str = "sound") -> list[str]:
        """The classical figures that it forms. Syllables match by "sound" or by "exact" spelling."""
        return [figure for figure, pairs in call(self._handle.get().figures, Keywords(match=match)) if not pairs]

    def near_misses(self, match: str = "sound") -> dict[str, list[tuple[int, int]]]:
        """The figures that it nearly forms, each with the pairs of syllables that differ, numbered from 1."""
        return {figure: pairs for figure, pairs in call(self._handle.get().figures, Keywords(match=match)) if pairs}

    def svg(self, tour: Tour | Fault | str, *, title: str | None = None) -> str:
        """The board with a tour over it, and the verse that the tour spells. A `Fault` is drawn in red."""
        if isinstance(tour, Fault):
            return call(self._handle.get().draw_fault, NO_KEYWORDS, tour._handle.get(), tour._heading(title))
        return _Question(self).draw(_tour(tour), title, is_page=False)

    def html(self, tour: Tour | str, *, title: str | None = None) -> str:
        """A web page in one file, on which a pupil watches the tour or looks for it."""
        return _Question(self).draw(_tour(tour), title, is_page=True)

    def _repr_html_(self) -> str:
        from html import escape

        rows = ("".join(f"<td>{escape(cell or '')}</td>" for cell in row) for row in self.grid)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Verse):
            return NotImplemented
        return (self._rows, self.script, self.syllables) == (other._rows, other.script, other.syllables)

    def __str__(self) -> str:
        return self._rows

    def __repr__(self) -> str:
        return f"<Verse of {len(self.syllables)} syllables in {self.script}: {' '.join(self.syllables[:8])} ...>"


@dataclass(frozen=True)
class _Question:
    """What a picture is drawn from: a board, and any second verse with the keywords of its search."""

    board: Verse
    reading: Verse | None = None
    match: str = "sound"
    to: str | None = None

    def draw(self, tour: Tour, title: str | None, *, is_page: bool, show: int | None = None) -> str:
        reading = None if self.reading is None else self.reading._handle.get()
        default = "" if is_page else tour.title
        shown = default if title is None else heading(title)
        given = Keywords(match=self.match, to=self.to, show=show)
        return call(self.board._handle.get().draw, given, tour._native, reading, shown, is_page)


@dataclass(frozen=True)
class Example:
    """A classical pair: the verse on the `board`, and the one that the knight is to be `reading`."""

    name: str
    source: str
    board: Verse
    reading: Verse


@dataclass(frozen=True)
class Mismatch:
    """A step, from 1, at which the board and the verse have different syllables."""

    step: int
    board: str
    verse: str


@dataclass(frozen=True)
class Fit(Picture):
    """A tour, and where it fails to read the verse."""

    tour: Tour
    mismatches: list[Mismatch]
    _question: _Question = field(repr=False)

    def svg(self, *, title: str | None = None) -> str:
        """The board with the tour over it and the mismatches in red, above both verses."""
        return self._question.draw(self.tour, title, is_page=False)

    def html(self, *, title: str | None = None) -> str:
        """A web page in one file, on which a pupil watches this tour or looks for it."""
        return self._question.draw(self.tour, title, is_page=True)


@dataclass(frozen=True)
class Solutions(Picture):
    """The tours that read a verse off a board or, unless `is_exact`, those with the fewest mismatches.

    is_complete: whether the search ran to its end. If not, more tours may be as good, but none is better.
    count: how many were found. `fits` has the first of them, with a historical tour in front.
    """

    is_exact: bool
    is_complete: bool
    fewest_mismatches: int
    count: int
    fits: list[Fit] = field(repr=False)

    def svg(self, *, title: str | None = None) -> str:
        """The picture of the first fit."""
        return self._first().svg(title=title)

    def html(self, *, title: str | None = None) -> str:
        """The page of the first fit, which lists as many tours as `fits` has."""
        first = self._first()
        return first._question.draw(first.tour, title, is_page=True, show=len(self.fits))

    def _first(self) -> Fit:
        if not self.fits:
            raise NoAnswerError("there is no tour to draw")
        return self.fits[0]

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if self.fits else None


def read(
    text: str | os.PathLike[str], *, board: Board = (4, 8), hole: Number | None = None, script: str | None = None
) -> Verse:
    """Read a verse that fills the board, from text or a `Path`. With no `script`, it is detected."""
    content = _values.read("text", text) if isinstance(text, os.PathLike) else _values.text("text", text).encode()
    given = Keywords(board=board, hole=hole, script=script)
    return Verse(Handle.compute(_native.verse_read, given, content), given)


def example(name: str = "desika") -> Example:
    """The verses of "desika", "rudrata" or "ratnakara", in Devanagari."""
    name, source, (board, reading) = call(_native.verse_example, NO_KEYWORDS, _values.text("name", name))
    return Example(name, source, read(board), read(reading))


def solve(
    board: Verse | str, reading: Verse | str, *, match: str = "sound", show: Number | None = 100, to: str | None = None
) -> Solutions:
    """Every knight's tour that reads the second verse off the first, or else the nearest ones.

    match: by "sound", or by "exact" spelling.
    show: how many of them to list, or `None` for all.
    to: the script of the mismatches and the pictures; the default is each verse's own.
    """
    first, second = (verse if isinstance(verse, Verse) else read(verse) for verse in (board, reading))
    question = _Question(first, second, match, to)
    given = Keywords(match=match, show=show, to=to)
    found = call(_native.verse_solve, given, first._handle.get(), second._handle.get())
    found["fits"] = [
        Fit(Tour(native, None, title), [Mismatch(*at) for at in mismatches], question)
        for native, title, mismatches in found["fits"]
    ]
    return Solutions(**found)


def patterns(*, tour: Tour | str | None = None, figure: str | None = None) -> list[list[list[int | None]]]:
    """How to write a verse that reads as itself along a tour or a figure: one syllable for each number in a grid."""
    if (tour is None) == (figure is None):
        refuse("tour", tour, "either tour= or figure=")
    return call(_native.verse_patterns, Keywords(figure=figure), None if tour is None else _tour(tour)._native)


def _tour(tour: Any) -> Tour:
    if not isinstance(tour, Tour | str):
        refuse("tour", tour, "a Tour, 'rudrata' or 'ratnakara'")
    return tour if isinstance(tour, Tour) else _tours.named(tour)


def _in_script(verse: Handle[_native.Verse], script: str) -> _native.Verse:
    return call(verse.get().in_script, Keywords(script=script))


def _along(verse: Handle[_native.Verse], tour: Tour) -> _native.Verse:
    return call(verse.get().along, NO_KEYWORDS, tour._native)
