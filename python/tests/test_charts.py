"""Tables plot themselves."""

import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

import turanga


def texts(chart: turanga.Chart) -> list[str]:
    return [text.text or "" for text in ElementTree.fromstring(chart.svg()).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"board": [5, 7], "steps": range(600)}, "-b 5,7 -s 0..599"),
        ({"board": range(5, 12, 2), "steps": 9, "piece": "king"}, "-b 5..11:2 -s 9 -p king"),
        (
            {"board": 5, "steps": range(9), "each_end": "x=0", "probability": True, "legal": True},
            "-b 5 -s 0..8 --each-end x=0 --probability --legal",
        ),
    ],
)
def test_a_table_draws_what_the_command_does(keywords: dict[str, Any], flags: str) -> None:
    command = [sys.executable, "-m", "turanga", "table", "--format", "svg", *flags.split()]
    assert turanga.table(**keywords).plot().svg() == subprocess.check_output(command, text=True)


def test_a_sweep_draws_what_its_table_does(tmp_path: Path) -> None:
    turanga.sweep.run({"boards": [5, 7], "steps": range(9)}, tmp_path)
    rows = pickle.loads(pickle.dumps(turanga.sweep.load(tmp_path)))
    assert rows.plot().svg() == turanga.table(board=[5, 7], steps=range(9)).plot().svg()


def test_other_tables_plot_their_own_numbers() -> None:
    assert "Squares" in texts(turanga.reach(board="infinite", steps=range(9)).plot())
    assert {"Counts against board size: 3xn", "log10 of count"} <= {
        *texts(turanga.tour.table((3, range(7, 12))).plot())
    }


def test_a_chart_is_a_picture_like_the_others() -> None:
    with pytest.warns(turanga.Note, match="no middle"):
        rows = turanga.table(board=4, steps=range(5))
    chart = rows.plot()
    assert pickle.loads(pickle.dumps(chart)).svg() == chart._repr_svg_() == chart.svg()
    assert "&lt;b&gt;" in chart.svg(title="<b>")
    assert chart.png().startswith(b"\x89PNG")


def test_what_has_no_chart_is_refused() -> None:
    with pytest.raises(turanga.InputError, match=r"^mod: a residue"):
        turanga.table(board=5, steps=range(9), mod=7).plot()
    with pytest.raises(turanga.InputError, match="every count is zero"):
        turanga.table(board=3, steps=range(1, 9)).plot()
    with pytest.raises(turanga.InputError, match=r"^board: a mask"):
        turanga.tour.table(["...", ".#.", "..."]).plot()
