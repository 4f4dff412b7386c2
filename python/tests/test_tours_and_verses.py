"""Tours and verses."""

import pickle
from itertools import pairwise
from pathlib import Path

import pytest
from plain import KNIGHT

import turanga
from turanga import paths, tour, verse

THREE_BY_FOUR = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]


def test_a_found_tour_visits_every_square_by_knights_moves() -> None:
    found = tour.find(board=(260, 270), start=(3, 4), closed=True, seed=2)
    path = found.path
    assert (found.is_closed, path[0], len(set(path)), len(found)) == (True, (3, 4), 260 * 270, 260 * 270)
    assert all((c - a, d - b) in KNIGHT for (a, b), (c, d) in pairwise([*path, path[0]]))
    assert found.to_numpy()[path[99]] == 100


def test_no_tour_comes_with_its_reason() -> None:
    with pytest.raises(turanga.NoAnswerError, match="colour"):
        tour.find(board=7, closed=True)
    with pytest.raises(turanga.NoAnswerError):
        tour.check([[1, 2], [3, 4]])


def test_published_counts() -> None:
    assert (tour.count(board=6, closed=True, threads=1), tour.count(board=5, directed=True)) == (9862, 1728)
    assert [row.count for row in tour.table(board=(4, range(4, 9)))] == [0, 82, 744, 6378, 31088]
    assert len(set(tour.find_all(board=(4, 5)))) == 82


def test_counts_are_reduced_verified_and_saved(tmp_path: Path) -> None:
    assert tour.count(board=6, closed=True, mod=1000, verify=True, checkpoint=tmp_path) == 862
    assert any(tmp_path.iterdir())
    assert [(row.count, row.mod) for row in tour.table(board=(4, range(5, 7)), mod="10^2")] == [(82, 100), (44, 100)]
    with pytest.raises(turanga.InputError, match=r"^mod: "):
        tour.find(board=6, mod=7)  # type: ignore[call-arg]


def test_published_paths() -> None:
    """OEIS A289204 and A234622."""
    assert [(row.steps, row.count) for row in paths.table(board=range(3, 6))] == [
        (None, 56),
        (None, 14980),
        (None, 19005336),
    ]
    assert "nxn" in paths.table(board=range(3, 6)).plot().svg()
    assert paths.count(board=4, piece="king", closed=True) == 136597


def test_a_strips_recurrence_survives_pickling() -> None:
    """A wazir's cycle on three rows turns one of two ways between each pair of columns."""
    found = pickle.loads(pickle.dumps(tour.recurrence(rows=3, piece="wazir", closed=True)))
    assert (found.signature, found.numerator) == ([0, 2], [0, 0, 1])
    assert found.format().startswith("a(t) = 2 a(t-2)")


def test_a_tour_is_read_in_every_form(tmp_path: Path) -> None:
    read = tour.check(THREE_BY_FOUR)
    (file := tmp_path / "tour.txt").write_text(str(read))
    assert read.numbers == THREE_BY_FOUR
    assert [tour.check(read.path), tour.check(read.to_numpy(int)), tour.check(file), tour.check(str(read))] == [
        read
    ] * 4
    assert read.format("roman").split()[:4] == ["I", "IV", "VII", "X"]


def test_zeros_are_holes_only_if_few_or_named() -> None:
    sparse = [[1, 0, 0, 0, 3], [0, 0, 2, 0, 0], [0, 0, 0, 4, 0], [0, 5, 0, 0, 0]]
    with pytest.raises(turanga.InputError, match=r"^tour: .*hole="):
        tour.check(sparse)
    assert tour.check(sparse, hole=0).path == [(0, 0), (1, 2), (0, 4), (2, 3), (3, 1)]


def test_ratnakaras_tour_doubles_into_a_cycle() -> None:
    assert any(doubled.is_closed and doubled.size == (8, 8) for doubled in tour.named("ratnakara").doublings())


def test_desikas_verses_hide_rudratas_tour() -> None:
    pair = verse.example("desika")
    solutions = verse.solve(pair.board, pair.reading)
    assert (solutions.is_exact, solutions.fits[0].tour) == (True, tour.named("rudrata"))
    assert str(pair.board.along("rudrata").in_script("iast")).startswith("sthitāsamayarājatpā")
    assert pair.board.grid[0][0] == pair.board.syllables[0] == "स्थि"
    assert "<html" in solutions.fits[0].html()


def test_a_slip_is_a_mismatch() -> None:
    reading = "sthitā samayarājatpāgatarā modake gavi | duraṃhasāṃ sannatādā sādhyātāpakarāsarā"
    solutions = verse.solve(verse.example().board, reading, show=1)
    assert (solutions.is_exact, [fit.mismatches for fit in solutions.fits]) == (
        False,
        [[verse.Mismatch(12, "मा", "mo")]],
    )


def test_verses_keep_their_word_gaps_and_have_a_meaning() -> None:
    pair = verse.example()
    half = "duraṃhasāṃ sannatādā sādhyātāpakarāsarā ||"
    assert pair.reading.in_script("iast").text.endswith(f"gavi |\n{half}")
    assert "sandals" in str(pair.board.meaning)
    assert pair.board.along("ratnakara").meaning is None
    solutions = verse.solve(pair.board, pair.reading, to="iast")
    assert half in solutions.svg()
    assert solutions.html().count("<option") == 2
    assert verse.solve(pair.board, pair.reading, show=1).html().count("<option") == 1
    with pytest.raises(turanga.InputError, match=r"^to: "):
        verse.solve(pair.board, pair.reading, to="english")


def test_a_faulty_tour_draws_itself() -> None:
    assert tour.fault(THREE_BY_FOUR) is None
    numbers = [[step if step and step < 9 else 0 for step in row] for row in tour.named("rudrata").numbers]
    fault = tour.fault(numbers, hole="#")
    assert fault is not None
    assert str(fault) == "the square 0,1 of the 4x8 board is never visited"
    assert ">VIII<" in pickle.loads(pickle.dumps(fault)).svg(numerals="roman")
    assert fault.png().startswith(b"\x89PNG")
    assert all(text in verse.example().board.svg(fault) for text in ("स्थि", "never visited"))


def test_figures_and_patterns() -> None:
    assert "turanga" in verse.example("rudrata").board.figures()
    (pattern,) = verse.patterns(tour="rudrata")
    assert {group for row in pattern for group in row} == {1, 2, 3, 4}
    with pytest.raises(turanga.InputError, match=r"^script: "):
        verse.read("a", script="klingon")
