"""The LoG filter by way of NPP, CuPy and PyTorch, and the timer for them."""

import statistics
from collections.abc import Callable

import cupy as cp
import torch
from cupyx.scipy import ndimage

from log_maths import Array, Log
from npp import Npp

Peer = Callable[[], Array]

LARGEST_2D = 15  # past this, CuPy's and PyTorch's 2D filters only make the run long

WAIT = cp.RawKernel(
    'extern "C" __global__ void hold() { for (auto t = clock64(); clock64() - t < 2000000;) {} }',
    "hold")


def time_ms(run: Callable[[], object]) -> float:
    """The median of up to 21 runs after a warm-up; slow peers get fewer."""
    start, end = cp.cuda.Event(), cp.cuda.Event()
    run()
    times_ms: list[float] = []
    while len(times_ms) < 3 or (len(times_ms) < 21 and sum(times_ms) < 200):
        WAIT((1,), (1,), ())  # the GPU waits while Python queues the work, so Python is not timed
        start.record()
        run()
        end.record()
        end.synchronize()
        times_ms.append(cp.cuda.get_elapsed_time(start, end))
    return statistics.median(times_ms)


def log_peers(npp: Npp, log: Log, image: Array) -> dict[str, Peer]:
    """Each peer by name. A call queues its work and returns the tensor that gets the result."""
    g, d, h = (torch.from_numpy(taps).to(image) for taps in (log.g, log.d, log.h))
    rows, one, other, result = (torch.empty_like(image) for _ in range(4))
    terms = ((d, g, one), (g, d, other))

    def npp_2d() -> Array:
        npp.filter_2d(image, h, result)
        return result

    def npp_separable() -> Array:
        for along, down, term in terms:
            npp.filter_rows(image, along, rows)
            npp.filter_columns(rows, down, term)
        npp.add(one, other, result)
        return result

    cupy_image, cupy_h, cupy_rows, cupy_result = map(cp.asarray, (image, h, rows, result))
    cupy_terms = [[cp.asarray(tensor) for tensor in term] for term in terms]

    def cupy_2d() -> Array:
        ndimage.correlate(cupy_image, cupy_h, cupy_result, mode="nearest")
        return result

    def cupy_separable() -> Array:
        for along, down, term in cupy_terms:
            ndimage.correlate1d(cupy_image, along, 1, cupy_rows, mode="nearest")
            ndimage.correlate1d(cupy_rows, down, 0, term, mode="nearest")
        return torch.add(one, other, out=result)

    # PyTorch gets its border for free, and must keep to float32.
    torch.backends.cudnn.allow_tf32 = False
    padded = log.pad(image).contiguous()[None, None]
    first = torch.stack([d, g])[:, None, None, :]
    second = torch.stack([g, d])[None, :, :, None]
    conv2d = torch.nn.functional.conv2d

    peers: dict[str, Peer] = {
        "NPP, 2D": npp_2d,
        "NPP, separable": npp_separable,
        "CuPy, 2D": cupy_2d,
        "CuPy, separable": cupy_separable,
        "PyTorch, 2D": lambda: conv2d(padded, h[None, None])[0, 0],
        "PyTorch, separable": lambda: conv2d(conv2d(padded, first), second)[0, 0],
    }
    if log.size > LARGEST_2D:
        del peers["CuPy, 2D"], peers["PyTorch, 2D"]
    return peers
