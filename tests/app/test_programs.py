"""Whole programs: what they print, and the faults that `run` and `check` find in them."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from conftest import PROGRAM

DATA = Path(__file__).resolve().parents[1] / "data/programs"
with open(DATA / "faulty/faults.tsv", encoding="utf-8") as table:
    FAULTY = list(csv.DictReader(table, delimiter="\t"))
# These call the runtime wrongly on purpose, to see what it returns.
MISUSING = {"allocations", "copies", "error-codes", "graphs", "ordering", "queries"}


def start(*args, **how):
    how.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([PROGRAM, *map(str, args)], capture_output=True, text=True, timeout=300,
                          **how)


def check(*args, **how):
    done = start("check", "--json", *args, **how)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["passed"] else 1)
    return report


def kinds(findings):
    return sorted((finding["kind"], finding["line"]) for finding in findings)


@pytest.mark.parametrize("path", sorted((DATA / "recorded").glob("*.cu")), ids=lambda p: p.stem)
def test_a_program_prints_what_it_printed_on_a_gpu(path):
    report = check(path)
    assert f"{report['output']}exit {report['exit_code']}\n" == path.with_suffix(".out").read_text()
    refusals = {"api", "launch", "out-of-bounds", "freed"}
    misuses = path.stem in MISUSING or "SHOW(" in path.read_text()
    allowed = {"exit"} | (refusals if misuses else set())
    assert [fault for fault in report["faults"]
            if fault["kind"] not in allowed or fault["thread"] is not None] == []


def test_mistakes_with_libraries_and_textures_are_found():
    path = DATA / "library-faults.cu"
    marked = [(line.split("  // ")[1], number)
              for number, line in enumerate(path.read_text().splitlines(), 1) if ";  " in line]
    report = check(path)
    assert kinds(report["faults"]) == sorted(marked)
    assert report["exit_code"] == 0


@pytest.mark.parametrize("row", FAULTY, ids=lambda row: row["program"])
def test_a_typical_fault_is_found_and_its_mended_twin_passes(row):
    report = check(DATA / f"faulty/{row['program']}.cu")
    lines = set(row["lines"].split())
    assert any(found["kind"] == row["kind"]
               and lines & {"-", str(found["line"]), str(found["other_line"])}
               for found in report["faults"] + report["advice"])
    assert report["passed"] == (row["kind"] == "unsynchronized")
    assert not any("//@" in found["message"] for found in report["faults"])
    twin = check(DATA / f"faulty/{row['program']}.fixed.cu")
    assert twin["passed"] and row["kind"] not in {found["kind"] for found in twin["advice"]}


def cases_of(path):
    """Each `case N:` of the file, with the findings that its lines' comments name."""
    cases = {}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.lstrip().startswith("case "):
            expected = cases[line.split()[1].rstrip(":")] = {"fault": [], "advice": []}
        for sort in ("fault", "advice"):
            if f"// {sort} " in line:
                expected[sort].append((line.split(f"// {sort} ")[1].split()[0], number))
    return cases


HOST_CASES = cases_of(DATA / "host-faults.cu")


@pytest.mark.parametrize("case", HOST_CASES)
def test_host_code_gets_exactly_the_findings_that_it_earns(case):
    report = check(DATA / "host-faults.cu", "--", case)
    assert kinds(report["faults"]) == sorted(HOST_CASES[case]["fault"])
    about_host = [each for each in report["advice"]
                  if each["kind"] in ("leak", "unused-result", "unsynchronized", "uninitialised")]
    assert kinds(about_host) == sorted(HOST_CASES[case]["advice"])


@pytest.mark.parametrize("mode, kind, error", [
    ("null", "out-of-bounds", "cudaErrorIllegalAddress"),
    ("host", "host-pointer", "cudaErrorIllegalAddress"),
    ("freed", "freed", "cudaErrorIllegalAddress"),
    ("misaligned", "misaligned", "cudaErrorMisalignedAddress"),
    ("assert", "assert", "cudaErrorAssert"),
    ("near", "out-of-bounds", "cudaSuccess")])
def test_a_kernels_crash_arrives_at_the_next_wait_and_sticks(mode, kind, error):
    report = check(DATA / "crashes.cu", "--", mode)
    assert report["output"].split() == ["cudaSuccess", error, error, error]
    assert [(fault["kind"], fault["launch_line"]) for fault in report["faults"]] == [(kind, 23)]


