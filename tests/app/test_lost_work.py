"""Nothing that a user has made is replaced or dropped without a word."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import expected
from desktop import PATIENCE_S
from test_exercises import graded
from test_monkey import KERNELS

COPY = """//@ arg in: file data.npy
__global__ void copy(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}
"""


@pytest.mark.parametrize("words", [
    "render photo.png -o photo.png",
    "render photo.png -ophoto.png",
    "render photo.png --output=./folder/../photo.png",
    "render photo.png -o link.png",
    "render link.png -o photo.png",
    "render photo.png -o twin.png",
    "render scene.json -o photo.png",
    "render pair.json -o photo.png",
    "render copy.cu -o data.npy",
    "photo.png --screenshot photo.png",
    "twin.png photo.png --screenshot photo.png",
    "handout lesson.json -o lesson.html"])
def test_no_command_writes_over_its_input(run, words):
    expected.noise_file(Path("photo.png"), 8, 8)
    os.mkdir("folder")
    os.symlink("photo.png", "link.png")
    os.link("photo.png", "twin.png")
    Path("scene.json").write_text('{"image": "photo.png"}')
    Path("pair.json").write_text('{"size": "8x8", "a": {"image": "photo.png"}}')
    Path("lesson.json").write_text(json.dumps({"steps": [{"text": "Look.", "scene": {}}]}))
    os.symlink("lesson.json", "lesson.html")
    Path("copy.cu").write_text(COPY)
    np.save("data.npy", np.arange(8, dtype=np.float32))
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    assert "would replace the input" in run(*words.split(), code=2).stderr
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_an_earlier_output_is_still_replaced(run):
    expected.noise_file(Path("photo.png"), 8, 8)
    for flag in [["-o", "out.png"], ["--output=out.png"], ["-oout.png"]]:
        Path("out.png").write_text("old")
        run("render", "photo.png", *flag)
        assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_start_over_keeps_the_text_beyond_a_restart(start):
    work = Path("home/.local/share/warpglass/exercises/first-index")
    app = start("--exercise", "first-index")
    skeleton = graded(app, "Not yet")["editor"]["text"]
    for number, words in enumerate(["// first try\n", "// second try\n"], 1):
        (work / "first-index.cu").write_text(words + skeleton)
        app.wait(lambda status: status["editor"]["text"] == words + skeleton)
        assert app.click("start-over")["editor"]["text"] == skeleton
        assert (work / f"earlier-{number}.cu").read_text() == words + skeleton
        app.wait(lambda status: not status["editor"]["dirty"])
    undo = app.keysyms("Ctrl+z")  # it is let go at once, or else it might repeat
    app.after(lambda: (app.send_keys(undo, True), app.send_keys(reversed(undo), False)))
    app.wait(lambda status: status["editor"]["text"].startswith("// second try"))
    app.click("start-over")
    app.wait(lambda status: not status["editor"]["dirty"])
    assert app.quit() == 0

    app = start("--exercise", "first-index")
    assert graded(app, "Not yet")["editor"]["text"] == skeleton
    assert app.click("restore-earlier")["editor"]["text"].startswith("// second try")
    assert (work / "earlier-1.cu").read_text().startswith("// first try")


def typed_with_no_room_for_recovery(start):
    Path("state").write_text("a file, where the folder should be")
    app = start("--size", "8x8", env={"XDG_STATE_HOME": str(Path("state").absolute())})
    app.settle()
    app.key("Ctrl+n")
    app.type("// mine")
    return app


def test_quitting_asks_if_it_would_lose_text(start):
    app = typed_with_no_room_for_recovery(start)
    app.key("Ctrl+q")
    app.shows("lose your changes to untitled.cu")
    assert "quit-anyway" not in app.key("Esc")["controls"]
    app.key("Esc")
    app.key("2")  # the text is now set aside
    app.close()
    app.click("quit-save")
    app.answer_dialog("kept")
    app.shows("Saved ")
    assert "// mine" in Path("kept.cu").read_text()


def test_quitting_can_be_forced(start):
    app = typed_with_no_room_for_recovery(start)
    app.close()
    app.hover(*app.place_of("quit-anyway"))
    app.hover(*app.place_of("quit-anyway"))
    app.button(True)
    app.release()
    assert app.process.wait(PATIENCE_S) == 0


def test_quitting_does_not_ask_once_there_is_room_again(start):
    app = typed_with_no_room_for_recovery(start)
    os.remove("state")
    assert app.quit() == 0
    (copy,) = Path("state/warpglass/recovery").glob("*/text.cu")
    assert "// mine" in copy.read_text()


def test_typing_at_a_menu_goes_to_its_field_and_not_to_the_shortcuts(start):
    app = start(KERNELS / "sound/invert.cu", "--size", "8x8")
    kernel = app.settle()["scene"]["kernel-file"]
    for control, typed in [("size", "256x256"), ("line:blocks", "16, 16")]:
        app.click(control)
        app.wait(lambda status: status["typing"], "the field")
        app.type(typed)
        app.key("Enter")
    app.click("pattern")
    app.type("256x")
    scene = app.key("Esc")["scene"]
    assert (scene["kernel-file"], scene["size"]) == (kernel, "256x256")
    assert scene["set"] == {"blocks": "16, 16"} and scene.get("compare", "off") == "off"


def test_undo_brings_back_a_kernel_that_was_replaced(start):
    app = start(KERNELS / "sound/invert.cu", "--size", "8x8")
    kernel = app.settle()["scene"]["kernel-file"]
    for replace in [lambda: app.type("256"), lambda: (app.key("Ctrl+n"), app.key("Esc"))]:
        replace()
        assert app.status()["scene"]["kernel-file"] != kernel
        assert app.key("Ctrl+z")["scene"]["kernel-file"] == kernel
        app.settle()
