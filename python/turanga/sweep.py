"""Thousands of problems from one spec, saved in a folder as they finish.

>>> import tempfile
>>> with tempfile.TemporaryDirectory() as folder:
...     run({"boards": range(5, 10, 2), "steps": 10}, folder)
...     [row.count for row in load(folder)][:2]
Summary(computed=3, reused=0, waiting=0)
[2807808, 43152592]
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native, _spec, _values
from ._calls import NO_KEYWORDS, Handle, call, chunks
from ._chart import Plotter
from ._errors import InputError
from ._keywords import SETTINGS, Keywords, Number, Point, Progress, Settings
from ._optional import package
from ._rows import Chunk, Row, Table, make_rows
from ._watcher import warn

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

__all__ = ["Summary", "SweepRow", "analyse", "load", "run"]


@dataclass(frozen=True)
class Summary:
    """How many jobs were `computed`, were `reused` from the folder, and are split and `waiting` for other shards."""

    computed: int
    reused: int
    waiting: int


@dataclass(repr=False, unsafe_hash=True, kw_only=True)
class SweepRow(Row):
    """A row, with the choices that made its job. `name` is that of its step set."""

    where: str | None = None
    wrap: str = "none"
    name: str | None = None
    piece: str
    start: str
    mod: int | None = None
    cumulative: bool = False


def run(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    dir: str | os.PathLike[str],
    *,
    shard: Point | None = None,
    **settings: Unpack[Settings],
) -> Summary:
    """Run the jobs that a folder lacks. After Ctrl-C, another run goes on from what was saved.

    spec: the path of a TOML file, or its keys as a dict. A list there holds choices, each as `turanga.count` takes it.
    shard: (2, 8) runs the second of eight equal parts.
    settings: those of `turanga.Settings`. The folder is its own checkpoint.
    """
    text, file = (_spec.write(spec), None) if isinstance(spec, Mapping) else (None, _values.path("spec", spec))
    given = Keywords(settings, SETTINGS - {"checkpoint"}, spec=text, shard=shard)
    return Summary(*call(_native.sweep_run, given, file, _values.path("dir", dir)))


def load(dir: str | os.PathLike[str], *, partial: bool = False) -> Table[SweepRow]:
    """The rows in a sweep's folder, checked against their checksums. An unfinished sweep needs `partial`."""
    results = _open(dir, partial)
    return Table(lambda: _read(results), _plotter(results, dir))


def analyse(
    dir: str | os.PathLike[str],
    *,
    partial: bool = False,
    threads: Number | None = None,
    memory: Number | None = None,
    progress: Progress = True,
) -> pandas.DataFrame:
    """What `guess` and `asymptotics` find for each sequence in a sweep's folder, as a data frame.

    The columns are those of `turanga sweep analyse --format csv`. `constants` and `constants_error` hold lists.
    """
    library = package("pandas")
    rows = call(_open(dir, partial).analyse, Keywords(threads=threads, memory=memory, progress=progress))
    frame: pandas.DataFrame = library.DataFrame(map(_cells, rows))
    counts = [name for name in frame.columns if name.endswith(("_order", "_degree", "period"))]
    figures = ["rho", "rho_error", "alpha", "alpha_error"]
    return frame.astype(dict.fromkeys(counts, "Int64") | dict.fromkeys(figures, "float64"))


def _cells(row: dict[str, Any]) -> dict[str, Any]:
    cells = {"name": row["name"], "terms": row["terms"]}
    for kind, shape in zip(("recurrence", "differential", "algebraic"), row["equations"], strict=True):
        cells[f"{kind}_order"], cells[f"{kind}_degree"] = shape or (None, None)
    found = row["asymptotics"] or {}
    for name in ("rho", "alpha"):
        figure = found.get(name, {})
        cells[name] = figure.get("value")
        cells[f"{name}_error"] = figure.get("error")
        cells[f"{name}_exact"] = figure.get("exact")
    constants = found.get("constants", [])
    cells["period"] = len(constants) or None
    cells["constants"] = [constant["value"] for constant in constants]
    cells["constants_error"] = [constant["error"] for constant in constants]
    return cells | {"method": found.get("method"), "note": row["note"] or None}


def _open(dir: str | os.PathLike[str], partial: bool) -> _native.Results:
    results = call(_native.sweep_open, NO_KEYWORDS, _values.path("dir", dir))
    jobs, missing, first = call(results.missing)
    if missing and not partial:
        remedy = "finish them with turanga.sweep.run, or give partial=True"
        raise InputError(f"dir: {missing} of {jobs} jobs are not done; {remedy}. Among them: {'; '.join(first)}")
    if missing:
        warn(f"{missing} of {jobs} jobs are not done, so rows are missing")
    return results


def _plotter(results: _native.Results, dir: str | os.PathLike[str]) -> Plotter:
    reopen = partial(call, _native.sweep_open, NO_KEYWORDS, os.path.abspath(dir))
    return partial(_plot, Handle(reopen, results))


def _plot(results: Handle[_native.Results], _rows: Iterable[Row]) -> _native.Chart:
    """The folder has the rows too, and with their jobs."""
    return call(results.get().chart)


def _read(results: _native.Results) -> Iterator[Chunk[SweepRow]]:
    for chunk, is_last in chunks(results.rows):
        rows = [row for labels, columns in chunk for row in make_rows(partial(SweepRow, **labels), columns)]
        yield rows, sum(columns["bytes"] for _, columns in chunk), is_last
