"""Counts, tables and estimates, and the values that their keywords take."""

import random
import tracemalloc
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import sympy
from plain import KNIGHT, WALKS_OF_100_STEPS, box, ends, on_five

import turanga

RING = ["....", ".#..", "...."]


class Sage:
    """Like Sage's integers, it is a number only by `__index__`."""

    def __init__(self, value: int) -> None:
        self.value = value

    def __index__(self) -> int:
        return self.value


@pytest.mark.parametrize("settings", [{}, {"method": "stencil", "threads": 1}, {"method": "limbs", "memory": "1GB"}])
def test_a_published_count(settings: Any) -> None:
    assert turanga.count(board=5, steps=100, **settings) == WALKS_OF_100_STEPS


def test_random_problems_agree_with_the_plain_count() -> None:
    rng = random.Random(17)
    for _ in range(150):
        sides, steps = (rng.randint(1, 7), rng.randint(1, 7)), rng.randint(0, 25)
        moves = rng.sample([(a, b) for a in range(-2, 3) for b in range(-2, 3) if a or b], rng.randint(1, 9))
        start, end = (tuple(map(rng.randrange, sides)) for _ in range(2))
        walks, mod = ends(box(*sides), moves, start, steps), rng.randint(1, 2 ** rng.randint(1, 90))
        assert turanga.count(sides, steps, moves=moves, start=start) == walks.total()
        assert turanga.count(sides, steps, moves=moves, start=start, end=end, mod=mod) == walks[end] % mod


@pytest.mark.parametrize("number", [Sage, np.int32, np.uint64, sympy.Integer, float])
def test_anything_with_an_index_is_a_number(number: Any) -> None:
    five, ten, two = number(5), number(10), number(2)
    assert turanga.count(board=(five, five), steps=ten, start=(two, two), mod=number(1000), threads=two) == 808


def test_numbers_past_the_limit_of_decimal_conversion() -> None:
    exact = on_five(20_000)
    assert turanga.count(board=5, steps=20_000) == exact
    assert turanga.count(board=5, steps=20_000, mod=10**5000 + 1) == exact % (10**5000 + 1)
    assert turanga.to_decimal(-(10**5000)) == "-1" + "0" * 5000
    rows = turanga.table(board="infinite", steps=10_000, probability=True)
    assert repr(rows[0]) == "Row(board='infinite', steps=10000, count=<about 7.941e9030>, probability=Fraction(1, 1))"


def test_probabilities_and_running_totals() -> None:
    chance = turanga.count(board=5, steps=30, probability=True)
    assert (type(chance), chance, hash(chance)) == (Fraction, Fraction(on_five(30), 8**30), hash(chance + 0))
    assert turanga.count(board=5, steps=9, cumulative=True) == sum(map(on_five, range(10)))


def test_masks_in_every_form(tmp_path: Path) -> None:
    expected = ends(lambda square: box(3, 4)(square) and square != (1, 1), KNIGHT, (0, 0), 9).total()
    squares = np.array([[cell == "." for cell in row] for row in RING])
    (file := tmp_path / "ring, small.txt").write_text("\n".join(RING))
    forms: list[dict[str, Any]] = [
        {"board": RING},
        {"board": "\n".join(RING)},
        {"board": [list(row) for row in RING]},
        {"board": np.array(RING)},
        {"board": squares},
        {"board": squares.tolist()},
        {"board": ~squares, "hole": True},
        {"board": squares.astype(int), "hole": 0},
        {"board": squares.astype(float), "hole": np.int8(0)},
        {"board": [(0, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0, 0)], "hole": 1},
        {"board": ["0000", "0100", "0000"], "hole": 1},
        {"board": file},
        {"board": f"@{file}"},
    ]
    assert [turanga.count(**form, start="corner", steps=9) for form in forms] == [expected] * len(forms)


