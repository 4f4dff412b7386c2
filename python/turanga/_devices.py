"""What the machine has to count with."""

from dataclasses import dataclass

from . import _native
from ._calls import NO_KEYWORDS, call
from ._errors import MismatchError


@dataclass(frozen=True)
class Adapter:
    """A GPU, or software that stands in for one.

    number: for `device=`.
    kind: "discrete", "integrated", "virtual", "software" or "other".
    is_given: whether this process may use it, going by CUDA_VISIBLE_DEVICES and Slurm's variables.
    """

    number: int
    name: str
    kind: str
    api: str
    driver: str
    is_given: bool

    def check(self) -> None:
        """Test every kernel against the CPU, in under a minute. A wrong one raises `MismatchError`."""
        if faults := call(_native.check_adapter, NO_KEYWORDS, self.number, self.name):
            raise MismatchError(f"{self.name} is wrong: {'; '.join(faults)}")


@dataclass(frozen=True)
class Devices:
    """The CPU, and the adapters with the best first. `advice` says why a GPU that is there cannot be used."""

    processor: str
    threads: int
    instructions: list[str]
    adapters: list[Adapter]
    advice: str | None


def devices() -> Devices:
    """List the devices, and open none."""
    found = call(_native.devices)
    found["adapters"] = [Adapter(**adapter) for adapter in found["adapters"]]
    return Devices(**found)
