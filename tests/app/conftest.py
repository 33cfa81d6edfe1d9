"""WARPGLASS names the program. With WARPGLASS_TEST_DISPLAY set, DISPLAY is used, not a new Xvfb."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from desktop import App, virtual_screen

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("WARPGLASS", ROOT / "build/warpglass")).resolve())


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def command(*args, code=0, env=None):
    plain = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run([PROGRAM, *map(str, args)], env={**plain, **(env or {})}, text=True,
                          capture_output=True, timeout=300)
    assert done.returncode == code, done.stderr
    return done


@pytest.fixture
def run():
    """Runs a command with no display, and checks its exit code."""
    return command


@pytest.fixture(scope="session")
def has_gpu():
    return json.loads(command("info", "--json").stdout)["engine"] == "gpu"


@pytest.fixture
def gpu(has_gpu):
    if not has_gpu:
        pytest.skip("no GPU")


@pytest.fixture(scope="session")
def screen():
    if "WARPGLASS_TEST_DISPLAY" in os.environ:
        yield os.environ["DISPLAY"]
        return
    with virtual_screen() as name:
        yield name


@pytest.fixture
def start(screen, tmp_path, monkeypatch):
    """Opens the window. It must close cleanly afterwards."""
    monkeypatch.setenv("DISPLAY", screen)
    apps = []

    def open_window(*args, env=None):
        apps.append(App(PROGRAM, tmp_path, *args, env=env))
        return apps[-1]

    yield open_window
    for app in apps:
        assert app.quit() == 0, app.errors()
        assert "OpenGL error" not in app.errors()
