"""What the results that draw themselves share."""

from contextlib import suppress

from . import _values
from ._errors import InputError


class Picture:
    """A result that a notebook shows as a picture, or as its `repr` if it cannot be drawn."""

    def svg(self) -> str:
        raise NotImplementedError

    def _repr_svg_(self) -> str | None:
        with suppress(InputError):
            return self.svg()
        return None


def heading(title: object) -> str | None:
    return None if title is None else _values.text("title", title)
