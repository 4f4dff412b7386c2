"""Dimensions, regions, weights and sets of ends."""

import random
from itertools import product
from math import comb
from pathlib import Path

import numpy as np
from plain import Square, box, ends

import turanga


def test_a_published_octant_walk() -> None:
    moves = np.array([(-1, -1, 1), (-1, 1, 0), (0, 1, -1), (1, 0, 1)])
    assert turanga.count(board="octant", moves=moves, steps=29) == 1385969645879384  # OEIS A148778


def test_random_weighted_walks_agree_with_the_plain_count() -> None:
    rng = random.Random(15)
    for _ in range(60):
        dimensions, steps = rng.randint(1, 4), rng.randint(0, 6)
        steps_of_one = list(product((-1, 0, 1), repeat=dimensions))
        moves = {move: rng.randint(1, 65535) for move in rng.sample(steps_of_one, 3)}
        walks = ends(lambda square: min(square) >= 0, moves, (0,) * dimensions, steps)
        listed: list[Square] = rng.sample(list(product(range(3), repeat=dimensions)), 2)
        assert turanga.count("orthant", steps, moves=moves) == walks.total()
        assert turanga.count("orthant", steps, moves=moves, end=listed) == sum(walks[end] for end in listed)
        found = turanga.map("orthant", steps, moves=moves)
        assert all(found[square] == count for square, count in walks.items())
        assert found.to_numpy().sum() == walks.total()


def test_regions_and_ends() -> None:
    catalan = turanga.table(board="infinite", moves=[1, -1], where="x >= 0", end=0, steps=range(0, 40, 2))
    assert [row.count for row in catalan] == [comb(2 * n, n) // (n + 1) for n in range(20)]
    assert turanga.count(board="half-line", moves=[1, -1], end="outside", steps=11) == 42
    assert turanga.count(board="infinite", moves=[1, -1], end=range(2, 5), steps=4) == 5
    assert turanga.count(board=3, dimensions=3, piece="king", steps=1) == 26


def test_each_end_and_any_length() -> None:
    rows = turanga.table(board="quarter-plane", moves=[(1, 0), (0, 1)], each_end="x = y and x <= 9", steps="any")
    assert [(row.end, row.steps, row.count) for row in rows] == [((n, n), None, comb(2 * n, n)) for n in range(10)]
    assert list(rows.to_pandas().columns) == ["board", "end", "steps", "count"]
    totals = turanga.table(board=[2, 3], moves=[(1, 0), (0, 1)], start="corner", end="bottom-right", steps="any")
    assert [row.count for row in totals] == [2, 6]
    assert turanga.count(board=(3, 3, 3), moves=np.eye(3, dtype=int), start="corner", end=(2, 2, 2), steps="any") == 90


def test_the_classes_of_a_box() -> None:
    moves = {(1, 0, 0): 2, (-1, 0, 0): 1, (0, 1, 1): 3, (0, -1, -1): 1}
    classes = turanga.classes(board=(2, 3, 4), moves=moves, start="corner")
    column = np.linalg.matrix_power(classes.to_numpy(), 9) @ classes.starts
    assert (np.shape(classes.colours), column @ classes.ends) == (
        (2, 3, 4),
        ends(box(2, 3, 4), moves, (0, 0, 0), 9).total(),
    )


def test_a_sweep_over_a_file_of_step_sets(tmp_path: Path) -> None:
    (file := tmp_path / "models.txt").write_text("dyck: 1 -1\nmotzkin: 1 0 -1")
    turanga.sweep.run({"boards": "half-line", "moves": file, "ends": "start", "steps": 10}, tmp_path / "out")
    rows = turanga.sweep.load(tmp_path / "out")
    assert [(row.name, row.count) for row in rows] == [("dyck", 42), ("motzkin", 2188)]
