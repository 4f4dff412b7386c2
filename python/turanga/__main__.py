"""The `turanga` command."""

import os
import signal
import sys
import sysconfig
from pathlib import Path

from . import _native


def main() -> int:
    """Run the command, and return its exit status."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(_script(), sys.argv[1:])


def _script() -> Path | None:
    """The file that runs this command, for a job script to name."""
    script = Path(sys.argv[0])
    if script.suffix == ".py":
        script = Path(sysconfig.get_path("scripts"), "turanga")
    return script.absolute() if os.access(script, os.X_OK) else None


if __name__ == "__main__":
    sys.exit(main())
