"""Bad input raises a typed exception that names its keyword."""

import itertools
import random
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import turanga

BAD: dict[str, list[Any]] = {
    "board": [
        0,
        -5,
        5.5,
        True,
        None,
        "",
        "infinit",
        [],
        [5, 7],
        (5,),
        (5, 0),
        10**5000,
        b"5",
        Path("missing"),
        "@missing",
    ],
    "steps": [-1, 2**64, 2.5, "many", "any", range(3), range(0), "\ud800", object(), float("nan"), 10**5000],
    "mod": [0, -7, "p", 0.5, 1 << (1 << 21)],
    "start": [(9, 9), "z9", (1.5, 2), {1, 2}, ()],
    "end": [(5, 0), "nowhere"],
    "piece": ["knigt", (1, 2, "x"), (1, 5000)],
    "moves": [[], [(1, 0), "left"], 3, [(1, 10**30)], (1, 0), {(1, 0): 0}, [(1, 0), (1, 0, 0)]],
    "dimensions": [0, 5],
    "where": ["x*y > 0", "x > 9", "z > 0", 1],
    "legal": [True],
    "wrap": ["sphere", True],
    "hole": ["#"],
    "cumulative": ["no"],
    "backend": ["cuda"],
    "method": [3, "closed-form"],
    "device": ["no such card"],
    "threads": [0, 10**6],
    "memory": ["lots", -1],
    "checkpoint": [7, "a\0b", __file__],
    "progress": ["yes"],
    "modulus": [7],
}


def refusal(function: Any, keyword: str, **keywords: Any) -> str:
    with pytest.raises(turanga.InputError) as caught:
        function(**keywords)
    assert isinstance(caught.value, ValueError)
    assert str(caught.value).startswith(f"{keyword}: ")
    assert "--" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("keyword", BAD)
def test_the_message_names_the_keyword(keyword: str) -> None:
    for value in BAD[keyword]:
        refusal(turanga.count, keyword, **{"board": 5, "steps": 3, keyword: value})


def test_keywords_that_do_not_fit_together() -> None:
    assert "piece=" in refusal(turanga.count, "moves", board=5, steps=1, piece="king", moves=[(1, 0)])
    refusal(turanga.count, "wrap", board="infinite", steps=1, wrap="torus")
    refusal(turanga.table, "steps", board=(3, 5), steps="n-1")
    refusal(turanga.table, "steps", board=5, steps=itertools.count())
    refusal(turanga.growth, "board", board="infinite")
    refusal(turanga.map, "end", board=5, steps=2, end="corner")
    refusal(turanga.tour.find, "start", board=8, start=(9, 9))
    refusal(turanga.recurrence, "offset", board=5, offset=70_000)
    refusal(turanga.tour.find, "time_limit", board=5, time_limit=-1)


def test_a_mask_is_never_guessed_at() -> None:
    for mask in (["11", "11"], np.ones((3, 3), int), [[0, 1], [1, 0]]):
        assert "hole=" in refusal(turanga.table, "board", board=mask, steps=1)
    refusal(turanga.count, "board", board=[[True, True], [True]], steps=1)
    refusal(turanga.count, "board", board=np.ones((2, 2, 2), bool), steps=1)


def test_an_unknown_keyword_is_a_type_error_with_a_hint() -> None:
    with pytest.raises(TypeError, match="did you mean start="):
        turanga.count(board=5, steps=1, strat="corner")  # type: ignore[call-overload]


def test_a_job_past_a_limit_is_refused_with_remedies_as_keywords() -> None:
    with pytest.raises(turanga.TooLargeError, match="mod="):
        turanga.table(board=5, steps=10**18)
    with pytest.raises(turanga.TooLargeError, match="memory="):
        turanga.map(board=2001, steps=2000, memory="1MB")


@pytest.mark.filterwarnings("ignore::turanga.Note")
def test_random_keywords_give_a_result_or_an_input_error() -> None:
    rng = random.Random(17)
    values = [*range(-1, 6), *(value for keyword in BAD for value in BAD[keyword]), (1, 2), [(0, 1)], "all", "torus"]
    functions: list[Any] = [turanga.count, turanga.table, turanga.map, turanga.estimate, turanga.reach]
    keywords = [*turanga.Problem.__annotations__, "board", "steps", "mod"]
    refused = 0
    for _ in range(1500):
        try:
            changes = {keyword: rng.choice(values) for keyword in rng.sample(keywords, rng.randint(1, 2))}
            rng.choice(functions)(**{"board": 5, "steps": 3, **changes})
        except turanga.InputError:
            refused += 1
    assert 0 < refused < 1500


def test_a_missing_optional_package_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        turanga.table(board=5, steps=1).to_pandas()
