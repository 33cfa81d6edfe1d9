"""Times whole programs in the emulator. Usage: python3 benchmarks/programs.py [WARPGLASS]"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).with_name("vector_add.cu")
ROUNDS = 7


def measure(program: str, cache: str, launches: int, *flags: str) -> tuple[float, float]:
    """The seconds of one `warpglass run`, and the peak MiB of its largest process."""
    start = time.perf_counter()
    with subprocess.Popen([program, "run", str(SOURCE), *flags, "--", str(launches)],
                          env={**os.environ, "XDG_CACHE_HOME": cache},
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit("The program failed.")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def show(what: str, values: list[float], unit: str) -> None:
    print(f"{what}: {statistics.median(values):.3g} {unit} "
          f"(from {min(values):.3g} to {max(values):.3g})")


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/warpglass"
    with tempfile.TemporaryDirectory() as folder:
        caches = [f"{folder}/{number}" for number in range(ROUNDS)]
        show("From source, with an empty cache", [measure(program, c, 1)[0] for c in caches], "s")
        show("Cached", [measure(program, cache, 1)[0] for cache in caches], "s")
        for name, flags in (("checked", list[str]()), ("unchecked", ["--unchecked"])):
            few = [measure(program, cache, 100, *flags) for cache in caches]
            many = [measure(program, cache, 10_000, *flags) for cache in caches]
            launch_us = [(b[0] - a[0]) / 9_900 * 1e6 for a, b in zip(few, many)]
            show(f"A launch, {name}", launch_us, "µs")
            show(f"Memory after 100 launches, {name}", [each[1] for each in few], "MiB")
            show(f"Memory after 10,000 launches, {name}", [each[1] for each in many], "MiB")


if __name__ == "__main__":
    main()
