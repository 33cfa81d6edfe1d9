"""Files that version 0.1.0 saved open whole."""

import json
import shutil
from pathlib import Path

RELEASED = Path(__file__).resolve().parents[1] / "data/released"


def test_a_scene_is_saved_again_as_it_was(start, tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    app = start("scene.json")
    assert app.settle()["problems"] == 0
    app.key("Ctrl+Shift+s")
    app.answer_dialog("again.json")
    app.shows("Saved")
    again, saved = (json.loads(Path(name).read_text()) for name in ("again.json", "scene.json"))
    assert again == saved


def test_every_step_of_a_lesson_renders(run):
    for step in (1, 2):
        done = run("render", RELEASED / "lesson.json", "--step", step, "-o", "out.png")
        assert "warning" not in done.stderr and ("race" in done.stderr) == (step == 2)


def test_settings_keep_their_card_and_theme(start, tmp_path):
    (tmp_path / "home/.config/warpglass").mkdir(parents=True)
    shutil.copy(RELEASED / "settings.json", tmp_path / "home/.config/warpglass")
    app = start("--size", "9x9", "--panel", "occupancy", "--engine", "cpu")
    assert "Waves on 128 SMs" in app.settle()["text"]
    assert app.screenshot()[3, 3].min() > 200


def test_an_exercise_and_its_progress_are_found(run, tmp_path):
    work = tmp_path / "home/.local/share/warpglass/exercises"
    shutil.copytree(RELEASED / "exercises", work)
    next(work.glob("week3-*")).joinpath("origin").write_text(str(RELEASED / "week3.cu"))
    assert run("exercises").stdout.splitlines()[-1].endswith("passed")
    run("check", next(work.glob("week3-*/week3.cu")), "--expect", RELEASED / "week3.cu")
