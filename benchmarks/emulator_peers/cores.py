"""Times `check` on one thread and on all, by the clock. Usage: python3 cores.py [WARPGLASS]"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np

from compare import kernel_file
from problems import PROBLEMS

SIZES = {"add": 1 << 23, "naive": 512, "tiled": 512, "reduce": 1 << 22, "mandel": 2048,
         "stencil": 2048, "nbody": 12288, "histogram": 1 << 23}


def check(program: str, file: str, threads: int) -> tuple[float, bytes]:
    """The least seconds of three runs, and the report."""
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run([program, "check", file, "--json"], check=True, capture_output=True,
                              env={**os.environ, "OMP_NUM_THREADS": str(threads)})
        seconds.append(time.perf_counter() - start)
    return min(seconds), done.stdout


def main() -> None:
    program = os.path.abspath(sys.argv[1] if len(sys.argv) > 1 else "build/warpglass")
    cores = len(os.sched_getaffinity(0))
    speedups = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, n in SIZES.items():
            for seed, file in enumerate(("a.npy", "b.npy")):
                np.save(file, np.random.default_rng(seed).random(PROBLEMS[name].inputs(n), "f4"))
            (one, report), (every, other) = (check(program, kernel_file(name, n, 1), threads)
                                             for threads in (1, cores))
            if report != other:
                sys.exit(f"The report on {name} depends on the number of threads.")
            speedups.append(one / every)
            print(f"{name:10}{one:6.2f} s on 1, {every:6.2f} s on {cores}: {one / every:.1f}")
    print(f"The geometric mean of the speedups is {statistics.geometric_mean(speedups):.1f}.")


if __name__ == "__main__":
    main()
