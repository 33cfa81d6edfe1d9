"""A program that misbehaves costs `check` one finding, and leaves nothing behind."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from conftest import PROGRAM
from test_programs import DATA, check

PATH = DATA / "misbehaves.cu"


def line_of(words):
    return next(number for number, line in enumerate(PATH.read_text().splitlines(), 1)
                if words in line)


@pytest.mark.parametrize("mode, kind, words, line", [
    ("loop", "timeout", "host code", "// on the host"),
    ("kernel-loop", "timeout", "`spin`", "spin<<<"),
    ("forks", "exit", "processes", None),
    ("prints", "exit", "MiB", None),
    ("allocates", "api", "card's", "1ULL << 40"),
    ("null", "exit", "null pointer", "*nowhere"),
    ("divides", "exit", "by 0", "/ zero"),
    ("aborts", "exit", "assert", "assert("),
    ("lacking", "unsupported", "several GPUs", "EnablePeerAccess")])
def test_it_costs_one_finding(mode, kind, words, line):
    limit = ["--timeout", 5] if kind == "timeout" else []
    (fault,) = check(PATH, *limit, "--", mode)["faults"]
    assert fault["kind"] == kind and words in fault["message"]
    assert line is None or fault["line"] == line_of(line)


def test_waiting_for_input_that_never_comes_is_a_timeout():
    reading, writing = os.pipe()
    (fault,) = check(PATH, "--timeout", 2, "--", "reads", stdin=reading)["faults"]
    os.close(reading)
    os.close(writing)
    assert fault["kind"] == "timeout" and "standard input" in fault["message"]


def test_check_confines_a_program_and_run_does_not(tmp_path, run, monkeypatch):
    secret = tmp_path / "secret.txt"
    secret.write_text("x")
    monkeypatch.setenv("A_SECRET", "1")
    # A path that is only a part of an argument does not name a file for the program to read.
    assert check(PATH, "--", "peeks", f"@{secret}")["output"] == "0 0\n"
    assert run("run", PATH, "--", "peeks", f"@{secret}").stdout == "1 1\n"


def processes_with(marker):
    found = subprocess.run(["pgrep", "-f", marker], capture_output=True, text=True)
    return found.stdout.split()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("command", ["check", "run"])
def test_ctrl_c_leaves_no_process_and_no_file(command, tmp_path, request):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    marker = f"marker-{os.getpid()}-{command}"
    process = subprocess.Popen([PROGRAM, command, PATH, "--", "kernel-loop", marker],
                               env={**os.environ, "TMPDIR": str(temporary)}, process_group=0,
                               stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                               # Tests that run in the background inherit an ignored Ctrl+C.
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    request.addfinalizer(process.kill)

    def is_running():
        return any("libwarpglass_runtime" in Path(f"/proc/{number}/maps").read_text()
                   for number in processes_with(marker))

    wait_until(is_running)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(timeout=60) in (-signal.SIGINT, 128 + signal.SIGINT)
    wait_until(lambda: not processes_with(marker) and not list(temporary.iterdir()))
