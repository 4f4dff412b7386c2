"""The examples in the docstrings, the manual and the notebook."""

import doctest
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from typing import Any

import nbclient
import nbformat
import pytest

import turanga

ROOT = Path(__file__).parents[2]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
notebooks: Any = nbformat


def test_the_docstrings() -> None:
    modules = [turanga, *(import_module(f"turanga.{found.name}") for found in pkgutil.iter_modules(turanga.__path__))]
    results = [doctest.testmod(module, optionflags=FLAGS) for module in modules]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 15


def test_everything_public_has_a_docstring() -> None:
    for module in (turanga, turanga.tour, turanga.paths, turanga.verse, turanga.sweep):
        assert [name for name in module.__all__ if not getattr(module, name).__doc__] == []


def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    for page in [ROOT / "README.md", ROOT / "python" / "README.md", *(ROOT / "docs").glob("*.md")]:
        blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        runner.run(doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, str(page), 0))
    assert (runner.failures, runner.tries > 15) == (0, True)


def outputs(notebook: Any, folder: Path) -> list[Any]:
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def test_the_example_notebook(tmp_path: Path) -> None:
    shown = outputs(notebooks.read(ROOT / "examples" / "walks.ipynb", as_version=4), tmp_path)
    assert {"text/html", "image/png", "image/svg+xml"} <= {kind for output in shown for kind in output.get("data", {})}
    assert not any("Note" in output.get("text", "") for output in shown)


def test_a_long_job_shows_a_bar_and_takes_it_away(tmp_path: Path) -> None:
    # The job takes hours. It is stopped once its bar is on display.
    source = """
import warnings, turanga
warnings.simplefilter("ignore")
publisher, seen = get_ipython().display_pub, []
publish = publisher.publish
def record(data, *more, **named):
    seen.append(data["text/html"])
    publish(data, *more, **named)
    if len(seen) == 2:
        raise TimeoutError
publisher.publish = record
try:
    turanga.count(board=9001, steps=20000)
except TimeoutError:
    print([html[:9] for html in seen])
"""
    bar, printed = outputs(notebooks.v4.new_notebook(cells=[notebooks.v4.new_code_cell(source)]), tmp_path)
    assert (bar["data"]["text/html"], printed["text"]) == ("", "['<progress', '<progress', '']\n")