def test_a_kernels_fault_speaks_in_the_hosts_names_and_in_elements():
    fault = check(DATA / "faulty/guard-missing.cu")["faults"][0]
    assert (fault["buffer"], fault["line"], fault["launch_line"]) == ("d_out", 6, 13)
    for words in ("d_out[1000]", "1,000 elements", "line 12", "line 13"):
        assert words in fault["message"]


def test_managed_memory_is_shared_with_the_host():
    report = check(DATA / "managed.cu")
    # The sum of 1 to 100,000; then 40 + 2, and each of the table's elements doubled.
    assert (report["output"], report["faults"]) == ("5000050000\n42 2 4 6\n", [])
    early = check(DATA / "managed.cu", "--", "early")
    assert [(fault["kind"], fault["buffer"]) for fault in early["faults"]] == [("race", "answer")]


def test_the_calls_are_listed_with_their_lines_streams_and_results():
    calls = check(DATA / "faulty/block-over-1024.cu")["calls"]
    assert [(call["name"], call["line"], call["result"]) for call in calls] == [
        ("cudaMalloc", 14, "cudaSuccess"), ("cudaMemcpy", 15, "cudaSuccess"),
        ("cudaLaunchKernel", 19, "cudaErrorInvalidValue"), ("cudaMemcpy", 21, "cudaSuccess"),
        ("cudaFree", 22, "cudaSuccess")]
    calls = check(DATA / "recorded/streams.cu")["calls"]
    assert [call["stream"] for call in calls if "kernel" in call] == [1, 2, 1, 2, 3]


def test_events_give_estimates_in_which_streams_overlap():
    done = start("run", DATA / "overlap.cu", "--unchecked")
    name, pageable, serial, overlapped = done.stdout.splitlines()
    assert "emulated" in name and "estimate" in done.stderr
    # 16 MiB each way: an H100 takes about 3.4 ms from ordinary memory, and 0.65 ms from pinned.
    assert 2 < float(pageable) < 5 and 0.5 < float(serial) < 1
    assert float(overlapped) < 0.75 * float(serial)
    slower = start("run", DATA / "overlap.cu", "--unchecked", "--card", "t4").stdout.splitlines()
    assert "T4" in slower[0] and float(slower[2]) > 2 * float(serial)


@pytest.mark.parametrize("name, kind", [
    ("block-shape-ignored", None), ("dynamic-shared-size-ignored", None),
    ("side-taken-for-count", None), ("guess-hides-missing-guard", "out-of-bounds"),
    ("host-code-does-not-compile", "compile")])
def test_main_states_the_launch_so_nothing_is_guessed(name, kind):
    report = check(DATA / f"guessed/{name}.cu")
    assert report["checked_as"] == "program"
    assert {fault["kind"] for fault in report["faults"]} == ({kind} if kind else set())


def test_check_says_whether_it_took_a_program_or_a_kernel_file(run):
    path = DATA / "guessed/host-code-does-not-compile.cu"
    assert "as a whole program" in run("check", path, code=1).stderr
    assert "kernel file, because --kernel" in run("check", path, "--kernel", "clear").stderr
    Path("lines.cu").write_text("//@ block: 64\n" + path.read_text())
    assert "//@ lines describe a launch" in run("check", "lines.cu").stderr
    assert "is for a whole program" in run("check", "lines.cu", "-DX", code=2).stderr
    assert "after --" in run("run", path, "input.txt", code=2).stderr


def write_course():
    Path("include").mkdir()
    Path("include/scale.h").write_text("void scale(float* values, int n);\n")
    Path("scale.cu").write_text("""#include "scale.h"
__global__ void times(float* values) { values[threadIdx.x] *= FACTOR; }
void scale(float* values, int n) {
  float* d_values;
  cudaMalloc(&d_values, n * sizeof(float));
  cudaMemcpy(d_values, values, n * sizeof(float), cudaMemcpyHostToDevice);
  times<<<1, n>>>(d_values);
  cudaMemcpy(values, d_values, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_values);
}
""")
    Path("main.cpp").write_text("""#include <cstdio>
#include "scale.h"
int main(int argc, char** argv) {
  float values[2];
  FILE* in = std::fopen(argv[1], "r");
  if (std::fscanf(in, "%f", &values[0]) != 1 || std::scanf("%f", &values[1]) != 1) return 9;
  scale(values, 2);
  std::printf("%g %g %s\\n", values[0], values[1], argv[2]);
  std::fputs("own error\\n", stderr);
  std::fclose(std::fopen("made.txt", "w"));
  return argc == 3 ? 0 : 5;
}
""")
    Path("input.txt").write_text("2\n")


