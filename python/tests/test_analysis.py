"""Growth, mean times, reach and guessing."""

import pickle
from fractions import Fraction
from math import comb, cos, pi
from pathlib import Path

import pytest
import sympy

import turanga

CENTRAL = [comb(2 * n, n) for n in range(30)]


def test_a_guess_from_terms_in_every_form(tmp_path: Path) -> None:
    found = turanga.guess(CENTRAL)
    assert (found.coefficients, found.order, found.degree) == ([[-2, -4], [1, 1]], 1, 1)
    (file := tmp_path / "b000984.txt").write_text("".join(f"{n} {term}\n" for n, term in enumerate(CENTRAL)))
    assert turanga.guess(file) == turanga.guess(str(CENTRAL)[1:-1]) == pickle.loads(pickle.dumps(found)) == found
    assert turanga.guess(CENTRAL[3:], offset=3).coefficients == found.coefficients
    assert turanga.guess([term % 10007 for term in CENTRAL], mod=10007).coefficients == [[10005, 10003], [1, 1]]
    a, n = sympy.Function("a"), sympy.Symbol("n")
    assert found.to_sympy() == (n + 1) * a(n + 1) + (-4 * n - 2) * a(n)


def test_a_guess_from_fractions_and_with_an_offset() -> None:
    chances = [Fraction(term, 4**n) for n, term in enumerate(CENTRAL)]
    text = ", ".join(map(str, chances[2:]))
    for terms in (chances[2:], list(map(sympy.Rational, chances[2:])), text):
        found = turanga.guess(terms, offset=2)
        assert (found.coefficients, found.initial, found.offset) == ([[-1, -2], [2, 2]], [Fraction(3, 8)], 2)


def test_a_guess_from_a_table() -> None:
    rows = turanga.table(board="infinite", piece="wazir", end="start", steps=range(0, 60, 2))
    assert turanga.guess(rows).coefficients == [[-4, -16, -16], [1, 2, 1]]  # binomial(2n, n)^2
    assert turanga.guess(turanga.table(board="infinite", steps=range(5, 30))).offset == 5
    with pytest.raises(turanga.InputError, match="not one sequence"):
        turanga.guess(turanga.table(board=[5, 7], steps=range(30)))


def test_no_guess() -> None:
    with pytest.raises(turanga.NoAnswerError):
        turanga.guess(list(sympy.primerange(200)))
    with pytest.raises(turanga.InputError, match=r"^terms: "):
        turanga.guess([float(term) for term in range(10**17, 10**17 + 30)])
    with pytest.raises(turanga.InputError, match=r"^mod: "):
        turanga.guess(CENTRAL, mod=10)


def test_growth_is_a_float_between_its_bounds() -> None:
    rate, exact = turanga.growth(board=101, piece="wazir"), 4 * cos(pi / 102)
    assert (isinstance(rate, float), rate.lower <= exact <= rate.upper, repr(rate)) == (True, True, f"{exact:.11f}")
    assert rate == pytest.approx(exact, rel=1e-11)


def test_mean_times() -> None:
    assert turanga.expect(board=9, moves=[1, -1], start=2) == 3 * 7  # the gambler's ruin
    assert turanga.expect(board=8, start="corner", legal=True, end="start") == Fraction(
        336, 2
    )  # all moves over its own
    with pytest.raises(turanga.NoAnswerError, match="never leave"):
        turanga.expect(board=5, wrap="torus")


def test_legal_probabilities() -> None:
    assert turanga.count(board=3, start="corner", end="start", steps=2, probability=True, legal=True) == Fraction(1, 2)
    chances = turanga.map(board=5, steps=7, probability=True, legal=True)
    assert (chances.to_numpy().sum(), type(chances[0, 1])) == (1, Fraction)


def test_reach_and_shortest_routes() -> None:
    rows = turanga.reach(board="infinite", piece="king", steps=range(30), cumulative=True)
    assert [row.count for row in rows] == [(2 * steps + 1) ** 2 for steps in range(30)]
    routes = turanga.map(board=8, start="corner", steps="shortest")
    assert routes.distances is not None
    assert (routes.distances[7][7], routes[7, 7]) == (6, 108)
    assert routes.svg() != routes.svg(show="counts")
    assert turanga.map(board=3, start="corner", steps="shortest").distances == [[0, 3, 2], [3, None, 1], [2, 1, 4]]
