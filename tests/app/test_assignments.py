"""Exercises that are programs: cases, a class's folder, the reports and the students' copy."""

import csv
import io
import json
import os
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

from conftest import ROOT, command

LINES = """\
//@ title: Squares <b> & "more"
//@ goal: Square the numbers.
//@ hint: One thread for each.
//@ source: io.cpp
//@ case: <open>
//@ args: data/open.txt
//@ output: data/open-expected.txt
//@ budget: copied-bytes <= 320
//@ points: 2
//@ case: secret
//@ input: data/secret.txt
//@ hidden: yes
//@ points: 3
"""
HEAD = '#include <cstdio>\n#include "io.h"\n'
SQUARE = """\
__global__ void k(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= x[i];
}
"""
ON_GPU = """\
  float* d;
  cudaMalloc(&d, 4 * n);
  cudaMemcpy(d, x, 4 * n, cudaMemcpyHostToDevice);
  k<<<(n + 31) / 32, 32>>>(d, n);
  cudaMemcpy(x, d, 4 * n, cudaMemcpyDeviceToHost);
"""
ON_HOST = "  for (int i = 0; i < n; ++i) x[i] *= x[i];\n"
IO_CPP = """\
#include <cstdio>
#include "io.h"
int load(const char* path, float* x) {
  FILE* file = path ? fopen(path, "r") : stdin;
  int n = 0;
  while (fscanf(file, "%f", &x[n]) == 1) ++n;
  return n;
}
"""
OPEN = np.arange(40) / 4 + 2


def program(work=ON_GPU, kernel=SQUARE, form="%g\\n"):
    return (HEAD + kernel + "int main(int, char** argv) {\n  float x[999];\n"
            "  int n = load(argv[1], x);\n" + work
            + f'  for (int i = 0; i < n; ++i) printf("{form}", x[i]);\n}}\n')


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_course(folder):
    write(folder, {
        "week3.cu": LINES + program("#ifndef SKELETON\n" + ON_GPU + "#endif\n"),
        "io.h": "int load(const char* path, float* x);\n", "io.cpp": IO_CPP,
        "data/open.txt": " ".join(map(str, OPEN)),
        "data/open-expected.txt": "\r\n".join(f"{value:.4f}" for value in OPEN**2),
        "data/secret.txt": " ".join(str(7000 + i) for i in range(700))})


ODD = 'Zoë <b>&"\x01_17_assignsubmission_file_'


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """A class is graded once, from the lecturer's folder, which holds the class's too."""
    top = tmp_path_factory.mktemp("course")
    write_course(top)
    secrets = [top / "week3.cu", top / "data/open-expected.txt", top / "data/secret.txt",
               top / "class/Right Answer/src/main.cu"]
    tries = [*map(str, secrets), "week3.cu", "data/open-expected.txt", "../case-1", "../course"]
    peek = "".join(f'  if (fopen("{path}", "r")) puts("opened");\n' for path in tries)
    table = ", ".join(map(str, OPEN**2))
    write(top / "class", {
        "Right Answer/src/main.cu": program(kernel='#include "k.cuh"\n', form="%.5f "),
        "Right Answer/include/k.cuh": SQUARE,
        "Right Answer/cpu.cpp": "int main() {}\n",
        "Right Answer/io.h": "#error a stale copy\n",
        "Right Answer/io.cpp": "#error a stale copy\n",
        f"{ODD}/w.cu": program(ON_GPU + '  if (n < 99) puts("]]></failure>\\033\\377");\n'),
        "=one block/w.cu": program(ON_GPU.replace("(n + 31) / 32, 32", "1, 64")),
        "wasteful/w.cu": program(ON_GPU + "  cudaMemcpy(x, d, 4, cudaMemcpyDeviceToHost);\n"),
        "serial/w.cu": program(kernel=SQUARE.replace("if (i < n)", "if (!i) for (; i < n; ++i)")),
        "prints/w.cu": program(f"  float t[] = {{{table}}};\n  memcpy(x, t, sizeof t);\n"),
        "host/w.cu": program(ON_HOST),
        "token/w.cu": program(ON_GPU.replace("32>>>(d, n)", "32>>>(d, 1)").replace("x, d, 4 * n",
                                                                                   "x, d, 0")
                              + ON_HOST),
        "unused/w.cu": program(ON_GPU.replace("Memcpy(x,", "Memcpy(x + n,").replace(
            "d, 4 * n, cudaMemcpyDeviceToHost", "d, 8, cudaMemcpyDeviceToHost") + ON_HOST),
        "copies/w.cu": program(ON_HOST + ON_GPU, SQUARE.replace(
            "x[i] *= x[i]", "((volatile float*)x)[i] = x[i]")),
        "peeks/w.cu": program(peek + ON_GPU),
        "includes/answer.cu": '#include "../../week3.cu"\n',
        "includes whole/w.cu": f'#include "{secrets[0]}"\n',
        "includes other/w.cu": f'#include "{secrets[3]}"\n',
        "embeds/w.cu": program() + f'asm(".incbin \\"{secrets[1]}\\"");\n',
        "links/w.cu": '#include "answer.h"\n',
        "crashes/w.cu": program("  if (n < 99) *(volatile int*)0 = 1;\n" + ON_GPU),
        "nothing/report.pdf": "",
        "loose.cu": '#include "Right Answer/src/main.cu"\n'})
    (top / "class/links/answer.h").symlink_to("../../week3.cu")
    (top / "class/links/other.cu").symlink_to("../Right Answer/src/main.cu")
    before = os.getcwd()
    os.chdir(top)
    try:
        done = command("check", "class", "--expect", "week3.cu", "--json", "--junit", "all.xml",
                       "--feedback", "notes", code=1, env={"XDG_CACHE_HOME": str(top / "cache")})
    finally:
        os.chdir(before)
    return top, {row["student"]: row for row in json.loads(done.stdout)["results"]}


