"""Maps, classes and recurrences, and what every result does: pickling and drawing."""

import pickle
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
import sympy
from plain import KNIGHT, WALKS_OF_100_STEPS, box, ends, on_five

import turanga


def test_a_map_has_every_squares_count() -> None:
    expected = ends(box(5, 7), KNIGHT, (1, 2), 60)
    found = turanga.map(board=(5, 7), start=(1, 2), steps=60)
    assert found.counts == [[expected[row, column] for column in range(7)] for row in range(5)]
    assert (np.asarray(found).sum(), found.to_numpy(float)[1, 2]) == (expected.total(), float(expected[1, 2]))
    with pytest.raises(OverflowError):
        found.to_numpy(np.int64)


def test_a_map_uses_the_boards_coordinates() -> None:
    found = turanga.map(board="infinite", steps=2)
    assert (found.origin, found.shape, found[0, 0], found[-4, -2]) == ((-4, -4), (9, 9), 8, 1)
    with pytest.raises(IndexError, match="outside the map"):
        found[-5, 0]
    holed = turanga.map(board=["..", ".#"], piece="wazir", start="corner", steps=1)
    assert (holed.counts, holed.to_numpy(int).tolist()) == ([[0, 1], [1, None]], [[0, 1], [1, 0]])


def test_the_matrix_gives_the_counts() -> None:
    classes = turanga.classes(board=5)
    assert (classes.tally, sum(classes.sizes), classes.degrees[classes.colours[2][2]]) == ("ends", 25, 8)
    assert (np.linalg.matrix_power(classes.to_numpy(), 100) @ classes.starts).sum() == WALKS_OF_100_STEPS
    back = turanga.classes(board=5, end="start")
    column = np.linalg.matrix_power(back.to_numpy(), 12) @ back.starts
    assert column @ back.ends == ends(box(5, 5), KNIGHT, (2, 2), 12)[2, 2]


def test_the_generating_function_expands_to_the_counts() -> None:
    recurrence, x = turanga.recurrence(board=5), sympy.Symbol("x")
    assert (recurrence.signature, recurrence.order, recurrence.valid_from) == ([0, 24, 0, -112], 4, 5)
    assert recurrence.growth == pytest.approx((12 + 32**0.5) ** 0.5, rel=1e-12)
    assert sympy.series(recurrence.to_sympy(), x, 0, 9).removeO() == sum(on_five(t) * x**t for t in range(9))
    assert sympy.cancel(turanga.recurrence(board=5, offset=2).to_sympy(x) / recurrence.to_sympy()) == x**2
    assert "a(n) = 24*a(n-2) - 112*a(n-4)" in recurrence.format("oeis")


def results() -> list[Any]:
    pair = turanga.verse.example()
    return [
        turanga.map(board=9, steps=40),
        turanga.classes(board=5),
        turanga.tour.find(board=["....", "....", "....", "...#"], piece="king"),
        turanga.verse.solve(pair.board, pair.reading),
        turanga.tour.find(board=1),
        turanga.tour.find(board=(1, 2), piece="wazir"),
        pair.board.along("rudrata").in_script("iast"),
        turanga.recurrence(board=5),
        turanga.table(board=5, steps=range(0, 20_000, 5)),
        turanga.estimate(board=5, steps=3),
        turanga.devices(),
        turanga.growth(board=5),
        turanga.map(board=5, steps="shortest"),
        turanga.map(board=5, steps=3, probability=True),
    ]


def test_results_survive_pickling() -> None:
    for result in results():
        copy = pickle.loads(pickle.dumps(result))
        assert (copy == result, repr(copy)) == (True, repr(result))
        for method in ("svg", "png", "format", "_repr_html_"):
            if hasattr(result, method) and not (method == "svg" and isinstance(result, turanga.verse.Verse)):
                assert getattr(copy, method)() == getattr(result, method)()
    error = pickle.loads(pickle.dumps(turanga.TooLargeError("steps: too many")))
    assert (type(error), str(error)) == (turanga.TooLargeError, "steps: too many")


def test_results_draw_themselves_and_a_title_stays_text() -> None:
    for result in results()[:4]:
        assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg")
        assert "<b>&</b>" in "".join(ElementTree.fromstring(result.svg(title="<b>&</b>")).itertext())
    assert all(result.png(title="<b>").startswith(b"\x89PNG") for result in results()[1:3])
    assert turanga.map(board=5, steps=3).png(log=True).startswith(b"\x89PNG")
    assert turanga.classes(board=5).dot().startswith("digraph")
    assert r"8 & 0 & 2 & 0 & 0 \\" in turanga.classes(board=5).latex()


def test_a_result_too_large_to_draw_falls_back_on_its_repr() -> None:
    classes = turanga.classes(board=41)
    assert classes._repr_svg_() is None
    with pytest.raises(turanga.TooLargeError, match="128"):
        classes.svg()
