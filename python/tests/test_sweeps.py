"""Running a sweep, and loading its folder."""

import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from plain import KNIGHT, box, ends, on_five

import turanga
from turanga import sweep


def test_a_file_runs_resumes_and_loads(tmp_path: Path) -> None:
    (spec := tmp_path / "spec.toml").write_text("boards = '5..7:2'\nsteps = ['0..3', 20000]\nprobability = true")
    assert sweep.run(spec, tmp_path / "results") == sweep.Summary(computed=2, reused=0, waiting=0)
    assert sweep.run(str(spec), tmp_path / "results", threads=1).reused == 2
    rows = sweep.load(tmp_path / "results")
    assert [row.count for row in rows[:5]] == [on_five(steps) for steps in (0, 1, 2, 3, 20_000)]
    assert (rows[2].probability, rows[2].piece) == (Fraction(24, 64), "knight")
    assert pickle.loads(pickle.dumps(rows)) == rows


def test_a_dict_takes_pythons_values(tmp_path: Path) -> None:
    mask, moves = np.array([[True] * 4, [True, False, True, True], [True] * 4]), [(0, 1), (1, 0), (-1, -1)]
    spec = {
        "boards": [mask],
        "pieces": (1, 2),
        "moves": moves,
        "starts": [(0, 0), (2, 3)],
        "mod": [None, 7],
        "steps": 9,
    }
    sweep.run(spec, tmp_path)
    frame = sweep.load(tmp_path).to_pandas()
    exact = [
        ends(lambda square: box(3, 4)(square) and square != (1, 1), piece, start, 9).total()
        for piece in (KNIGHT, moves)
        for start in ((0, 0), (2, 3))
    ]
    assert list(frame["count"]) == [count for whole in exact for count in (whole, whole % 7)]
    assert list(frame["mod"]) == [None, 7] * 4


def test_an_unfinished_sweep_loads_only_when_asked(tmp_path: Path) -> None:
    done = sweep.run({"boards": range(5, 20, 2), "steps": 5}, tmp_path, shard=(1, 2)).computed
    with pytest.raises(turanga.InputError, match=f"{8 - done} of 8 jobs .* partial=True"):
        sweep.load(tmp_path)
    with pytest.warns(turanga.Note, match="rows are missing"):
        assert len(sweep.load(tmp_path, partial=True)) == done


def test_text_in_a_dict_stays_text(tmp_path: Path) -> None:
    with pytest.raises(turanga.InputError, match=r"^spec: line 3, `pieces`"):
        sweep.run({"boards": 5, "steps": 1, "pieces": 'king"]\nverify = ["true'}, tmp_path)
