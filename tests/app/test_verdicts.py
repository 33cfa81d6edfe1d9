"""A broken kernel wins no verdict and no sweep, in a command or in the window."""

import json
from pathlib import Path

import pytest

KERNEL = """//@ block: 16x16
__global__ void f(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int i = y * width + x;
  if (x < width && y < height) BODY;
}
"""
SMALL = ["--size", "64x32"]  # the first row has 64 elements, of which the first is 0


@pytest.fixture(autouse=True)
def kernels(own_home):
    for name, body in {"right": "out[i] = 2 * in[i]",
                       "quarter": "if (i % 4 == 0) out[i] = 2 * in[i]",
                       "other": "out[i] = y == 0 ? 3 * in[i] : 2 * in[i]",
                       "narrow": "if (threadIdx.x < 16) out[i] = 2 * in[i]"}.items():
        Path(f"{name}.cu").write_text(KERNEL.replace("BODY", body))


def test_estimate_gives_a_faulty_kernel_no_verdict(run):
    report = json.loads(run("estimate", "right.cu", "quarter.cu", *SMALL, "--json").stdout)
    assert report["verdict"] is None and report["results"][1]["time_ms"] is None
    assert "unwritten" in report["results"][1]["skipped"]
    text = run("estimate", "right.cu", "quarter.cu", *SMALL).stdout
    assert "no verdict" in text and "faster" not in text


def test_estimate_says_that_two_results_differ(run):
    assert "in 63 of 2,048 elements" in run("estimate", "right.cu", "other.cu", *SMALL).stdout


def test_the_window_praises_no_broken_kernel(start):
    app = start("right.cu", "quarter.cu", *SMALL)
    text = app.settle(lambda status: "B has no time. It has a fault" in status["text"])["text"]
    assert "faster" not in text
    app.drop("other.cu")
    app.shows("in 63 of 2,048 elements")


def test_the_sweep_marks_the_blocks_that_break_a_kernel(start):
    app = start("narrow.cu", *SMALL, "--panel", "sweep")
    lines = app.settle(lambda status: "has a fault" in status["text"])["text"].splitlines()
    fastest = lines[lines.index("Fastest") + 1]
    assert int(fastest.split(",")[0].split("x")[0]) <= 16
    assert lines.count("×") >= 21  # the shapes that are 32 or more wide
