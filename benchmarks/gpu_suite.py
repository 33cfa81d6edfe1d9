"""The tuned kernels against a device copy and their peers."""

from collections.abc import Sequence

import cupy as cp
import torch

from gpu_peers import log_peers, time_ms
from log_maths import PEER_TOLERANCE, TOLERANCE, Array, Log, gray_error
from npp import Npp
from product import Product
from report import Report

WIDTH, HEIGHT = 7680, 4320
PEER_SIZES = (3, 5, 9, 15, 31, 63)


def microseconds(time_ms: float) -> str:
    return f"{1000 * time_ms:.1f}" if time_ms < 1 else f"{1000 * time_ms:.0f}"


class GpuSuite:
    def __init__(self, product: Product, report: Report) -> None:
        self.product = product
        self.report = report
        self.npp = Npp()
        cp.random.seed(1)
        self.image = cp.random.random((HEIGHT, WIDTH), dtype=cp.float32)
        self.copy_ms = self.time_ours("original", "copy", self.image, cp.empty_like(self.image))

    def run(self, sizes: Sequence[int]) -> None:
        card = cp.cuda.runtime.getDeviceProperties(0)["name"].decode()
        print(f"\n{card}, NPP {self.npp.version}, CuPy {cp.__version__}, PyTorch "
              f"{torch.__version__}. A device copy of {WIDTH}x{HEIGHT} takes "
              f"{microseconds(self.copy_ms)} µs.")
        self.report.table("LoG, µs", {f"K={k}": self.log(Log(k)) for k in sizes})
        self.report.table("Grayscale", self.grayscale())
        self.report.table("Circles, 4096x4096", self.circles())

    def time_ours(self, name: str, variant: str, source: Array, result: Array,
                  log: Log | None = None) -> float:
        result.view(cp.uint8).fill(255)  # NaN, as floats
        cp.cuda.Device().synchronize()  # warpglass has a stream of its own
        return self.product.time_ms(name, variant, source, result, log)

    def log(self, log: Log) -> dict[str, str]:
        expected = log.apply(cp, self.image)
        result = cp.empty_like(self.image)
        ours_ms = self.time_ours("log", "tuned", self.image, result, log)
        error = log.error(result, expected)
        self.report.check(f"tuned, K={log.size}", error, TOLERANCE)

        rgba = cp.empty((HEIGHT, WIDTH, 4), cp.uint8)
        coloured_ms = self.time_ours("log", "tuned", self.image, rgba, log)
        self.report.check(f"tuned, coloured, K={log.size}", log.colour_error(rgba, expected), 0.51)

        odd = cp.ascontiguousarray(self.image[:, 1:])
        result = cp.empty_like(odd)
        odd_ms = self.time_ours("log", "tuned", odd, result, log)
        self.report.check(f"tuned, odd width, K={log.size}",
                          log.error(result, log.apply(cp, odd)), TOLERANCE)

        cells = {
            "`tuned`": microseconds(ours_ms),
            "over the copy": f"{ours_ms / self.copy_ms:.3f}x",
            "coloured": f"{coloured_ms / ours_ms - 1:+.1%}",
            f"width {WIDTH - 1}": f"{odd_ms / ours_ms - 1:+.1%}",
            "largest error over Σ\\|H\\|": f"{error:.1e}",
        }
        if log.size in PEER_SIZES:
            peers_ms = {}
            for name, peer in log_peers(self.npp, log, self.image).items():
                self.report.check(f"{name}, K={log.size}",
                                  log.error(cp.asarray(peer()), expected), PEER_TOLERANCE)
                peers_ms[name] = time_ms(peer)
                cells[name] = microseconds(peers_ms[name])
            cells["best peer over `tuned`"] = f"{min(peers_ms.values()) / ours_ms:.2f}x"
        return cells

    def grayscale(self) -> dict[str, dict[str, str]]:
        def cells(time_ms: float, source: Array, result: Array) -> dict[str, str]:
            return {"µs": microseconds(time_ms),
                    "GB/s": f"{(source.nbytes + result.nbytes) / time_ms / 1e6:.0f}"}

        rgba = cp.random.randint(0, 256, (HEIGHT, WIDTH, 4), dtype=cp.uint8)
        result = cp.empty_like(rgba)
        ours_ms = self.time_ours("grayscale", "tuned", rgba, result)
        self.report.check("tuned grayscale", gray_error(result[..., 0], rgba), 0.51)
        columns = {"`tuned`, RGBA to RGBA": cells(ours_ms, rgba, result)
                   | {"over the copy": f"{ours_ms / self.copy_ms:.3f}x"}}
        for name, source in (("RGBA", rgba), ("RGB", cp.ascontiguousarray(rgba[..., :3]))):
            gray = cp.zeros((HEIGHT, WIDTH), cp.uint8)
            npp_ms = time_ms(lambda: self.npp.to_gray(source, gray))
            self.report.check(f"NPP grayscale of {name}", gray_error(gray, rgba), 1.01)
            columns[f"NPP, {name} to one byte"] = cells(npp_ms, source, gray)
        return columns

    def circles(self) -> dict[str, dict[str, str]]:
        raster, tiled = cp.empty((2, 4096, 4096, 4), cp.uint8)
        raster_ms = self.time_ours("circles", "raster", raster, raster)
        tiled_ms = self.time_ours("circles", "tiled", tiled, tiled)
        self.report.check("tiled against raster", float((raster != tiled).sum()), 0)
        return {"`raster`": {"µs": microseconds(raster_ms)},
                "`tiled`": {"µs": microseconds(tiled_ms),
                            "speed-up": f"{raster_ms / tiled_ms:.2f}x"}}
