"""Other libraries' containers are taken for what they hold, or refused."""

import subprocess
import sys
from array import array
from collections import Counter, deque
from collections.abc import Iterator
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import sympy
from plain import box, ends

import turanga
from turanga import sweep, tour

MOVES = [(1, 0), (-1, 0), (0, 1), (-1, -1)]
WEIGHTS = dict(zip(MOVES, (2, 3, 5, 7), strict=True))
CENTRAL = [comb(2 * n, n) for n in range(30)]
# (n + 1) a(n+1) = (4 n + 2) a(n)
OF_CENTRAL = [[-2, -4], [1, 1]]


class Labels:
    """Like a data frame of some other library, it yields what it does not hold."""

    def __iter__(self) -> Iterator[int]:
        return iter([0, 1])


def test_steps_in_every_container(tmp_path: Path) -> None:
    frame = pd.DataFrame(MOVES, columns=["x", "y"])
    plain: list[Any] = [
        set(MOVES),
        deque(MOVES),
        WEIGHTS.keys(),
        np.array(MOVES),
        sympy.Matrix(MOVES),
        pd.DataFrame(MOVES),
        pd.Series(MOVES, index=["E", "W", "N", "SW"]),
        frame,
        frame[["y", "x"]],
    ]
    weighted: list[Any] = [Counter(WEIGHTS), pd.Series(WEIGHTS), frame.assign(weight=list(WEIGHTS.values()))]
    for forms, moves in ((plain, MOVES), (weighted, WEIGHTS)):
        expected = ends(box(3, 5), moves, (0, 0), 7).total()
        assert [turanga.count((3, 5), 7, start="corner", moves=form) for form in forms] == [expected] * len(forms)
        for number, form in enumerate(forms):
            folder = tmp_path / f"{expected}-{number}"
            sweep.run({"boards": (3, 5), "starts": "corner", "moves": form, "steps": 7}, folder)
            assert [row.count for row in sweep.load(folder)] == [expected]


def test_squares_boards_and_tours_in_every_container() -> None:
    walks = ends(box(3, 5), MOVES, (0, 1), 6)
    for start in (array("i", [0, 1]), pd.Series([0, 1]), pd.Series({"column": 1, "row": 0})):
        found = turanga.count((3, 5), 6, moves=MOVES, start=start, end=pd.DataFrame([(0, 3), (2, 1)]))
        assert found == walks[0, 3] + walks[2, 1]
    ring = pd.DataFrame([[True] * 3, [True, False, True], [True] * 3])
    assert turanga.count(ring, 10, start="all") == 8 * 2**10
    assert [(row.board, row.steps) for row in turanga.table({7, 5}, pd.Series([3]))] == [("5x5", 3), ("7x7", 3)]
    grid = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]
    assert tour.check(pd.DataFrame(grid)).numbers == tour.check(tour.check(grid)).numbers == grid


@pytest.mark.parametrize(
    ("keyword", "value"),
    [
        ("moves", pd.Series({1: 2, -1: 3})),
        ("moves", pd.DataFrame({"x": [1, 0], "y": [0, 1], "cost": [2, 3]})),
        ("moves", pd.DataFrame({"x": [1, 1], "weight": [2, 3]})),
        ("moves", pd.Series(WEIGHTS).to_frame()),
        ("moves", [{0, 1}, {1, 2}]),
        ("moves", Labels()),
        ("start", pd.Series({"b": 1, "a": 2})),
        ("start", {1: 0, 2: 0}),
        ("end", {(1, 2): "home"}),
        ("steps", {1: 10, 2: 20}),
        ("steps", bytearray(b"5")),
        ("board", {5: "small"}),
        ("board", {"...", ".#."}),
        ("board", {(True, True), (True, False)}),
    ],
)
def test_what_has_two_readings_is_refused(keyword: str, value: Any) -> None:
    keywords: dict[str, Any] = {"board": 5, "steps": 2, keyword: value}
    with pytest.raises(turanga.InputError, match=f"^{keyword}: "):
        turanga.table(**keywords)


def test_terms_keep_their_indices() -> None:
    by_index = {n: CENTRAL[n] for n in range(29, 2, -1)}
    for terms in (by_index, pd.Series(by_index).sort_index(), sorted(by_index.items())):
        found = turanga.guess(terms)
        assert (found.coefficients, found.offset) == (OF_CENTRAL, 3)
    gappy = {n + n // 9: term for n, term in enumerate(CENTRAL)}
    assert turanga.guess(gappy, offset=0).coefficients == OF_CENTRAL
    for bad in (gappy, set(CENTRAL), pd.DataFrame({"a": CENTRAL}), {str(n): n for n in range(30)}, Labels()):
        with pytest.raises(turanga.InputError, match=r"^terms: "):
            turanga.guess(bad)


def test_a_guess_takes_the_index_that_varies_in_a_table() -> None:
    paths: dict[str, Any] = {"moves": [(1, 0), (0, 1)], "start": "corner", "steps": "any"}
    diagonal = turanga.guess(turanga.table("quarter-plane", each_end="x = y and 2 <= x <= 30", **paths))
    assert (diagonal.coefficients, diagonal.offset) == (OF_CENTRAL, 2)
    # The board of side n has the term n - 1.
    across = turanga.guess(turanga.table(range(4, 30), end="bottom-right", **paths))
    assert (across.coefficients, across.offset) == ([[2, -4], [0, 1]], 4)
    returns = turanga.guess(turanga.table("infinite", range(6, 60, 2), moves=[1, -1], end=0))
    assert (returns.coefficients, returns.offset, returns.stride, returns.shift) == (OF_CENTRAL, 3, 2, 0)
    assert "index 2 n" in repr(returns)
    with pytest.raises(turanga.InputError, match="offset="):
        turanga.guess(turanga.table(5, [n * n for n in range(20)]))


def test_a_guess_takes_the_modulus_of_a_table_and_no_probabilities(tmp_path: Path) -> None:
    walks: dict[str, Any] = {"board": "infinite", "steps": range(0, 60, 2), "moves": [1, -1], "end": 0}
    sweep.run({**walks, "mod": 10007}, tmp_path)
    for found in (
        turanga.guess(turanga.table(**walks, mod="10^4+7")[2:]),
        turanga.guess(turanga.table(**walks, mod=6 * 10007), mod=10007),
        turanga.guess(sweep.load(tmp_path)),
    ):
        assert (found.coefficients, found.mod) == ([[10005, 10003], [1, 1]], 10007)
    with pytest.raises(turanga.InputError, match=r"^mod: .* only modulo 10007"):
        turanga.guess(turanga.table(**walks, mod=10007), mod=10009)
    with pytest.raises(turanga.InputError, match=r"^terms: .* probabilities"):
        turanga.guess(turanga.table(**walks, probability=True))


def test_in_sage() -> None:
    """Importing Sage changes the type of a fraction, so it has a process of its own."""
    subprocess.run([sys.executable, "-m", "pytest", "--quiet", Path(__file__).with_name("in_sage.py")], check=True)
