"""The `tamis` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only be heard once the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_program(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