@pytest.mark.parametrize(
    ("board", "labels"),
    [
        (range(9, 4, -2), ["5x5", "7x7", "9x9"]),
        (np.array([7, 5]), ["5x5", "7x7"]),
        ((side for side in (5, 7)), ["5x5", "7x7"]),
        ((3, range(4, 6)), ["3x4", "3x5"]),
        ([(3, 4), (5, 5)], ["3x4", "5x5"]),
        (["3x4", "5x5"], ["3x4", "5x5"]),
        ([RING, "infinite", 5, ["..", ".#"]], ["5x5", "infinite", "@mask", "@mask2"]),
        ("5..7:2,infinite", ["5x5", "7x7", "infinite"]),
    ],
)
def test_lists_of_boards(board: Any, labels: list[str]) -> None:
    assert [row.board for row in turanga.table(board=board, start="corner", steps=1)] == labels


def test_steps_as_ranges_rules_and_shortest_routes() -> None:
    for steps in (range(10, 0, -3), [4, 1, 10, 7, 7], "1..10:3", np.arange(1, 11, 3)):
        assert [(row.steps, row.count) for row in turanga.table(5, steps)] == [(t, on_five(t)) for t in (1, 4, 7, 10)]
    assert [row.steps for row in turanga.table([5, 7], "n-1")] == [4, 6]
    routes = turanga.table([2, 8], "shortest", start="bottom-left", end="top-right")
    assert list(routes) == [turanga.Row("2x2", None, 0), turanga.Row("8x8", 6, 108)]


def test_a_data_frame_is_exact() -> None:
    frame = turanga.table(board=5, steps=range(101), probability=True).to_pandas()
    assert list(frame.columns) == ["board", "steps", "count", "probability"]
    assert list(frame.iloc[100]) == ["5x5", 100, WALKS_OF_100_STEPS, Fraction(WALKS_OF_100_STEPS, 8**100)]
    small = turanga.table(board=5, steps=range(25)).to_pandas()["count"]
    assert (small * small).sum() == sum(on_five(steps) ** 2 for steps in range(25))


def test_a_large_table_is_not_held_and_can_be_read_again() -> None:
    tracemalloc.start()
    rows = turanga.table(board=5, steps=range(0, 40_001, 2))
    size = sum(row.count.bit_length() // 8 for row in rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 8
    assert "the rest" in repr(rows)
    assert all(a.steps == b.steps == 2 * steps for steps, (a, b) in enumerate(zip(rows, rows, strict=True)))
    assert (len(rows), rows[-1].count) == (20_001, on_five(40_000))


def test_a_small_table_is_computed_once() -> None:
    reports: list[float] = []
    rows = turanga.table(board=range(5, 10, 2), steps=range(101), progress=reports.append)
    assert (len(list(rows)), reports[-1]) == (303, 1.0)
    reports.clear()
    assert (len(list(rows)), len(rows.to_pandas()), reports) == (303, 303, [])


def test_estimates() -> None:
    estimate = turanga.estimate(board="infinite", steps=10**6)
    assert (estimate.method, round(estimate.digits, -3)) == ("closed-form", 903_000)  # 8^t
    assert turanga.estimate(board=range(101, 200, 2), steps=999).seconds > turanga.estimate(101, 999).seconds
    assert turanga.estimate(board=1001, steps=1000, question="map").bytes > 10**7
    assert turanga.estimate(board=21, question="recurrence").method == "recurrence"


def test_a_checkpoint_is_a_folder_of_turangas_own(tmp_path: Path) -> None:
    assert turanga.count(board=5, steps=100, checkpoint=tmp_path / "new") == WALKS_OF_100_STEPS
    assert (tmp_path / "new" / "turanga-format-1").exists()


def test_notes_are_warnings_that_point_at_the_call() -> None:
    with pytest.warns(turanga.Note, match="centre is .* 4,4 on 8x8") as notes:
        assert turanga.count(board=8, steps=1) == 8
    assert [note.filename for note in notes] == [__file__]
    with pytest.warns(turanga.Note, match="rows run down"):
        assert turanga.count(board=5, moves="N E", steps=2) == 4
    with pytest.warns(turanga.Note, match="method closed-form"):
        turanga.count(board="infinite", steps=1, verbose=True)
