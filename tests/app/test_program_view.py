"""A whole program in the window: its output, timeline, memory, launches and faults."""
import json
import os
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

DATA = Path(__file__).resolve().parents[1] / "data/programs"
VERMILION = (213, 94, 0)


def has_run(app, words):
    return app.settle(lambda status: words in status["text"])


def part_of(app, control):
    x, y, width, height = map(int, app.settle()["controls"][control])
    return app.screenshot()[y:y + height, x:x + width]


def has_colour(pixels, colour):
    return (np.abs(pixels.astype(int) - colour).max(axis=-1) < 45).any()


def keep_shot(app, name):
    if folder := os.environ.get("WARPGLASS_SHOTS"):
        Image.fromarray(app.screenshot()).save(f"{folder}/program-{name}.png")


def replace_line(app, number, text):
    app.click("editor")
    app.key("Ctrl+g")
    app.type(str(number))
    app.key("Enter")
    app.key("Shift+End")
    app.type(text)


def test_a_dropped_program_shows_its_fault_until_that_is_mended(start, tmp_path):
    shutil.copy(DATA / "faulty/count-for-bytes.cu", tmp_path)
    app = start("--size", "8x8")
    app.drop(tmp_path / "count-for-bytes.cu")
    status = has_run(app, "FAILED")
    keep_shot(app, "fault")
    assert {tuple(fault) for fault in status["faults"]} == {("out-of-bounds", 7), ("exit", 0)}
    assert "past the last of its 250 elements" in status["text"]
    for control in ("timeline", "block:d_position", "memory-after"):
        assert has_colour(part_of(app, control), VERMILION), control
    app.hover(*app.place_of("launch:1"))
    app.shows("Launch 1, of `advance`")

    app.click("step-to-fault")
    text = has_run(app, "Lane 26, thread 250")["text"]
    keep_shot(app, "stepper")
    assert {"panel:source", "panel:mistakes", "panel:step"} <= set(app.status()["controls"])
    assert "Warp 7 ran line 7" in text and "out-of-bounds: " in text and "dt = 0.5" in text

    app.key("F6")
    replace_line(app, 12, "const size_t size = n * sizeof(double)")
    status = has_run(app, "It did not build. The last run stays.")
    assert status["faults"] == [["compile", 12]] and "FAILED" in status["text"]
    app.type(";")
    status = has_run(app, "PASSED")
    keep_shot(app, "mended")
    assert status["faults"] == []
    app.click("block:d_position")
    has_run(app, "changed 2,000 of 2,000 elements")
    assert not has_colour(part_of(app, "timeline"), VERMILION)

    app.click("try-on-picture")
    status = app.settle(lambda status: "program" not in status and "block-x" in status["controls"])
    assert status["scene"]["set"] == {"kernel": "advance"}
    app.click("run-as-program")
    has_run(app, "PASSED")


def test_a_program_takes_its_input_and_shows_its_launches_and_memory(start, tmp_path):
    shutil.copy(DATA / "pipeline.cu", tmp_path)
    app = start("pipeline.cu", "--launch", 1, "--", 2000)
    status = has_run(app, "total 4100")
    keep_shot(app, "thousands")
    for words in ("no amount", "turned.pgm, 20x48", "stream 1", "times as long as"):
        assert words in status["text"]
    assert {"copy:gray>d_gray", "copy:d_out>h_out"} <= status["controls"].keys()
    assert not (tmp_path / "turned.pgm").exists(), "a confined program writes only to its scratch"
    # The picture grows lighter from row to row.
    column = part_of(app, "written-picture")[:, 2, 0].astype(int)
    assert column[1] < 15 and column[-2] > 220 and (np.diff(column[1:-1]) >= 0).all()

    app.click("arguments")
    app.key("Ctrl+a")
    app.type("2")
    app.click("input")
    app.type("30")
    has_run(app, "total 2132")
    app.click_at(*app.place_of("launch:3"))
    status = app.settle(lambda status: status["program"]["launch"] == 3)
    assert status["scene"]["lines"] == "53,53" and "pipeline.cu add" in status["shown"]
    app.hover(*app.place_of("memory-after"))
    app.shows("is 1 before the launch, and 2 after it")

    app.click_at(*app.place_of("launch:1"))
    app.settle(lambda status: status["program"]["launch"] == 1)
    app.click("block:d_gray")
    has_run(app, "changed 0 of 960 elements")
    app.choose("memory-type", "uchar4")
    has_run(app, "changed 0 of 240 elements")
    app.click("block:d_out")
    assert "width 20" in has_run(app, "changed 960 of 960 elements")["text"]
    app.type_into("memory-width", "40")
    app.click("memory:picture")
    keep_shot(app, "memory")
    app.key("Ctrl+Shift+s")
    app.answer_dialog("saved.json")
    app.shows("Saved")
    assert json.loads((tmp_path / "saved.json").read_text())["program"] == {
        "file": "pipeline.cu", "arguments": "2", "input": "30", "launch": 1, "allocation": "d_out",
        "formats": {"d_gray": {"type": "uchar4"}, "d_out": {"width": 40, "drawing": "picture"}}}

    # The panels of a kernel work on the launch's own data.
    x, y, width, height = app.settle()["controls"]["memory-after"]
    app.click_at(x + width / 80, y + height * 12.5 / 24)
    text = has_run(app, "stores d_out[480] = 120")["text"]
    assert "ran line 17" in text
    app.key("F4")
    text = app.settle(lambda status: "Counted over all 9 blocks" in status["text"])["text"]
    keep_shot(app, "tune")
    assert "H100" in text

    app.key("1")
    assert "program" not in app.settle(lambda status: "pipeline" not in status["shown"])
    app.drop(tmp_path / "saved.json")
    has_run(app, "total 2132")

    # Two billion launches would take days.
    app.click("arguments")
    app.key("Ctrl+a")
    app.type("2000000000")
    app.shows("Running")
    app.click("stop-program")
    has_run(app, "You stopped it.")
    assert app.status()["problems"] == 0, app.errors()