def test_a_program_has_its_own_input_output_arguments_and_exit_code(tmp_path_factory):
    write_course()
    flags = ["-I", "include", "-DFACTOR=3", "-std=c++17"]
    done = start("run", "main.cpp", "scale.cu", *flags, "--", "input.txt", "~/a --b", "-x",
                 input="5\n", stdin=None)
    assert (done.returncode, done.stdout) == (5, "6 15 ~/a --b\n")
    assert done.stderr.startswith("own error\n") and "times" in done.stderr
    Path("made.txt").unlink()

    elsewhere = tmp_path_factory.mktemp("data") / "other.txt"
    elsewhere.write_text("4\n")
    for name, first in (("input.txt", 6), (elsewhere, 12)):
        report = check("main.cpp", "--with", "scale.cu", *flags, "--", name, "x", input="1\n",
                       stdin=None)
        assert (report["output"], report["faults"]) == (f"{first} 3 x\n", [])
    assert not Path("made.txt").exists()
    report = check("main.cpp", "--with", "scale.cu", *flags, "--", "input.txt", "x")
    assert report["exit_code"] == 9 and "standard input" in report["faults"][0]["message"]


def test_a_makefile_builds_an_executable_that_runs_and_can_be_checked():
    write_course()
    Path("Makefile").write_text("""test: homework
\techo 5 | ./homework input.txt x
homework: scale.o main.o
\tnvcc -o $@ $^
scale.o: scale.cu
\tnvcc -O2 -arch=sm_70 -Iinclude -DFACTOR=2 -c $<
main.o: main.cpp
\t$(CXX) -Iinclude -c $<
""")
    done = start("exec", "make", "-s", "test")
    assert (done.returncode, done.stdout) == (0, "4 10 x\n"), done.stderr
    report = check("homework", "--", "input.txt", "y", input="1\n", stdin=None)
    assert (report["output"], report["faults"]) == ("4 2 y\n", [])
    assert start("exec", "sh", "-c", "exit 3").returncode == 3


def test_a_launch_of_a_program_can_be_rendered_traced_and_estimated(run):
    path = DATA / "three-launches.cu"
    run("render", path, "--launch", 2, "-o", "out.npy")
    rows, columns = np.mgrid[:30, :50]
    assert np.array_equal(np.load("out.npy"), (100 * rows + columns) * 0.5 + 7)
    traced = json.loads(run("trace", path, "--launch", 2, "--json").stdout)
    assert (traced["grid"], traced["global_stores"]["lanes"]) == ([4, 4], 1500)
    estimated = json.loads(run("estimate", path, "--launch", 1, "--json").stdout)
    assert 0 < estimated["results"][0]["time_ms"] < 0.1
    run("render", path, "--launch", 3, "-o", "cleared.npy")
    cleared = np.load("cleared.npy").tobytes()
    assert cleared == bytes(128) + np.load("out.npy").tobytes()[128:]
    assert "has no launch 4: it made 3" in run("trace", path, "--launch", 4, code=1).stderr


def test_a_launch_of_a_program_is_timed_on_a_gpu(run, gpu):
    timed = json.loads(run("bench", DATA / "three-launches.cu", "--launch", 2, "--json").stdout)
    assert timed["results"][0]["median_ms"] > 0
    # The last launch follows a list whose nodes are allocations of their own.
    run("render", DATA / "pipeline.cu", "--launch", 6, "--engine", "gpu", "-o", "list.npy")
    assert np.load("list.npy").ravel().tolist() == [2103] * 32


@pytest.mark.parametrize("engine", ["emulator", "gpu"])
def test_a_launch_finds_its_data_through_stored_pointers(run, request, engine):
    if engine == "gpu":
        request.getfixturevalue("gpu")
    run("render", DATA / "stored-pointers.cu", "--launch", 1, "--engine", engine, "-o", "out.npy")
    assert np.load("out.npy").tobytes() == (3096 + 3 * np.arange(32, dtype=np.int32)).tobytes()
