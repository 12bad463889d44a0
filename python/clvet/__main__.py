"""The `clvet` command, which replaces this process with the program that the package holds."""

import os
import signal
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "clvet"


def main() -> None:
    # Python ignores these signals, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(PROGRAM, ["clvet", *sys.argv[1:]])


if __name__ == "__main__":
    main()
