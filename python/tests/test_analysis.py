"""Growth, mean times, reach and guessing."""

import pickle
from math import comb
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
        turanga.guess([float(term) for term in range(10**17, 10**17 + 30)])  # type: ignore[arg-type]
    with pytest.raises(turanga.InputError, match=r"^mod: "):
        turanga.guess(CENTRAL, mod=10)
