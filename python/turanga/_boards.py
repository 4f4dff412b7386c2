"""From Python's values to a list of boards, and the masks that it names."""

import os
import re
from typing import Any

from . import _values as values
from ._containers import in_order, is_collection, members, plain
from ._errors import InputError, TooLargeError, refuse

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
    if isinstance(board, int):
        return values.number("board", board, _WANTED)
    board = plain("board", board)
    if isinstance(board, os.PathLike):
        return _add_file(values.path("board", board), hole, masks)
    if isinstance(board, str):
        if "\n" in board.strip():
            return _add(values.text("board", board), symbol(hole), masks)
        # As in the library, a path runs to the next `,@`.
        names, *files = f",{values.text('board', board).strip()}".split(",@")
        return ",".join([names[1:]] * bool(names) + [_add_file(file.strip(), hole, masks) for file in files])
    if isinstance(board, range):
        return values.numbers("board", board)
    if not is_collection(board):
        return values.number("board", board, _WANTED)

    parts = members("board", board)
    # A set may hold boards, but not the rows of a mask.
    rows = board if isinstance(board, set | frozenset) else parts
    if all(isinstance(part, str) for part in parts):
        if hole is not None or not any(re.fullmatch(_NAME, part) for part in parts):
            lines = (row.rstrip("\r\n") for row in in_order("board", rows))
            return _add(values.text("board", "\n".join(lines)), symbol(hole), masks)
    elif all(_is_row(part, hole) for part in parts):
        return _add(_draw(in_order("board", rows), hole), None, masks)
    elif isinstance(board, tuple):
        if len(parts) == 1:
            refuse("board", board, "its length alone for a line, with dimensions=1")
        return "x".join(_sides(side) for side in parts)
    written = (_write(part, hole, masks) for part in parts)
    return ",".join(sorted(written, key=lambda word: "@" in word))


def _sides(side: object) -> str:
    return values.numbers("board", side) if isinstance(side, range) else values.number("board", side, _WANTED)


def _is_row(member: Any, hole: object) -> bool:
    """A tuple of numbers is a board's sides, unless a hole is named."""
    if not isinstance(member, tuple | list):
        return False
    cells = [plain("board", cell) for cell in member]
    if isinstance(member, tuple) and hole is None:
        return all(isinstance(cell, bool) for cell in cells)
    return not any(is_collection(cell) or (isinstance(cell, str) and len(cell) > 1) for cell in cells)


def _draw(grid: list[Any], hole: object) -> str:
    """A grid of cells in `.` and `#`."""
    rows = [in_order("board", row) for row in grid]
    if any(len(row) != len(rows[0]) for row in rows):
        raise InputError("board: the rows of the mask differ in length")
    if len(rows) * len(rows[0]) > _MAX_CELLS:
        raise TooLargeError(f"board: a mask has at most {_MAX_CELLS} cells, such as 4096x4096")
    try:
        kinds = set().union(*rows)
    except TypeError:
        refuse("board", grid, "a mask of numbers, booleans or characters")
    if hole is None and all(isinstance(cell, str) for cell in kinds):
        return "\n".join("".join(row) for row in rows)
    if hole is None and not all(isinstance(cell, bool) for cell in kinds):
        raise InputError(
            "board: a grid of numbers does not say which are holes; name them with hole=0 or hole=1, "
            "or give a list of boards as tuples, like [(4, 8), (5, 5)]"
        )
    if any(cell != cell for cell in kinds):
        raise InputError("board: the mask holds a NaN; give one of booleans, in which True is a square")
    wanted = symbol(False if hole is None else hole)
    marks = {cell: "#" if symbol(cell) == wanted else "." for cell in kinds}
    return "\n".join("".join(map(marks.__getitem__, row)) for row in rows)


def symbol(cell: Any) -> str | None:
    """One spelling for 1, 1.0, True and "1"."""
    if cell is None or isinstance(cell, str):
        return cell and values.text("hole", cell)
    whole = (
        int(cell) if type(cell).__name__ in ("bool", "bool_") or values.is_residue(cell) else values.as_integer(cell)
    )
    if whole is None and not isinstance(cell, float):
        refuse("hole", cell, "a symbol, a number or a boolean")
    return str(cell) if whole is None else values.number("hole", whole)


def _add(drawing: str, hole: str | None, masks: Masks) -> str:
    name = f"mask{len(masks) + 1}" if masks else "mask"
    masks[name] = (drawing.encode(), hole)
    return f"@{name}"


def _add_file(path: str, hole: object, masks: Masks) -> str:
    name = path.encode(errors="replace").decode().strip().replace(",@", ",?")
    masks[name] = (values.read("board", path), symbol(hole))
    return f"@{name}"
