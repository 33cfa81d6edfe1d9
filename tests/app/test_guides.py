"""Follows the two guides: saves their files, runs their commands and reads what they print."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from conftest import PROGRAM, ROOT

COMMANDS = {"run", "check", "exercises", "handout"}


def apply_diff(path, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def follow(line, start):
    """Returns what the line prints."""
    words = shlex.split(line)
    if words[0] == "warpglass" and words[1] not in COMMANDS:
        app = start(*words[1:])
        assert app.settle()["problems"] == 0 and app.quit() == 0
        return ""
    done = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=300, env={
        **os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"})
    assert done.returncode == (1 if "check class" in line else 0), done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("page, made", [
    ("first-hour.md", []),
    ("course.md", ["grades.csv", "feedback/Alan Turing.feedback.txt", "worksheet.html"])])
def test_a_guide_works_as_it_is_written(start, page, made):
    printed = ""
    blocks = re.findall(r"^```(\w+) ?(.*?)\n(.*?)^```", (ROOT / "docs" / page).read_text(),
                        re.MULTILINE | re.DOTALL)
    assert {"cuda", "sh", "text"} <= {kind for kind, _, _ in blocks}
    for kind, name, text in blocks:
        if kind == "cuda":
            Path(name).write_text(text)
        elif kind == "diff":
            apply_diff(Path(name), text)
        elif kind == "sh":
            printed = "".join(follow(line, start) for line in text.splitlines())
        else:
            assert all(part.strip() in printed for part in text.split("...")), printed
    assert all(Path(name).stat().st_size > 0 for name in made)
