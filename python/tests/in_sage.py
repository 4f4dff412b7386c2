"""Sage's values go in, and what comes out works in its arithmetic. `test_containers.py` runs this file."""

import pickle
from math import comb

import pytest
from passagemath_modules import QQ, ZZ, Integer, Mod, Set, matrix, vector
from plain import box, ends

import turanga

MOVES = [(1, 0), (-1, 0), (0, 1), (-1, -1)]


def test_vectors_matrices_and_sets() -> None:
    walks = ends(box(3, 5), MOVES, (0, 1), 6)
    for moves in (matrix(MOVES), matrix(QQ, MOVES, sparse=True), list(map(vector, MOVES)), Set(MOVES)):
        found = turanga.count(vector([3, 5]), Integer(6), moves=moves, start=vector([0, 1]), end=matrix([[0, 3]]))
        assert found == walks[0, 3]
    assert turanga.map((3, 5), 6, moves=MOVES, start=(0, 1))[vector([0, 3])] == walks[0, 3]
    assert turanga.count(matrix([[0, 0, 0], [0, 1, 0], [0, 0, 0]]), 10, hole=Integer(1), start="all") == 8 * 2**10


def test_what_is_not_a_list_of_integers_is_refused() -> None:
    for moves in (ZZ["x"]([1, 2, 3]), vector([1, 0]), [(Mod(-1, 7), 0)], [(QQ(1) / 2, 0)]):
        with pytest.raises(turanga.InputError, match=r"^moves: "):
            turanga.count(board=5, steps=2, moves=moves)


def test_terms() -> None:
    central = [comb(2 * n, n) for n in range(30)]
    assert turanga.guess(vector(central)).coefficients == [[-2, -4], [1, 1]]
    found = turanga.guess([QQ(term) / 4**n for n, term in enumerate(central)][2:], offset=Integer(2))
    assert (found.coefficients, found.initial) == ([[-1, -2], [2, 2]], [QQ(3) / 8])
    found = turanga.guess([Mod(term, 10007) for term in central])
    assert (found.coefficients, found.mod) == ([[10005, 10003], [1, 1]], 10007)


def test_results_work_in_its_arithmetic() -> None:
    sixteenth = QQ(1) / 16
    chance = turanga.count(board=3, start="corner", steps=2, probability=True)
    rows = turanga.table(board=3, start="corner", steps=range(3), probability=True)
    assert (chance == sixteenth, chance + sixteenth == QQ(1) / 8, rows[2].probability == sixteenth) == (True,) * 3
    assert (repr(rows).split()[-1], pickle.loads(pickle.dumps(rows))) == ("1/16", rows)
    assert ">Probability<" in rows.plot().svg()
    assert turanga.expect(board=4, start="corner") * Integer(43) == Integer(62)
    assert sum(matrix(turanga.map(board=5, steps=7, probability=True, legal=True).probabilities).list()) == Integer(1)
    assert turanga.count(board=3, start="corner", steps=100) / Integer(2) ** 101 == QQ(1) / 2
    assert abs(turanga.growth(board=3, start="corner") * sixteenth - QQ(1) / 8) < 1e-11