@pytest.mark.parametrize("student, points, kind, words", [
    ("Right Answer", 5, None, ""),
    ("peeks", 5, None, ""),
    (ODD, 3, "wrong-result", "line 1 of the output has `]` where `4.0000` is expected"),
    ("=one block", 2, "wrong-result", "In the case `secret`"),
    ("wasteful", 3, "budget", "Bytes copied: 324, and the budget is 320"),
    ("crashes", 3, "exit", "null pointer"),
    ("serial", 0, "budget", "Share the work"),
    ("prints", 0, "launch", "launches none"),
    ("host", 0, "launch", "launches none"),
    ("token", 0, "launch", "too few for this data"),
    ("unused", 0, "launch", "whatever its kernels write"),
    ("copies", 0, "launch", "only copy"),
    ("includes", 0, "compile", "week3.cu"),
    ("includes whole", 0, "compile", "week3.cu"),
    ("includes other", 0, "compile", "main.cu"),
    ("embeds", 0, "compile", "open-expected.txt"),
    ("links", 0, "compile", "answer.h"),
    ("loose.cu", 0, "compile", "main.cu"),
    ("nothing", 0, "compile", "no .cu file"),
])
def test_each_student_gets_the_points_that_they_earned(graded, student, points, kind, words):
    row = graded[1][student]
    assert (row["points"], row["max_points"], row["passed"]) == (points, 5, kind is None), row
    if kind:
        assert row["faults"][0]["kind"] == kind and words in row["faults"][0]["message"]


def test_the_reports_keep_text_as_text_and_hidden_cases_hidden(graded):
    top, rows = graded
    suites = ET.parse(top / "all.xml").getroot()
    assert suites.get("name") == 'Squares <b> & "more"' and len(suites) == len(rows)
    assert int(suites.get("failures")) == len(suites.findall(".//failure"))
    odd = suites.find("testsuite[@name='" + ODD.replace("\x01", "?") + "']")
    assert [(case.get("name"), len(case)) for case in odd.iter("testcase")] == [
        ("<open>", 1), ("secret", 0)]
    notes = {path.name: path.read_text() for path in (top / "notes").iterdir()}
    assert len(notes) == len(rows) and "Zoë _b_&___17_assignsubmission_file_.feedback.txt" in notes
    text = notes["=one block.feedback.txt"]
    assert "2 of 5 points" in text and "FAILED  secret" in text and "7064" not in text
    assert "7064" in rows["=one block"]["faults"][0]["message"]


def test_gradescope_gets_its_format_and_the_csv_keeps_its_columns(graded, run):
    top = graded[0]
    done = run("check", top / "class/=one block", "--expect", top / "week3.cu", "--csv",
               "--gradescope", "results/results.json", code=1)
    header, row = csv.reader(io.StringIO(done.stdout))
    assert header == ["file", "passed", "verdict", "sizes_passed", "sizes", "faults", "advice",
                      "copied-bytes", "line", "message", "student", "points", "max_points"]
    assert row[:5] == ["'=one block", "false", "wrong-result", "1", "2"]
    results = json.loads(Path("results/results.json").read_text())
    assert results["score"] == 2 and "7064" not in json.dumps(results)
    assert {results[key] for key in results if key.endswith("format")} == {"text"}
    assert [[test[key] for key in ("name", "score", "max_score", "status", "visibility")]
            for test in results["tests"]] == [["<open>", 2, 2, "passed", "visible"],
                                              ["secret", 0, 3, "failed", "after_published"]]


def test_the_students_copy_has_no_answer_and_gives_a_verdict(graded, run, start, tmp_path):
    run("exercises", graded[0] / "week3.cu", "-o", "copy")
    files = {str(path.relative_to("copy")): path.read_text()
             for path in Path("copy").rglob("*") if path.is_file()}
    assert set(files) == {"week3.cu", "io.h", "io.cpp", "data/open.txt",
                          "week3-expected/1-printed.txt"}
    text = files["week3.cu"]
    assert "cudaMalloc" not in text and "secret" not in text and "One thread for each." in text
    app = start("copy/week3.cu")
    app.shows("line 1 of the output has `2` where `4.0000` is expected")
    mine = next((tmp_path / "home").rglob("week3.cu"))
    mine.write_text(mine.read_text().replace("argv[1], x);\n", "argv[1], x);\n" + ON_GPU))
    app.shows("Passed")
    app.shows("Bytes copied: 320")
    app.shows("138.06")  # the program's view has run the case, with the course's source and data
    assert app.quit() == 0
    Path("copy/week3.cu").write_text(text.replace("argv[1], x);\n", "argv[1], x);\n" + ON_GPU))
    assert "2 of 2 points" in run("check", "copy/week3.cu").stderr
    done = run("check", graded[0] / "class/token/w.cu", "--expect", "copy/week3.cu", code=1)
    assert "too few for this data" in done.stdout


