"""Asymptotics, the kinds of guess, and the analysis of a sweep."""

import pickle
from math import comb, factorial, pi, sqrt
from pathlib import Path

import pytest
import sympy

import turanga

CATALAN = [comb(2 * n, n) // (n + 1) for n in range(30)]


@pytest.mark.parametrize("kind", ["differential", "algebraic"])
def test_the_closed_form_solves_the_guessed_equation(kind: str) -> None:
    found = turanga.guess(CATALAN, kind=kind)
    x = sympy.Symbol("x")
    residual = found.to_sympy().subs(sympy.Function("F")(x), (1 - sympy.sqrt(1 - 4 * x)) / (2 * x)).doit()
    assert (found.kind, found.order, sympy.simplify(residual)) == (kind, 2, 0)
    assert pickle.loads(pickle.dumps(found)).format("latex") == found.format("latex")


def test_an_unknown_kind() -> None:
    with pytest.raises(turanga.InputError, match=r"^kind: .*algebraic"):
        turanga.guess(CATALAN, kind="algebric")


def test_constant_coefficients_after_an_irregular_start() -> None:
    found, proven = turanga.guess(turanga.table(5, range(40))), turanga.recurrence(5)
    assert (found.signature, found.valid_from) == (proven.signature, 1)
    assert found.generating_function == (proven.numerator, proven.denominator)


def test_asymptotics_of_a_table() -> None:
    found = turanga.asymptotics(turanga.table("half-line", range(0, 120, 2), moves=[1, -1], end=0))
    assert (float(found.rho), found.alpha.exact, found.period, found.stride) == (4, "-3/2", 1, 2)
    assert abs(found.constants[0].value - 1 / sqrt(pi)) <= found.constants[0].error < 1e-10
    copy = pickle.loads(pickle.dumps(found))
    assert copy == found
    assert "&lt;b" in copy.svg("<b>")
    assert copy.png().startswith(b"\x89PNG")


def test_no_asymptotics() -> None:
    with pytest.raises(turanga.NoAnswerError, match="factorial"):
        turanga.asymptotics(map(factorial, range(30)))
    with pytest.raises(turanga.InputError, match="residues"):
        turanga.asymptotics(turanga.table(5, range(40), mod=10007))


def test_a_sweep_becomes_a_data_frame(tmp_path: Path) -> None:
    turanga.sweep.run({"boards": "half-line", "moves": ["1 -1"], "steps": range(60), "mod": [None, 10007]}, tmp_path)
    frame = turanga.sweep.analyse(tmp_path, threads=1)
    # binomial(n, floor(n/2))
    assert (list(frame["terms"]), list(frame["algebraic_order"])) == ([60, 60], [2, 2])
    assert (frame["rho"][0], frame["alpha_exact"][0]) == (2, "-1/2")
    assert frame["constants"][0] == pytest.approx([sqrt(2 / pi)], rel=1e-12)
    assert list(frame["rho"].isna()) == [False, True]
