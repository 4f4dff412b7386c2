"""From Python's values to a list of boards, and the masks that it names."""

import os
import re
from typing import Any

from . import _values as values
from ._errors import InputError, TooLargeError

Masks = dict[str, tuple[bytes, str | None]]

_WANTED = "a side, a tuple of sides, a name such as 'infinite', or a mask"
_MAX_CELLS = 1 << 24
# No row of a mask looks like this. Rows of digits alone are a mask, so that none is silently taken for a side.
_NAME = r"\s*(@.*|[a-z-]{4,}|[\d.:]*\d[.:]*x\d[\d.:x]*|\d+\.\.\d[\d:]*)\s*"


def write(board: object, hole: object) -> tuple[str, Masks]:
    """The text of `board=`, and the drawing of each `@NAME` in it."""
    masks: Masks = {}
    written = _write(board, hole, masks)
    if hole is not None and not masks:
        raise InputError("hole: it is for a mask; give one as board=, or drop it")
    return written, masks


def _write(board: Any, hole: object, masks: Masks) -> str:
    if isinstance(board, os.PathLike):
        return _add_file(values.path("board", board), hole, masks)
    if isinstance(board, str):
        if "\n" in board.strip():
            return _add(values.text("board", board), _symbol(hole), masks)
        # As in the library, a path runs to the next `,@`.
        plain, *files = f",{values.text('board', board).strip()}".split(",@")
        return ",".join([plain[1:]] * bool(plain) + [_add_file(file.strip(), hole, masks) for file in files])
    if isinstance(board, range):
        return values.numbers("board", board)
    if not values.is_collection(board):
        return values.number("board", board, _WANTED)

    members = values.items("board", board.tolist() if hasattr(board, "tolist") else board)
    if all(isinstance(member, str) for member in members):
        if hole is not None or not any(re.fullmatch(_NAME, member) for member in members):
            return _add(values.text("board", "\n".join(row.rstrip("\r\n") for row in members)), _symbol(hole), masks)
    elif all(_is_row(member, hole) for member in members):
        return _add(_draw(members, hole), None, masks)
    elif isinstance(board, tuple):
        if len(members) == 1:
            values.refuse("board", board, "its length alone for a line, with dimensions=1")
        return "x".join(_sides(side) for side in members)
    written = (_write(member, hole, masks) for member in members)
    return ",".join(sorted(written, key=lambda word: "@" in word))


def _sides(side: object) -> str:
    return values.numbers("board", side) if isinstance(side, range) else values.number("board", side, _WANTED)


def _is_row(member: Any, hole: object) -> bool:
    """A tuple of numbers is a board's sides, unless a hole is named."""
    if isinstance(member, range) or not values.is_collection(member):
        return False
    if isinstance(member, tuple) and hole is None:
        return all(isinstance(cell, bool) for cell in member)
    return not any(values.is_collection(cell) or (isinstance(cell, str) and len(cell) > 1) for cell in member)


def _draw(grid: list[Any], hole: object) -> str:
    """A grid of cells in `.` and `#`."""
    rows = [row.tolist() if hasattr(row, "tolist") else list(row) for row in grid]
    if any(len(row) != len(rows[0]) for row in rows):
        raise InputError("board: the rows of the mask differ in length")
    if len(rows) * len(rows[0]) > _MAX_CELLS:
        raise TooLargeError(f"board: a mask has at most {_MAX_CELLS} cells, such as 4096x4096")
    try:
        kinds = set().union(*rows)
    except TypeError:
        values.refuse("board", grid, "a mask of numbers, booleans or characters")
    if hole is None and all(isinstance(cell, str) for cell in kinds):
        return "\n".join("".join(row) for row in rows)
    if hole is None and not all(isinstance(cell, bool) for cell in kinds):
        raise InputError(
            "board: a grid of numbers does not say which are holes; name them with hole=0 or hole=1, "
            "or give a list of boards as tuples, like [(4, 8), (5, 5)]"
        )
    if any(cell != cell for cell in kinds):
        raise InputError("board: the mask holds a NaN; give one of booleans, in which True is a square")
    symbol = _symbol(False if hole is None else hole)
    marks = {cell: "#" if _symbol(cell) == symbol else "." for cell in kinds}
    return "\n".join("".join(map(marks.__getitem__, row)) for row in rows)


def _symbol(cell: Any) -> str | None:
    """One spelling for 1, 1.0, True and "1"."""
    if cell is None or isinstance(cell, str):
        return cell and values.text("hole", cell)
    whole = int(cell) if type(cell).__name__ in ("bool", "bool_") else values.as_integer(cell)
    if whole is None and not isinstance(cell, float):
        values.refuse("hole", cell, "a symbol, a number or a boolean")
    return str(cell) if whole is None else values.number("hole", whole)


def _add(drawing: str, hole: str | None, masks: Masks) -> str:
    name = f"mask{len(masks) + 1}" if masks else "mask"
    masks[name] = (drawing.encode(), hole)
    return f"@{name}"


def _add_file(path: str, hole: object, masks: Masks) -> str:
    name = path.encode(errors="replace").decode().strip().replace(",@", ",?")
    masks[name] = (values.read("board", path), _symbol(hole))
    return f"@{name}"
