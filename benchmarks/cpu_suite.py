"""The cpu engine against OpenCV, at equal thread counts."""

import os
import platform
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from log_maths import PEER_TOLERANCE, TOLERANCE, Array, Log, gray_error
from product import TIMED_RUNS, WARM_UP_RUNS, Product
from report import Report

WIDTH, HEIGHT = 1920, 1080


def settle() -> None:
    """Idle workers spin for a while, and would take cores from the other library's."""
    time.sleep(0.1)


def time_ms(run: Callable[[], object]) -> float:
    settle()
    times_ms = []
    for _ in range(WARM_UP_RUNS + TIMED_RUNS):
        start = time.perf_counter()
        run()
        times_ms.append(1000 * (time.perf_counter() - start))
    settle()
    return statistics.median(times_ms[WARM_UP_RUNS:])


def processor_name() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else platform.machine()


class CpuSuite:
    def __init__(self, product: Product, report: Report) -> None:
        self.product = product
        self.report = report
        random = np.random.default_rng(1)
        self.image: Array = random.random((HEIGHT, WIDTH), dtype=np.float32)
        self.rgba: Array = random.integers(0, 256, (HEIGHT, WIDTH, 4), dtype=np.uint8)

    def run(self) -> None:
        cores = len(os.sched_getaffinity(0))
        print(f"\n{processor_name()}, {cores} cores, OpenCV {cv2.__version__}, {WIDTH}x{HEIGHT}.")
        logs, grays = {}, {}
        for threads in sorted({1, cores}):
            cv2.setNumThreads(threads)
            heading = "1 thread" if threads == 1 else f"{threads} threads"
            for k in (9, 31):
                logs[f"K={k}, {heading}"] = self.log(Log(k), threads)
            grays[heading] = self.grayscale(threads)
        self.report.table("LoG, ms", logs)
        self.report.table("Grayscale, ms", grays)

    def log(self, log: Log, threads: int) -> dict[str, str]:
        expected = log.apply(self.image.astype(np.float64))
        g, d, h = (taps.astype(np.float32) for taps in (log.g, log.d, log.h))
        result, term = np.full_like(self.image, np.nan), np.empty_like(self.image)

        def separable() -> None:
            cv2.sepFilter2D(self.image, -1, d, g, result, borderType=cv2.BORDER_REPLICATE)
            cv2.sepFilter2D(self.image, -1, g, d, term, borderType=cv2.BORDER_REPLICATE)
            cv2.add(result, term, result)

        def whole() -> None:
            cv2.filter2D(self.image, -1, h, result, borderType=cv2.BORDER_REPLICATE)

        ours_ms = self.product.time_ms("log", "cpu", self.image, result, log, threads)
        self.report.check(f"cpu, K={log.size}", log.error(result, expected), TOLERANCE)
        peers_ms = {}
        for name, peer in (("`sepFilter2D` twice", separable), ("`filter2D`", whole)):
            result.fill(np.nan)
            peers_ms[name] = time_ms(peer)
            self.report.check(f"{name}, K={log.size}", log.error(result, expected), PEER_TOLERANCE)
        cells = {name: f"{ms:.2f}" for name, ms in ({"`cpu` engine": ours_ms} | peers_ms).items()}
        return cells | {"OpenCV's best over `cpu`": f"{min(peers_ms.values()) / ours_ms:.2f}x"}

    def grayscale(self, threads: int) -> dict[str, str]:
        result = np.zeros_like(self.rgba)
        gray = np.zeros((HEIGHT, WIDTH), np.uint8)

        def to_byte() -> None:
            cv2.cvtColor(self.rgba, cv2.COLOR_RGBA2GRAY, gray)

        def to_rgba() -> None:
            to_byte()
            cv2.cvtColor(gray, cv2.COLOR_GRAY2RGBA, result)

        ours_ms = self.product.time_ms("grayscale", "cpu", self.rgba, result, threads=threads)
        self.report.check("cpu grayscale", gray_error(result[..., 0], self.rgba), 0.51)
        cells = {"`cpu` engine, RGBA to RGBA": f"{ours_ms:.3f}",
                 "`cvtColor` twice, RGBA to RGBA": f"{time_ms(to_rgba):.3f}",
                 "`cvtColor`, RGBA to one byte": f"{time_ms(to_byte):.3f}"}
        self.report.check("cvtColor", gray_error(gray, self.rgba), 0.52)
        return cells
