"""The exceptions."""

import os
import reprlib
from typing import NoReturn


class Error(Exception):
    """The base of every exception that turanga raises."""


class InputError(Error, ValueError):
    """The keywords do not describe a problem."""


class InputTypeError(InputError, TypeError):
    """A keyword is unknown, or its value is of the wrong type."""


class TooLargeError(InputError):
    """The job is past a limit of size, memory or time. None of it was run."""


class NoAnswerError(Error, LookupError):
    """The answer is no: there is no such tour, say. The message gives the reason."""


class DeviceError(Error, RuntimeError):
    """A device is missing, was lost, or did not do its work."""


class MismatchError(Error, RuntimeError):
    """A check failed: two computations of one value differ."""


class GaveUpError(Error, RuntimeError):
    """A search reached its limit with the question still open."""


class StorageError(Error, OSError):
    """A checkpoint or a sweep's folder could not be read or written."""


class ForkError(Error, RuntimeError):
    """This process was forked at a moment from which turanga cannot go on."""


class Note(UserWarning):
    """Something that a user would want to know, such as that a GPU failed and the CPU took over."""


def refuse(keyword: str, value: object, wanted: str) -> NoReturn:
    try:
        shown = reprlib.repr(value)
    except ValueError:  # it holds a number of too many digits
        shown = f"this {type(value).__name__}"
    raise InputTypeError(f"{keyword}: {shown} will not do; give {wanted}")


# Tracebacks name the public place.
for _class in list(globals().values()):
    if isinstance(_class, type) and _class is not InputTypeError:
        _class.__module__ = "turanga"

_SPAWN = "start processes with multiprocessing.get_context('spawn')"
_FIRST_PROCESS = os.getpid()


def exception(kind: type[Error], message: str) -> Error:
    """The exception for an error of the compiled module."""
    if kind is ForkError:
        message += f"; {_SPAWN}"
    if kind is DeviceError and os.getpid() != _FIRST_PROCESS:
        message += f". This process is a fork, which has no GPU once its parent has looked for one; {_SPAWN}"
    return kind(message)
