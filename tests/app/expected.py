"""The filters in float64, from their definitions."""

import numpy as np
from PIL import Image


def gradient(width, height):
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    return np.dstack([255 * x // width, 255 * y // height, (x ^ y) & 255])


def noise_file(path, width, height, seed=0):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)
    Image.fromarray(pixels).save(path)
    return pixels.astype(int)


def luminance(rgb):
    return rgb @ [0.299, 0.587, 0.114]


def log_response(rgb, sigma, k):
    """The response, and the sum of |H|."""
    x, y = np.meshgrid(*[np.arange(k) - k // 2] * 2)
    q = (x * x + y * y) / (2 * sigma**2)
    h = -(1 - q) * np.exp(-q) / (np.pi * sigma**4)
    h -= np.exp(-q) * h.sum() / np.exp(-q).sum()
    padded = np.pad(luminance(rgb) / 255, k // 2, "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (k, k))
    return np.einsum("yxij,ij->yx", windows, h), np.abs(h).sum()


def log_magnitude(rgb, sigma, k):
    response, total = log_response(rgb, sigma, k)
    return 255 * np.minimum(4 * np.abs(response) / total, 1)


def rings(width, height, period, thickness):
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    v = np.zeros(x.shape)
    for _ in range(16):
        v = np.tan(np.sin(np.cos(np.sin(0.1 * x + v))))
    ring = np.sqrt(x * x + y * y).astype(int) % period >= period - thickness
    return np.where(ring[..., None], np.dstack([np.minimum(255, 255 * v // 1), 0 * x, 0 * x + 255]),
                    np.dstack([0 * x + 255, 255 * x // width, 255 * y // height]))


def assert_close(got, wanted, within=1):
    wanted = wanted[..., None] if wanted.ndim < got.ndim else wanted
    assert np.abs(got - wanted).max() <= within
