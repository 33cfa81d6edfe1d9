"""Handouts, and parts of the window saved for slides."""

import base64
import io
import json
from html.parser import HTMLParser

import numpy as np
from PIL import Image

from desktop import until

MARKUP = "<script>alert(\"x\")</script> & <img src='http://example.invalid/x'>"
SCENE = {"filter": "grayscale", "variant": "pixel", "image": "red.png", "engine": "emulator"}
LESSON = {"title": MARKUP, "steps": [
    {"title": MARKUP, "text": "`a<b` in {grid} blocks. " + MARKUP, "scene": SCENE},
    {"question": "How many?", "answer": "{threads}.",
     "scene": {**SCENE, "canvas": {"panel": "source"}}},
    {"title": "Only words", "text": "No picture."}]}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.pictures = [], [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "img":
            kind, data = dict(attributes)["src"].split(",")
            assert kind == "data:image/png;base64"
            self.pictures.append(pixels(io.BytesIO(base64.b64decode(data, validate=True))))

    def handle_data(self, data):
        self.texts.append(data.strip())


def pixels(file):
    return np.asarray(Image.open(file).convert("RGB"))


def share_of_gray(picture):
    """Of the picture's pixels that are what grayscale makes of pure red."""
    return (picture == round(0.299 * 255)).all(axis=2).mean()


def write_lesson(folder):
    Image.new("RGB", (40, 30), "red").save(folder / "red.png")
    (folder / "week.json").write_text(json.dumps(LESSON))


def check_handout(path, has_answers=True):
    page = Page(path)
    assert not {"script", "link", "a"} & set(page.tags)
    for text in (MARKUP, "1. " + MARKUP, "a<b", "in 3x2 blocks. " + MARKUP, "How many?",
                 "No picture."):
        assert text in page.texts
    assert ("1,536." in page.texts) == has_answers
    assert [share_of_gray(picture) > 0.1 for picture in page.pictures] == [True, True]
    assert "pre" in page.tags and any(text.startswith("__global__ void") for text in page.texts)


def test_a_handout_holds_its_pictures_and_keeps_text_as_text(run, screen, tmp_path):
    write_lesson(tmp_path)
    assert "xvfb-run" in run("handout", "week.json", "-o", "week.html", code=1).stderr
    run("handout", "week.json", "-o", "week.html", env={"DISPLAY": screen})
    check_handout(tmp_path / "week.html")

    before = (tmp_path / "week.html").read_bytes()
    (tmp_path / "red.png").unlink()
    done = run("handout", "week.json", "-o", "week.html", code=1, env={"DISPLAY": screen})
    assert "step 1 cannot be shown" in done.stderr and "red.png" in done.stderr
    assert (tmp_path / "week.html").read_bytes() == before


def test_the_window_exports_a_handout_and_saves_its_parts(start, tmp_path):
    write_lesson(tmp_path)
    app = start("week.json", "--step", 2)
    app.key("u")  # a picture of the panel gives it the controls' room
    before = app.settle()
    for chord, name in (("Ctrl+p", "picture.png"), ("Ctrl+Shift+p", "panel.png"),
                        ("Ctrl+h", "week.html")):
        app.key(chord)
        if chord == "Ctrl+h":
            app.click("dialog-answers")
        app.answer_dialog(name)
        until((tmp_path / name).exists, name)
    check_handout(tmp_path / "week.html", has_answers=False)
    picture, panel = pixels(tmp_path / "picture.png"), pixels(tmp_path / "panel.png")
    assert share_of_gray(picture) > 0.1 > share_of_gray(panel)
    assert panel.shape[1] == 2 * before["controls"]["drawer"][2]
    after = app.settle()
    assert (after["scene"], after["lesson"]) == (before["scene"], before["lesson"])
    assert after["controls"]["canvas"] == before["controls"]["canvas"]


def test_the_command_line_saves_a_long_panel_whole(run, screen, tmp_path):
    (tmp_path / "long.cu").write_text(
        "// A line\n" * 70 + "__global__ void one(float* out) { out[threadIdx.x] = 1; }\n")
    run("long.cu", "--size", "256x1", "--engine", "emulator", "--panel", "source",
        "--screenshot", "panel.png", "--only", "panel", env={"DISPLAY": screen})
    assert pixels(tmp_path / "panel.png").shape[0] > 2 * 71 * 16
    assert "--panel" in run("--screenshot", "none.png", "--only", "panel", code=2).stderr
