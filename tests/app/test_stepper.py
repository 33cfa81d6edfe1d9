"""Stepping through a block in the window."""

import json

import pytest

KERNEL = """\
__global__ void flip(const float* in, float* out, int width, int height) {
  __shared__ float tile[4][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int at = (blockIdx.y * 4 + ty) * width + blockIdx.x * 16 + tx;
  tile[ty][tx] = in[at];
  __syncthreads();
  if (tx < 5)
    out[at] = tile[3 - ty][tx];
  else
    out[at] = 0;
}
//@ size: 32x8
//@ block: 16x4 fixed
//@ arg in: ramp
"""
STEP = ("--panel", "step", "--step-block", "1,1", "--timing", "off", "--engine", "emulator")


@pytest.fixture
def kernel(tmp_path):
    (tmp_path / "flip.cu").write_text(KERNEL)
    return tmp_path / "flip.cu"


def press_until(app, key, words):
    for _ in range(12):
        if words in app.key(key)["text"]:
            return app.settle()["text"]
    pytest.fail(f"{key} never led to {words!r}")


def test_a_tile_fills_up_to_its_barrier_and_empties_again(start, kernel):
    app = start(kernel, *STEP)
    app.shows("Block (1,1) is about to start: 64 threads in 2 warps.")
    text = press_until(app, "Right", "Warp 0 ran line 5")
    assert "shared tile: 32 of 64 written" in text
    assert "loads in[144] = 144; stores tile[0][0] = 144" in text
    press_until(app, "Right", "Warp 0 waits at the barrier for 1 more warp.")
    assert "shared tile: 64 of 64 written" in press_until(app, "]", "Every warp is at the barrier")

    # Lanes 0 to 4 and 16 to 20 take the `if`, and read what the other warp stored.
    text = press_until(app, "Right", "Warp 0 ran line 8 with 10 of 32 lanes")
    assert "loads tile[3][0] = 240" in text
    press_until(app, "Right", "Warp 0 ran line 10 with 22 of 32 lanes")
    press_until(app, "]", "The block is done.")
    assert "shared tile: 0 of 64 written" in press_until(app, "[", "is about to start")


def test_it_fills_the_window_follows_a_clicker_and_keeps_its_place(start, kernel, tmp_path):
    app = start(kernel, *STEP, "--panel-size", "full")
    controls = app.shows("is about to start")["controls"]
    assert "variant" not in controls and "step-on-line" in controls
    assert controls["step-lanes"][2] > 1200
    press_until(app, "PageDown", "Warp 0 ran line 5")
    app.key("Ctrl+Shift+s")
    app.answer_dialog("place.json")
    app.shows("Saved")
    press_until(app, "PageUp", "Warp 0 ran line 4")
    assert json.loads((tmp_path / "place.json").read_text())["canvas"]["step-line"] == 5
    app.drop(tmp_path / "place.json")
    app.shows("Warp 0 ran line 5")


def test_a_finding_leads_to_its_step(start, kernel):
    kernel.write_text(KERNEL.replace("tile[3 - ty]", "tile[4 - ty]"))
    app = start(kernel, "--panel", "mistakes", "--timing", "off", "--engine", "emulator")
    app.settle(lambda status: status.get("faults") == [["out-of-bounds", 8]])
    app.click("step-to-fault")
    assert "Lane 0, thread (0,0) is at fault" in app.shows("Warp 0 ran line 8")["text"]


PRODUCT = """\
__global__ void product(const float* a, float* out, int width) {
  __shared__ float tile[64];
  int row = blockIdx.y * 4 + threadIdx.y;
  int col = blockIdx.x * 16 + threadIdx.x;
  int t = threadIdx.y * 16 + threadIdx.x;
  float sum = 0;
  tile[t] = a[row * width + col];
  __syncthreads();
  for (int k = 0; k < 3; ++k) {
    sum += tile[63 - t] * k;
  }
  out[row * width + col] = sum;
}
//@ size: 32x8
//@ block: 16x4 fixed
//@ arg a: ramp
"""


def fills_its_room(status):
    seen = [name.split(":")[0] for name in status["controls"]]
    return seen.count("step-line") >= 10 and seen.count("lane") == 32


def test_variables_breakpoints_and_writers(start, kernel):
    kernel.write_text(PRODUCT)
    app = start(kernel, *STEP, "--layout", "debug")
    app.click("step-line:10")
    for _ in range(3):
        app.type("}")
    status = app.settle()
    assert (status["scene"]["step-breakpoints"], status["scene"]["step-visit"]) == ("10", "3")
    assert {"variable:row", "variable:col", "variable:sum"} <= status["controls"].keys()
    assert fills_its_room(status)

    # Lane 0 adds tile[63], which is a[7 * 32 + 31], once and then twice.
    x, y, width, height = status["controls"]["step-line:10"]
    app.hover(x + width + 5.5 * status["code_letter"][0], y + height / 2)
    app.shows("sum in warp 0\nlane 0:  765, 762, 759")
    app.click("step-cell:tile")
    assert "Lane 0, thread (0,0) loads a[144] = 144; stores tile[0]" in app.settle()["text"]

    app.key("F2")
    app.key("j")
    app.settle()
    app.click_at(*app.place_of_pixel(5, 2))
    app.click("step-to-writer")
    status = app.settle(lambda status: "stores out[69]" in status["text"])
    assert "Lane 5, thread (5,2)" in status["text"] and status["scene"]["step-block"] == "0,0"
    assert fills_its_room(status)
    app.key("p")
    assert fills_its_room(app.settle(lambda status: status["presenting"]))
