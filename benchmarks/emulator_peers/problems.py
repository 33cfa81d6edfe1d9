"""The benchmark's kernels: their launches, their sizes, and their results in float64."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
SOURCE = Path(__file__).with_name("kernels.cu").read_text()


@dataclass(frozen=True)
class Problem:
    unit: str  # of work
    block: tuple[int, ...]
    sizes: tuple[int, int, int]  # n for running, for checking, and for Oclgrind
    result: Callable[[Array, Array, int], Array]
    work: Callable[[Array, int], float]  # in units, given the result
    inputs_per_thread: int = 1
    threads_per_output: int = 1

    def inputs(self, n: int) -> int:
        return int(n ** len(self.block))

    def grid(self, n: int) -> list[int]:
        return [n // self.inputs_per_thread // side for side in self.block]

    def outputs(self, n: int) -> int:
        return self.inputs(n) // self.inputs_per_thread // self.threads_per_output


def product(a: Array, b: Array, n: int) -> Array:
    return (a.reshape(n, n) @ b.reshape(n, n)).ravel()


def mandel(_a: Array, _b: Array, n: int) -> Array:
    along = 3 * np.arange(n) / n
    c = ((along - 2) + 1j * (along[:, None] - 1.5)).ravel()
    z, counts, inside = np.zeros_like(c), np.zeros(n * n), np.arange(n * n)
    for _ in range(256):
        inside = inside[abs(z[inside]) < 2]
        z[inside] = z[inside] ** 2 + c[inside]
        counts[inside] += 1
    return counts


def stencil(a: Array, _b: Array, n: int) -> Array:
    old = a.reshape(n, n)
    new = old.copy()
    new[1:-1, 1:-1] = (old[1:-1, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:] + old[:-2, 1:-1] +
                       old[2:, 1:-1]) / 5
    return new.ravel()


def nbody(a: Array, b: Array, n: int) -> Array:
    dx, dy = a - a[:, None], b - b[:, None]
    pull = (dx * dx + dy * dy + 0.01) ** -1.5
    return np.array(np.hypot((dx * pull).sum(axis=1), (dy * pull).sum(axis=1)) + n)


def histogram(a: Array, _b: Array, n: int) -> Array:
    bins = np.arange(n) // 2048 * 256 + (a * 256).astype(int)
    return np.bincount(bins, minlength=n // 8).astype(float)


PROBLEMS = {
    "add": Problem("thread", (256,), (1 << 21, 1 << 19, 1 << 15), lambda a, b, _: a + b,
                   lambda _, n: n),
    "naive": Problem("multiply-add", (16, 16), (240, 208, 48), product, lambda _, n: n * n * n),
    "tiled": Problem("multiply-add", (16, 16), (240, 160, 48), product, lambda _, n: n * n * n),
    "reduce": Problem("thread", (256,), (1 << 20, 1 << 18, 1 << 13),
                      lambda a, _b, _n: np.array(a.reshape(-1, 256).sum(axis=1)), lambda _, n: n,
                      threads_per_output=256),
    "mandel": Problem("iteration", (16, 16), (640, 384, 64), mandel,
                      lambda counts, _: float(counts.sum())),
    "stencil": Problem("thread", (16, 16), (1280, 640, 128), stencil, lambda _, n: n * n),
    "nbody": Problem("pair", (256,), (2048, 1024, 256), nbody, lambda _, n: n * n),
    "histogram": Problem("value", (256,), (1 << 21, 1 << 20, 1 << 15), histogram, lambda _, n: n,
                         inputs_per_thread=8),
}
