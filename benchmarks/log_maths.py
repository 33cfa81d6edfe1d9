"""The LoG filter and luminance in float64, from their definitions."""

from typing import Any

import numpy as np

Array = Any  # of NumPy or PyTorch

TOLERANCE = 2e-6  # of the sum of |H|: what warpglass promises
PEER_TOLERANCE = 1e-4  # loose enough for a 63 x 63 sum in float32, tight enough for a wrong border


class Log:
    """The zero-sum filter of size K: H(x, y) = d(x) g(y) + g(x) d(y), with sigma = K / 8."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.radius = size // 2
        self.sigma = size / 8
        x = np.arange(-self.radius, self.radius + 1, dtype=np.float64)
        self.g: Array = np.exp(-x * x / (2 * self.sigma**2))
        moment = (x * x * self.g).sum() / self.g.sum()
        self.d: Array = (x * x - moment) * self.g / (2 * np.pi * self.sigma**6)
        self.h: Array = np.outer(self.d, self.g) + np.outer(self.g, self.d)
        self.absolute_sum = float(np.abs(self.h).sum())

    def pad(self, image: Array) -> Array:
        """The image with its edge pixels repeated for one radius on every side."""
        rows, columns = (np.arange(-self.radius, count + self.radius).clip(0, count - 1)
                         for count in image.shape)
        return image[rows][:, columns]

    def apply(self, image: Array) -> Array:
        """The response to an image in float64."""
        height, width = image.shape
        padded = self.pad(image)

        def term(along: Array, down: Array) -> Array:
            rows: Array = sum(float(tap) * padded[:, i:i + width] for i, tap in enumerate(along))
            return sum(float(tap) * rows[i:i + height] for i, tap in enumerate(down))

        return term(self.d, self.g) + term(self.g, self.d)

    def error(self, result: Array, expected: Array) -> float:
        """The largest difference, as a share of the sum of |H|."""
        return float(abs(result - expected).max()) / self.absolute_sum

    def colour_error(self, rgba: Array, expected: Array) -> float:
        """The largest difference from the signed view at its default gain, in levels."""
        strength = (4 * expected / self.absolute_sum).clip(-1, 1)
        channels = (255 * strength.clip(0, 1), 160 * abs(strength), -255 * strength.clip(-1, 0))
        return max(float(abs(rgba[..., i] - value).max()) for i, value in enumerate(channels))


def gray_error(gray: Array, rgba: Array) -> float:
    """The largest difference from BT.601 luminance, in levels."""
    exact = 0.299 * rgba[..., 0] + 0.587 * rgba[..., 1] + 0.114 * rgba[..., 2]
    return float(abs(gray - exact).max())