def test_an_output_file_is_held_to_the_courses_data_with_no_answer(run, start, tmp_path):
    write_course(tmp_path)
    np.save("wanted.npy", (OPEN**2 + 0.05).astype(np.float32))
    for name in ("out.bin", "other.bin"):  # as a run of the lecturer's would leave them
        (OPEN**2).astype(np.float32).tofile(name)
    save = '  if (n > 40) symlink("{}", argv[2]); else fwrite(x, 4, n, fopen(argv[2], "wb"));\n'
    write(tmp_path, {
        "a.cu": "//@ source: io.cpp\n//@ data: in = data/open.txt\n//@ args: in out.bin\n"
                "//@ output-file: out.bin = wanted.npy\n"
                "//@ case: loose\n//@ tolerance: 0.06\n//@ case: tight\n//@ tolerance: 0.1%\n"
                "//@ case: link\n//@ data: in = data/secret.txt\n//@ needs-kernel: no\n"
                "//@ case: other name\n//@ output-file: absent = wanted.npy\n//@ args: in new\n",
        "mine.cu": "#include <unistd.h>\n"
                   + program(ON_GPU + save.format(tmp_path / "wanted.npy"))})
    done = run("check", "mine.cu", "--expect", "a.cu", "--json", code=1)
    cases = json.loads(done.stdout)["cases"]
    assert [case["passed"] for case in cases] == [True, False, False, False]
    assert "element 0 of `out.bin` has `4` where `4.05" in cases[1]["faults"][0]["message"]
    assert all("does not write the file" in case["faults"][0]["message"] for case in cases[2:])

    words = ["check", "mine.cu", "--with", "io.cpp", "--expect"]
    run(*words, "data/open-expected.txt", "--", "data/open.txt", "new")
    start(*words[1:], "wanted.npy", "--", "data/open.txt", "new").shows("line 1 of the output")


@pytest.mark.parametrize("old, new, words", [
    ("data/open.txt", "data/open.txt data/open-expected.txt", "which holds the answer"),
    ("source: io.cpp", "source: week3.cu", "would hand out the answer"),
    ("input: data/secret.txt", "input: ../x", "week3.cu:11: error: input: `../x` must lie in"),
    ("input: data/secret.txt", "input: gone.txt", "there is no file `gone.txt`"),
    ("points: 2", "points: two", "week3.cu:9: error: points: write a number"),
    ("points: 2", "ponts: 2", "week3.cu:9: error: a program has no such line"),
    ("points: 2", "flags: -I/home", "is not allowed here"),
    ("copied-bytes <= 320", "estimated-time <= 3", "as in 40 us"),
    ("x[i] *= x[i]", "x[i] += x[i]", "the answer fails the case `<open>`"),
])
def test_a_fault_in_the_assignment_is_named_and_fails_nobody(run, tmp_path, old, new, words):
    write_course(tmp_path)
    Path("week3.cu").write_text(Path("week3.cu").read_text().replace(old, new))
    done = run("check", "io.cpp", "--expect", "week3.cu", "--csv", code=1)
    assert words in done.stderr and done.stdout == ""


def flipped(width, height):
    return (np.arange(width * height) + 1).reshape(height, width)[::-1].ravel()


# The skeleton's first fault, and the numbers that the second case must print.
BUILT_IN = {
    "first-program": ("wrong-result", [[i, i + 1 + 10 * (i % 7 + 1)] for i in range(257)]),
    "launch-2d": ("wrong-result", flipped(5, 1100)),
    "two-stage-sum": ("budget", [(np.arange(1000) % 101 + 1).sum()]),
    "overlap-copies": ("budget", [(np.arange(1001) % 1000 * 3 + 1).sum()]),
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_skeleton_fails_and_its_answer_prints_what_numpy_gives(run, tmp_path, name):
    kind, wanted = BUILT_IN[name]
    answer = next((ROOT / "assets/exercises").glob(f"*-{name}.cu")).read_text()
    write(tmp_path / "class", {"answer.cu": answer, "skeleton.cu": run("exercises", name).stdout})
    done = run("check", "class", "--expect", name, "--json", code=1)
    right, skeleton = json.loads(done.stdout)["results"]
    assert right["passed"] and not {"leak", "warning"} & {each["kind"] for each in right["advice"]}
    assert skeleton["faults"][0]["kind"] == kind
    words = right["cases"][1]["output"].replace("[", " ").replace("]", " ").split()
    printed = [int(word) for word in words if word.isdigit()][:500]
    assert printed == list(np.ravel(wanted)[:500])
