"""Times the emulator and the check on one core, beside PoCL and Oclgrind.

Usage: python3 benchmarks/emulator_peers/compare.py [--program FILE] [--quick] [KERNEL...]
It needs Debian's python3-pyopencl, pocl-opencl-icd and oclgrind.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from problems import PROBLEMS, SOURCE

OPENCL = str(Path(__file__).resolve().with_name("opencl.py"))
ROUNDS = 5


def run(*command: str) -> tuple[str, float]:
    """What it prints, and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return printed, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def kernel_file(name: str, n: int, launches: int) -> str:
    problem = PROBLEMS[name]
    lines = ["size: 16x16", "block: " + "x".join(map(str, problem.block)),
             "blocks: " + ", ".join(map(str, problem.grid(n))), f"arg n: {n}",
             "arg a: file a.npy", "arg b: file b.npy", f"arg out: result [{problem.outputs(n)}]",
             *[f"kernel: {name}"] * launches]
    path = Path(f"{name}-{launches}.cu")
    path.write_text("".join(f"//@ {line}\n" for line in lines) + SOURCE)
    return str(path)


def time_warpglass(program: str, command: list[str], name: str, n: int) -> float:
    """Many launches less one, so that starting, compiling and reading files cancel."""
    more = 12
    few, many = (min(run(program, command[0], kernel_file(name, n, launches), *command[1:])[1]
                     for _ in range(ROUNDS)) for launches in (1, 1 + more))
    return (many - few) / more


def time_opencl(runner: list[str], name: str, n: int) -> float:
    launches, rounds = (1, 1) if runner else (12, 3)
    return min(float(run(*runner, sys.executable, OPENCL, name, str(n), str(launches))[0])
               for _ in range(rounds))


def nanoseconds(name: str, n: int, seconds: Callable[[str, int], float]) -> float:
    """For each unit of work. Any result that the tool writes is held to float64's."""
    a, b = (np.random.default_rng(seed).random(PROBLEMS[name].inputs(n), np.float32)
            for seed in (0, 1))
    np.save("a.npy", a)
    np.save("b.npy", b)
    Path("out.npy").unlink(missing_ok=True)
    right = PROBLEMS[name].result(a.astype(float), b.astype(float), n)
    taken = seconds(name, n)
    if Path("out.npy").exists():
        # Rounding moves a few points on the edge of the Mandelbrot set.
        agreeing = np.isclose(np.load("out.npy").ravel(), right, rtol=1e-4).mean()
        if agreeing < (0.99 if name == "mandel" else 1):
            sys.exit(f"The result of {name} is wrong.")
    return 1e9 * taken / PROBLEMS[name].work(right, n)


def show(name: str, unit: str, cells: list[str]) -> None:
    print(f"{name:10}{unit:13}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/warpglass")
    parser.add_argument("--quick", action="store_true", help="leave out Oclgrind")
    parser.add_argument("kernels", nargs="*", default=list(PROBLEMS))
    arguments = parser.parse_args()
    arguments.program = os.path.abspath(arguments.program)
    render = ["render", "--engine", "emulator", "-o", "out.npy"]
    # Each has its place in `Problem.sizes`.
    tools: dict[str, tuple[int, Callable[[str, int], float]]] = {
        "PoCL": (0, lambda name, n: time_opencl([], name, n)),
        "emulator": (0, lambda name, n: time_warpglass(arguments.program, render, name, n)),
        "check": (1, lambda name, n: time_warpglass(arguments.program, ["check"], name, n))}
    if not arguments.quick:
        checking = ["oclgrind", "--data-races", "--uninitialized"]
        tools["Oclgrind"] = (2, lambda name, n: time_opencl(["oclgrind"], name, n))
        tools["its checks"] = (2, lambda name, n: time_opencl(checking, name, n))

    ratios: list[list[float]] = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(XDG_CACHE_HOME=folder, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1",
                          POCL_MAX_PTHREAD_COUNT="1", OCLGRIND_NUM_THREADS="1")
        show("kernel", "CPU ns per", [*tools, "emulator/PoCL", "check/PoCL"])
        for name in arguments.kernels:
            times = [nanoseconds(name, PROBLEMS[name].sizes[size], seconds)
                     for size, seconds in tools.values()]
            ratios.append([times[1] / times[0], times[2] / times[0]])
            show(name, PROBLEMS[name].unit, [f"{float(f'{x:.3g}'):g}" for x in times + ratios[-1]])
    means = [f"{statistics.geometric_mean(column):.3g}" for column in zip(*ratios)]
    show("geometric", "mean", [""] * len(tools) + means)


if __name__ == "__main__":
    main()
