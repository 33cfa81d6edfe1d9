"""Work that takes long says how long, and can be stopped at once."""

import json
import os
import pty
import signal
import subprocess

import pytest

from conftest import PROGRAM

HUGE = """//@ blocks: 2147483647
//@ block: 1024
//@ arg out: result zeros [1024]
__global__ void huge(float* out) { if (blockIdx.x == 0) out[threadIdx.x] = 1; }
"""
UNSET_IN_ONE_BLOCK = """//@ blocks: 640
//@ block: 256
//@ arg out: result [163840]
__global__ void fill(int* out) {
  int value;
  if (blockIdx.x < LIMIT) value = 1;
  out[blockIdx.x * 256 + threadIdx.x] = value;
}
"""


@pytest.mark.parametrize("on_terminal", [False, True])
def test_a_huge_launch_gets_a_forecast(tmp_path, on_terminal):
    (tmp_path / "huge.cu").write_text(HUGE)
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    with subprocess.Popen([PROGRAM, "check", tmp_path / "huge.cu"], stderr=theirs) as check:
        os.close(theirs)
        said = b""
        while b" left" not in said and check.poll() is None:
            said += os.read(ours, 4096)
        check.send_signal(signal.SIGTERM)
    os.close(ours)
    assert b"0% done, about " in said and (b"[...." in said) == on_terminal


def test_the_window_shows_the_time_left_and_stops(start, tmp_path):
    (tmp_path / "huge.cu").write_text(HUGE)
    app = start(tmp_path / "huge.cu", "--engine", "emulator")
    app.shows("Emulating: 0% done, about ")
    app.click("stop-work")
    app.shows("You stopped this run.")
    app.shows("Checking: 0% done, about ")
    app.click("stop-work")
    app.wait(lambda status: "stop-work" not in status["controls"])


def test_a_sampled_check_says_so_and_names_the_first_faulty_thread(run, tmp_path):
    kernel = tmp_path / "fill.cu"
    kernel.write_text(UNSET_IN_ONE_BLOCK.replace("LIMIT", "640"))
    assert "on all 640 blocks, and the unoptimized one on 23 of them" in run("check", kernel).stderr
    kernel.write_text(UNSET_IN_ONE_BLOCK.replace("LIMIT", "601"))
    report = json.loads(run("check", kernel, "--json", code=1).stdout)
    assert report["coverage"] is None
    assert [(fault["kind"], fault["block"], fault["count"]) for fault in report["faults"]] == [
        ("uninitialised", [601, 0, 0], 39 * 256)]
