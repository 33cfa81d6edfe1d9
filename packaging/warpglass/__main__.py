"""The `warpglass` command, and `python -m warpglass`."""

import os
import signal
import subprocess
import sys
from pathlib import Path


def main() -> None:
    # The program looks in these folders for NVIDIA's packages.
    os.environ["WARPGLASS_PYTHON_PATH"] = "\n".join(
        folder for folder in sys.path[1:] if os.path.isabs(folder))
    programs = Path(__file__).resolve().parent / "bin"
    if os.name == "nt":
        # Windows cannot replace a process, so this one waits and leaves Ctrl+C to the other.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([str(programs / "warpglass.com"), *sys.argv[1:]], close_fds=False))
    # Python ignores these, and a program that it starts would go on ignoring them.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(programs / "warpglass", ["warpglass", *sys.argv[1:]])


if __name__ == "__main__":
    main()
