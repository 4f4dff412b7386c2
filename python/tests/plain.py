"""Walks counted one step at a time, with nothing of turanga's."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

Square = tuple[int, ...]

KNIGHT = [(a * s, b * t) for a, b in ((1, 2), (2, 1)) for s in (1, -1) for t in (1, -1)]

# From the published table for the 5 x 5 board.
WALKS_OF_100_STEPS = 363672284021636688954470859598443930455076334186446217386393600


def box(*sides: int) -> Callable[[Square], bool]:
    return lambda square: all(0 <= at < side for at, side in zip(square, sides, strict=True))


def ends(
    is_on: Callable[[Square], bool], moves: Iterable[Square] | Mapping[Square, int], start: Square, steps: int
) -> Counter[Square]:
    """The walks by their last square. A mapping gives each move's weight."""
    weights, walks = Counter(moves), Counter({start: 1})
    for _ in range(steps):
        before, walks = walks, Counter()
        for square, count in before.items():
            for move, weight in weights.items():
                if is_on(target := tuple(map(sum, zip(square, move, strict=True)))):
                    walks[target] += count * weight
    return walks


def on_five(steps: int) -> int:
    """The knight from the centre of 5 x 5, by the published a(t) = 24 a(t-2) - 112 a(t-4)."""
    counts = [ends(box(5, 5), KNIGHT, (2, 2), step).total() for step in range(min(steps, 4) + 1)]
    for _ in range(4, steps):
        counts = [*counts[-3:], 24 * counts[-2] - 112 * counts[-4]]
    return counts[-1]
