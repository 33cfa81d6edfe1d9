"""The most memory that `check` takes, on launches that need a long history.

Usage: python3 memory.py [WARPGLASS [MEBIBYTES]]
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

CHANGES = {
    "in place": "a[i] /= 4;",
    "with a fence": "a[i] /= 4; __threadfence();",
    "one block": "if (blockIdx.x + blockIdx.y == 0) for (i = t; i < n * n; i += 256) a[i] /= 4;",
    "a late race": "a[i] /= 4; if (i == n * n - 1) a[0] = 1;",
    "a racing stencil": "if (y > 0 && y < n - 1) a[i] = (a[i - 1] + a[i - n] + a[i + n]) / 3;",
    "a sieve": "if (i > 1 && i < 8) for (int j = i * i; j < n * n; j += i) a[j] = 1;",
    "a scatter with a fence": "a[i * 40503ull % (n * n)] = i; __threadfence();"}
KERNEL = """//@ size: 16x16
//@ block: 16x16
//@ blocks: {blocks}, {blocks}
//@ arg n: {n}
//@ arg a: file a.npy
//@ arg out: result zeros [1]
__global__ void change({element}* a, float* out, int n) {{
  int y = blockIdx.y * 16 + threadIdx.y, i = y * n + blockIdx.x * 16 + threadIdx.x;
  int t = threadIdx.y * 16 + threadIdx.x;
  if (i == 0) *out = t;
  {change}
}}
"""


def peak_bytes(program: str) -> int:
    with subprocess.Popen([program, "check", "change.cu"], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as check:
        return int(os.wait4(check.pid, 0)[2].ru_maxrss) * 1024


def main() -> None:
    program = os.path.abspath(sys.argv[1] if len(sys.argv) > 1 else "build/warpglass")
    wanted_bytes = (int(sys.argv[2]) if len(sys.argv) > 2 else 16) << 20
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for element, code, size in (("float", "f4", 4), ("unsigned char", "u1", 1)):
            n = math.isqrt(wanted_bytes // size) // 16 * 16
            np.save("a.npy", np.resize(np.arange(251, dtype=code), n * n))
            for name, change in CHANGES.items():
                Path("change.cu").write_text(
                    KERNEL.format(blocks=n // 16, n=n, element=element, change=change))
                peak = peak_bytes(program)
                print(f"{element:15}{name:24}{peak / 1e6:6.0f} MB: 50 MB, and "
                      f"{(peak - 50e6) / (n * n * size):.1f} for each byte", flush=True)


if __name__ == "__main__":
    main()
