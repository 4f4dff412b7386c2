"""The Python side of `cargo xtask bench python`. The first argument names what to do."""

import sys
import time


def time_import() -> None:
    """Print the seconds that the import takes."""
    began = time.perf_counter()
    import turanga  # noqa: F401

    print(time.perf_counter() - began)


def time_small_count() -> None:
    """Print the median seconds of a small count, which must load no GPU driver."""
    from pathlib import Path

    import turanga

    seconds = []
    for _ in range(5001):
        began = time.perf_counter()
        turanga.count(board=5, steps=10)
        seconds.append(time.perf_counter() - began)
    maps = Path("/proc/self/maps")
    if maps.exists() and "vulkan" in maps.read_text():
        sys.exit("a small count loaded a GPU driver")
    print(sorted(seconds)[2500])


def iterate(board: str, steps: str, mod: str | None = None) -> None:
    """Go through a table, and print its last row as a b-file has it."""
    from collections import deque

    import turanga

    (last,) = deque(turanga.table(board=board, steps=steps, mod=mod), maxlen=1)
    print(last.steps, turanga.to_decimal(last.count))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
