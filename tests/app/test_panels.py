"""The layouts, the menus, and what the panels say of a kernel of one's own."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import expected

TRANSPOSE = """\
#define TILE 32
__global__ void transpose(const float* in, float* out, int width, int height) {
  __shared__ float tile[TILE][TILE];
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  if (x < width && y < height)
    tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  if (x < height && y < width)
    out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}
//@ block: 32x32 fixed
"""
HALF = """\
__global__ void half(const float* in, float* out, int numAColumns, int numberOfRowsInTheMatrix) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < numAColumns && y < numberOfRowsInTheMatrix)
    out[y * numAColumns + x] = x < 20 ? in[y * numAColumns + x] : 0;
}
//@ arg numAColumns: width
//@ arg numberOfRowsInTheMatrix: height
//@ expect: grayscale
"""
ON_CPU = ("--engine", "emulator", "--card", "h100")


def drag(app, start, end):
    app.hover(*start)
    app.button(True)
    app.hover((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    app.hover(*end)
    app.button(False)
    return app.settle()["controls"]


def panels_in_sight(status):
    return {name[len("panel:"):] for name in status["controls"] if name.startswith("panel:")}


def test_the_first_screen_has_few_buttons_and_its_menus_show_their_keys(start):
    app = start()
    controls = app.wait(lambda status: "reason" in status["controls"])["controls"]
    left, top, width, height = controls["controls-panel"]
    panes = {"toolbar", "lesson", "dock", "canvas", "timing-overlay", "messages", "reason"}
    buttons = {name for name, (x, y, _, _) in controls.items()
               if not (left <= x < left + width and top <= y < top + height)} - panes
    assert len(buttons) <= 14 and {"welcome-open", "welcome-lesson"} <= buttons
    assert {"filters", "sigma", "block-x"} <= set(controls)
    assert not {"engine", "route", "weights"} & set(controls)
    app.click("welcome-explore")
    assert {"engine", "route", "weights"} <= set(app.click("advanced")["controls"])
    for menu, words in [("file-menu", "Open…\nCtrl+O"), ("view-menu", "Grid\nG"),
                        ("panel-menu", "Stepper\nJ"), ("lessons", "Exercises…\nCtrl+X")]:
        app.click(menu)
        app.shows(words)
        app.key("Esc")
    app.click("view-menu")
    assert app.click("grid")["scene"]["grid"] == "on"

    # A slider's knob lies below its number.
    app.type_into("block-x", "16")
    app.hover(1, 1)
    x, y, width, height = map(int, app.settle()["controls"]["block-x"])
    shot = app.screenshot()[y:y + height, x:x + width].astype(int)
    knob, digits = shot[..., 2] - shot[..., 0] > 60, shot.min(axis=2) > 150
    assert digits.any(axis=1).nonzero()[0].max() < knob.any(axis=1).nonzero()[0].min()


def test_panels_are_seen_together_and_can_be_resized_moved_and_reset(start):
    Path("race.cu").write_text(TRANSPOSE.replace("  __syncthreads();\n", "\n"))
    app = start("--size", "64x64", *ON_CPU)
    app.drop("race.cu")
    assert panels_in_sight(app.settle(lambda status: status.get("faults"))) == {"source"}
    app.click("show-faults")
    status = app.settle(lambda status: status["scene"].get("layout") == "debug")
    assert panels_in_sight(status) == {"source", "mistakes", "step"}
    assert re.search(r"(reads|writes) `?tile\[\d+\]\[\d+\]", status["text"])

    x, y, width, height = usual = status["controls"]["panel:source"]
    edge = (x + width + 1, y + 100)
    assert drag(app, edge, (edge[0] - 100, edge[1]))["panel:source"][2] == pytest.approx(
        width - 100, abs=3)
    app.key("F4")
    assert panels_in_sight(app.settle()) == {"source", "limits"}
    app.click("tab:occupancy")
    assert panels_in_sight(app.settle()) == {"source", "occupancy"}
    app.click("layout:debug")
    assert app.settle()["controls"]["panel:source"][2] == pytest.approx(width - 100, abs=3)
    app.key("j")
    assert panels_in_sight(app.settle()) == {"source", "mistakes"}
    app.key("Ctrl+r")
    status = app.settle(lambda status: "panel:step" in status["controls"])
    assert status["controls"]["panel:source"] == usual

    # A panel that is dragged out stays, when the next one would have replaced it.
    app.click("layout:explore")
    app.settle()
    drag(app, app.place_of("tab:source", 0.2), (330, 620))
    app.key("o")
    assert panels_in_sight(app.settle()) == {"source", "occupancy"}
    app.key("y")
    assert panels_in_sight(app.settle()) == {"source", "limits"}


def test_the_editor_finds_text_and_shows_conflicts_sizes_and_meanings(start):
    Path("tile.cu").write_text(TRANSPOSE)
    app = start("tile.cu", "--size", "64x64", *ON_CPU)
    status = app.settle(lambda status: "Checked at" in status["text"])
    assert "\n32.0\n4.0\nnone\n" in status["text"] and "\n32.0\n4.0\n32x\n" in status["text"]
    assert "Estimated at\n3072x3072\nChecked at\n64x64\n" in status["text"]
    assert "Limited by bank conflicts" in status["text"]
    x, y, _, _ = status["controls"]["editor"]
    app.hover(x - 60, y - 12)
    app.shows("A lane is a thread's place in its warp")
    x, y, _, _ = status["controls"]["reason"]
    app.hover(x + 85, y + 8)
    app.shows("Shared memory is spread over 32 banks")

    app.key("Ctrl+f")
    app.type("tile[")
    app.shows("Find: tile[_   1 of 3")
    for key, place in [("Enter", 2), ("F3", 3), ("Enter", 1), ("Shift+Enter", 3)]:
        assert f"{place} of 3" in app.key(key)["text"]
    app.key("Esc")
    app.type("x")
    app.wait(lambda status: "= xthreadIdx.x]" in status["editor"]["text"])
    app.key("Ctrl+f")
    app.type("Tile [")
    assert app.shows("Find: Tile [_   not found")["scene"]["panel"] == "source"

    app.resize(1440, 900)
    status = app.settle(lambda status: status["controls"]["toolbar"][2] == 1440)
    assert status["controls"]["editor"][2] >= 81 * status["code_letter"][0]

    app.key("Esc")
    app.key("Esc")
    app.key("3")
    app.key("Ctrl+f")
    app.type("__syncthreads")
    app.shows("1 of 1")


def test_a_wrong_result_shows_yours_the_expected_one_and_the_difference(start):
    Path("half.cu").write_text(HALF)
    app = start("half.cu", "--size", "40x30", "--timing", "off", *ON_CPU)
    status = app.settle(lambda status: "result:Yours" in status["controls"])
    assert {"numAColumns", "numberOfRowsInTheMatrix"} <= set(status["text"].splitlines())

    def picture(name):
        left, top, width, height = status["controls"]["result:" + name]
        x, y = np.meshgrid(left + (np.arange(40) + 0.5) * width / 40,
                           top + (np.arange(30) + 0.5) * height / 30)
        return app.screenshot()[y.astype(int), x.astype(int)].astype(int)

    gray = expected.luminance(expected.gradient(40, 30))
    assert np.abs(picture("Expected")[..., 0] - gray).max() <= 3
    assert np.abs(picture("Yours")[:, :19, 0] - gray[:, :19]).max() <= 3
    assert not picture("Yours")[:, 21:].any()
    red = picture("Difference")[..., 0]
    assert red[:, :19].max() < 20 and red[:, 21:].min() > 60
    left, top, width, height = status["controls"]["result:Difference"]
    app.hover(left + width * 30.5 / 40, top + height * 7.5 / 30)
    wanted = re.search(r"out\[7\]\[30\] is 0, and should be (0\.\d+)",
                       app.shows("out[7][30]")["text"])
    assert float(wanted[1]) == pytest.approx(gray[7, 30] / 255, abs=0.003)


def test_the_limits_say_when_to_stop(start):
    app = start("--filter", "grayscale", "--variant", "tuned", "--size", "3840x2160",
                "--engine", "cpu", "--card", "h100", "--panel", "limits")
    text = app.shows("You can stop tuning")["text"]
    card = json.loads((Path(__file__).parents[2] / "assets/cards/h100.json").read_text())["rates"]
    least_us = card["launch_us"] + 3840 * 2160 * 8 / card["dram_gb_per_s"] / 1e3
    assert float(re.search(r"needs ([\d.]+) µs just to read", text)[1]) == pytest.approx(
        least_us, rel=0.1)
    app.choose("variant", "pixel")
    app.click("block:1x256")
    app.wait(lambda status: re.search(r"At 1?\d% of the card's limit", status["text"]))


def test_a_projector_gets_large_code_and_a_clicker_is_never_trapped(start, tmp_path):
    scene = {"filter": "log", "variant": "naive", "size": "40x30", "engine": "emulator"}
    canvases = [{"panel": "source", "layout": "debug"}, {"panel": "step"}, {"panel": "source"}]
    (tmp_path / "mine.json").write_text(json.dumps(
        {"steps": [{"scene": {**scene, "canvas": each}} for each in canvases]}))
    app = start("mine.json")
    usual = app.settle()["code_letter"][1]
    app.key("p")
    status = app.settle(lambda status: status["presenting"])
    assert status["code_letter"][1] >= 1.5 * usual and panels_in_sight(status) == {"source"}
    assert status["controls"]["drawer"][2] > 68 * status["code_letter"][0] + 116

    app.key("PageDown")
    app.settle(lambda status: "step-lanes" in status["controls"])
    steps = [app.key("PageDown")["lesson"]["step"] for _ in range(5)]
    assert steps == [2, 2, 2, 2, 3]

    app.key("j")
    app.key("Ctrl+l")
    app.click("dialog-accept")
    app.shows("Added step 4")
    added = json.loads((tmp_path / "mine.json").read_text())["steps"][3]["scene"]["canvas"]
    assert (added["panel"], added["step-clicks"]) == ("step", 0)


def test_includes_within_the_interface_point_one_way():
    order = ["widgets", "editor", "state", "panels", "canvas", "shell"]
    folder = Path(__file__).resolve().parents[2] / "app/ui"
    for path in folder.rglob("*.?pp"):
        own = order.index(path.relative_to(folder).parts[0])
        used = re.findall(r'#include "ui/(\w+)/', path.read_text())
        assert all(order.index(each) <= own for each in used), path
