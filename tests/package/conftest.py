"""Tests of what scripts/package has left in dist/."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/app"))


def built(pattern):
    files = list((ROOT / "dist").glob(pattern))
    if not files:
        pytest.skip(f"scripts/package has not made {pattern}")
    return files[0]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """A Python environment with the Linux wheel, and all that it depends on."""
    folder = tmp_path_factory.mktemp("my packages")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-compile",
                    f"{built('*manylinux*.whl')}[run]"], check=True)
    return folder


@pytest.fixture(scope="session")
def on_linux(environment):
    """Runs the wheel's command with no display, and checks its exit code."""
    def run(*args, code=0, **variables):
        done = subprocess.run(
            [environment / "bin/warpglass", *map(str, args)], capture_output=True, text=True,
            timeout=600, env={"PATH": os.defpath, "HOME": str(environment), **variables})
        assert done.returncode == code, done.stderr
        return done
    return run
