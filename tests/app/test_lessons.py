"""Walks every step of every lesson. WARPGLASS_SHOTS names a folder for a picture of each."""

import json
import os
import re
from pathlib import Path

import pytest
from PIL import Image

LESSONS = sorted((Path(__file__).resolve().parents[2] / "assets/lessons").glob("*.json"))
PROGRAM_FAULTS = {"device-pointer.cu": {"device-pointer"}, "errors.cu 2048 4": {"launch"},
                  "errors.cu 1 0": {"assert"}, "no-wait.cu 4": {"race"}}
TIME = re.compile(r"\d (µs|ms)\b")


def card_text(status, step):
    """What the lesson card shows in place of the step's own texts."""
    source = "\n".join(step[key] for key in ("text", "question", "answer") if key in step)
    pattern = ".+".join(map(re.escape, re.split(r"\{[a-z.-]+\}", source)))
    found = re.search(f"^{pattern}$", status["text"], re.MULTILINE)
    assert found, f"not on screen: {source}"
    return found.group()


def check_program_step(status, scene):
    """Holds the run to the same program's on a GPU, which scripts/record-lessons has recorded."""
    program = scene["program"]
    name = " ".join([program["file"], *program.get("arguments", "").split()])
    recorded = Path(__file__).parents[1] / "data/programs/lessons.json"
    on_gpu = json.loads(recorded.read_text())[name]
    kinds = {kind for kind, _ in status["faults"]}
    assert kinds == PROGRAM_FAULTS.get(name, set()), name
    assert status["program"]["exit"] == on_gpu["exit"], name
    if "race" not in kinds:
        assert status["program"]["output"] == on_gpu["output"], name
    if scene["canvas"]["panel"] == "calls":
        assert ("Overlap saves" in status["text"]) == (name == "pinned.cu 4"), name


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_step_shows_its_scene_and_its_figures(start, has_gpu, path):
    steps = json.loads(path.read_text())["steps"]
    app = start("--lesson", path.stem.split("-", 1)[1], "--present")
    for number, step in enumerate(steps, 1):
        status = app.wait(lambda status: status["lesson"]["step"] == number)
        if "question" in step:
            status = app.settle()
            assert status["lesson"]["asking"] and not TIME.search(status["text"])
            app.key("PageDown")
        status = app.settle(lambda status: not status["lesson"]["asking"])
        if folder := os.environ.get("WARPGLASS_SHOTS"):
            Image.fromarray(app.screenshot()).save(f"{folder}/{path.stem}-{number}.png")
        text = card_text(status, step)
        assert not re.search(r"[{…]|needs a GPU|cpu engine|hidden", text), text
        scene = step["scene"]
        if "program" in scene:
            check_program_step(status, scene)
        else:
            assert "estimated" not in text, text
            assert ("recorded" in text) == (not has_gpu and bool(re.search(
                r"\{(time|verdict|copies|pinned|speed-up|fastest)", json.dumps(step)))), text
            named = scene.get("mistake") or scene.get("variant") or scene["kernel-file"]
            assert named in status["shown"].split()[:2]
        assert "lesson" not in status["scrolling"], "the text does not fit its card"
        assert status["problems"] == 0, app.errors()
        for _ in range(1 + scene.get("canvas", {}).get("step-clicks", 0)):
            if app.key("PageDown")["lesson"]["step"] != number or number == len(steps):
                break
    assert app.status()["lesson"]["at_end"]


def test_back_returns_to_the_step_before_with_its_answer(start):
    app = start("--lesson", "one-thread", "--step", 4)
    app.settle()
    app.key("PageUp")
    assert app.shows("rounded up to 5x4 blocks. That makes 5,120 threads, and 408")


def test_the_menu_opens_a_lesson_and_the_card_leaves_it(start):
    app = start("--size", "76x62")
    app.click("lessons")
    app.click("lesson:mistakes")
    app.settle(lambda status: status["engine"] == "emulator")
    assert "lesson" not in app.click("close-lesson")


def test_a_lecturer_adds_steps_and_keeps_the_files_comments(start, tmp_path):
    lesson = tmp_path / "mine.json"
    lesson.write_text('// week 3\n{"steps": [{"text": "100% {odd} ##", "scene": {"size": "8x8"}}]}')
    app = start(lesson)
    app.shows("100% {odd} ##")
    app.key("2")
    app.key("Ctrl+l")
    app.click("dialog-text")
    app.type("It takes {grid} blocks")
    app.click("dialog-accept")
    app.shows("It takes 1x1 blocks")
    comment, rest = lesson.read_text().split("\n", 1)
    assert comment == "// week 3"
    assert json.loads(rest)["steps"][1]["scene"] == {
        "filter": "grayscale", "variant": "pixel", "size": "8x8"}


def test_a_lecturer_edits_reorders_and_deletes_steps_and_finds_the_lesson_again(start, tmp_path):
    lesson = tmp_path / "mine.json"
    lesson.write_text('''{"steps": [  // week 3
  // about one
  {"title": "One", "scene": {"size": "8x8"}},
  {"title": "Two" /* kept */, "scene": {"size": "9x9"}}
]}''')

    def steps():
        return json.loads(re.sub(r"//.*|/\*.*\*/", "", lesson.read_text()))["steps"]

    app = start(lesson)
    app.key("Ctrl+Shift+l")
    app.click("step-down")
    assert [step["title"] for step in steps()] == ["Two", "One"]
    assert '// about one\n  {"title": "One"' in lesson.read_text()
    app.click("step-delete")
    assert len(steps()) == 1 and "/* kept */" in lesson.read_text()
    app.click("step-undo")
    app.click("step-take-scene")
    assert [step["scene"]["size"] for step in steps()] == ["8x8", "8x8"]
    app.click("step-add-text")
    app.click("step-text")
    app.type('Say "g"')
    status = app.key("Esc")
    assert steps()[1] == {"title": "", "text": 'Say "g"'} and "// week 3" in lesson.read_text()
    assert 'Say "g"' in status["text"] and "canvas" not in status["controls"]
    app.key("PageDown")
    assert "canvas" in app.settle()["controls"]

    app.key("Ctrl+Shift+l")
    lesson.write_text(lesson.read_text().replace("Two", "Changed outside"))
    app.click("step-delete")
    app.shows("changed by another program")
    assert len(steps()) == 3 and app.quit() == 0

    app = start("--size", "8x8")
    app.click("lessons")
    app.click("recent-lesson:1")
    app.shows("Changed outside")


def test_a_verdict_that_cannot_come_says_so(start, tmp_path):
    scene = {"size": "8x8", "mistake": "no-barrier", "a": {"size": "8x8"}}
    step = {"text": "Result: {verdict}", "scene": scene}
    (tmp_path / "mine.json").write_text(json.dumps({"steps": [step]}))
    assert "Result: (not timed)" in start("mine.json").settle()["text"]
