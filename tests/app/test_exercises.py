"""Exercises and grading: the built-in ones, a lecturer's files, a class's folder, the window."""

import csv
import io
import json
import os
from pathlib import Path

import numpy as np
import pytest

FILES = sorted((Path(__file__).resolve().parents[2] / "assets/exercises").glob("*.cu"))
NAMES = [path.stem.split("-", 1)[1] for path in FILES]
# test_assignments.py has those that are programs.
EXERCISES = {name: path for name, path in zip(NAMES, FILES) if "//@ case" not in path.read_text()}

WIDTH, HEIGHT, DEPTH = 37, 9, 21
random = np.random.default_rng(5)
PLANE, OTHER = random.random((2, HEIGHT, WIDTH), np.float32)
BYTES = random.integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8)
RGB, LEVELS = BYTES[..., :3].copy(), BYTES[..., 0].copy()
WHOLES = LEVELS.astype(np.int32)
A, B = random.random((HEIGHT, DEPTH), np.float32), random.random((DEPTH, WIDTH), np.float32)
FLAT = PLANE.ravel().astype(float)


def pieces(values):
    return np.split(values.ravel(), [256])


def box_mean(x, y):
    return PLANE[max(y - 2, 0):y + 3, max(x - 2, 0):x + 3].mean(dtype=float)


# The skeleton's first fault, the inputs, and what the goal asks for in NumPy's words.
CASES = {
    "first-index": ("unwritten", {"in": PLANE}, 1 - FLAT),
    "round-up": ("unwritten", {"a": PLANE, "b": OTHER}, 0.8 * PLANE + 0.2 * OTHER),
    "mirror": ("unwritten", {"in": BYTES}, BYTES[:, ::-1]),
    "rgb-to-gray": ("wrong-result", {"rgb": RGB}, RGB @ [0.299, 0.587, 0.114]),
    "grid-stride": ("unwritten", {"in": PLANE}, FLAT**2),
    "box-blur": ("wrong-result", {"in": PLANE},
                 [box_mean(x, y) for y in range(HEIGHT) for x in range(WIDTH)]),
    "coalesce": ("budget", {"in": PLANE}, FLAT**0.5),
    "even-and-odd": ("budget", {"in": PLANE},
                     FLAT * 0.9**5 + np.arange(FLAT.size) % 2 * (1 - 0.9**5)),
    "first-barrier": ("race", {"data": PLANE},
                      np.concatenate([piece[::-1] for piece in pieces(FLAT)])),
    "halo-tile": ("budget", {"in": PLANE}, np.convolve(FLAT, np.ones(9) / 9, "same")),
    "tiled-transpose": ("budget", {"in": PLANE}, PLANE.T),
    "bank-conflicts": ("budget", {"in": PLANE}, PLANE.T),
    "private-histogram": ("race", {"in": LEVELS}, np.bincount(LEVELS.ravel(), minlength=256)),
    "block-sum": ("budget", {"in": WHOLES}, [piece.sum() for piece in pieces(WHOLES)]),
    "warp-sum": ("budget", {"in": WHOLES}, [WHOLES.sum()]),
    "block-scan": ("race", {"in": WHOLES},
                   np.concatenate([piece.cumsum() for piece in pieces(WHOLES)])),
    "matrix-product": ("unwritten", {"a": A, "b": B}, A.astype(float) @ B),
    "tiled-product": ("budget", {"a": A, "b": B}, A.astype(float) @ B),
}

# Worked by hand, as the skeleton's and the answer's.
SPENT = {
    "coalesce": {"sectors-per-request": (32, 4)},
    "even-and-odd": {"divergent-warps": (100 * 214 / 216, 100 * 2 / 216)},
    "halo-tile": {"global-loads-per-thread": (9, 2)},
    "bank-conflicts": {"bank-conflicts": (31 * 128 * 96 / 32, 0)},
    "warp-sum": {"global-atomics": (101 * 67, 27 * 8), "shared-accesses": (0, 0)},
    "block-sum": {"global-loads-per-thread": (256, 1)},
    "tiled-product": {"global-loads-per-thread": (2 * 40, 2 * 3)},
}

DOUBLE = """\
//@ title: Twice <b>
//@ goal: Double each
//    element.
//@ hint: First hint
//@ hint: Second hint
//@ sizes: 1x1, 33x3
//@ budget: global-loads <= 128
//@ size: 64x2
//@ block: 32
//@ arg in: random
//@ arg out: result
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef SKELETON
  if (i < n) out[i] = 2 * in[i];
#endif
}
"""


def kernel(body, lines=""):
    return (lines + "__global__ void twice(const float* in, float* out, int n) {\n"
            "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " + body + "\n}\n")


RIGHT = kernel("if (i < n) out[i] = in[i] + in[i];")


@pytest.fixture
def double(tmp_path):
    (tmp_path / "double.cu").write_text(DOUBLE)
    return "double.cu"


def test_every_exercise_is_listed_and_has_a_case(run):
    listed = [line.split()[0] for line in run("exercises").stdout.splitlines()]
    assert listed == NAMES and list(EXERCISES) == list(CASES)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_skeleton_fails_and_the_answer_passes_and_meets_its_goal(run, tmp_path, name):
    kind, inputs, wanted = CASES[name]
    skeleton = run("exercises", name).stdout
    assert "SKELETON" not in skeleton and "//@ hint" not in skeleton
    (tmp_path / "mine.cu").write_text(skeleton)
    failed = json.loads(run("check", "mine.cu", "--expect", name, "--json", code=1).stdout)
    assert kind in [fault["kind"] for fault in failed["faults"]]
    assert kind != "budget" or all(size["passed"] for size in failed["sizes"])

    (tmp_path / "mine.cu").write_text(EXERCISES[name].read_text())
    passed = json.loads(run("check", "mine.cu", "--expect", name, "--json").stdout)
    assert [size["passed"] for size in passed["sizes"]] == [True] * 5
    for measure, figures in SPENT.get(name, {}).items():
        spent = [next(each["spent"] for each in grade["budgets"] if each["name"] == measure)
                 for grade in (failed, passed)]
        assert spent == pytest.approx(figures)

    lines = []
    for parameter, values in inputs.items():
        np.save(f"{parameter}.npy", values)
        words = {"data": "result file data.npy", "rgb": "file rgb.npy rgb"}
        lines += ["--set", f"arg {parameter}: " + words.get(parameter, f"file {parameter}.npy")]
    run("render", "mine.cu", "--size", f"{WIDTH}x{HEIGHT}", *lines, "--engine", "emulator",
        "-o", "out.npy")
    result = np.load("out.npy").ravel()
    rounding = 1e-6 if result.dtype == np.float32 else 0.5
    np.testing.assert_allclose(result, np.ravel(wanted), 1e-5, rounding)


def test_a_class_gets_a_row_each_whatever_it_hands_in(run, tmp_path, double):
    folder = tmp_path / "class"
    (folder / "moodle_17").mkdir(parents=True)
    (folder / "__MACOSX").mkdir()
    files = {
        "=cmd|' calc'!A0.cu": (RIGHT, "pass"),
        'a,"b";\nc.cu': (RIGHT, "pass"),
        "moodle_17/Zoë.CU": ("\ufeff" + RIGHT.replace("\n", "\r\n"), "pass"),
        "latin1.cu": (b"// caf\xe9\n" + RIGHT.encode(), "pass"),
        "renamed.cu": (RIGHT.replace("in[", "x[").replace("* in", "* x"), "pass"),
        "wrong.cu": (kernel("if (i < n) out[i] = in[i];"), "wrong-result"),
        "own-test.cu": (kernel("if (i < n) out[i] = 0;", "//@ size: 1x1\n//@ arg in: zeros\n"),
                        "wrong-result"),
        "no-guard.cu": (kernel("out[i] = 2 * in[i];"), "out-of-bounds"),
        "wasteful.cu": (kernel("if (i < n) out[i] = in[i] + ((volatile float*)in)[i];"), "budget"),
        "syntax.cu": (kernel("out[i] = "), "compile"),
        "endless.cu": (kernel("while (in[0] >= 0) __syncthreads();"), "endless"),
        "vast-grid.cu": ("//@ blocks: 2000000000\n" + RIGHT, "launch"),
        "huge.cu": (RIGHT + " " * 2**20, "compile"),
        "binary.cu": (bytes(range(256)), "compile"),
        "empty.cu": ("", "compile"),
    }
    for name, (text, _) in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    for ignored in ("notes.txt", "._wrong.cu", "__MACOSX/wrong.cu"):
        (folder / ignored).write_text("no kernel")
    (folder / "gone.cu").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.cu")
    (folder / os.fsdecode(b"\xff.cu")).write_text(RIGHT)

    done = run("check", "class", "--expect", double, "--csv", code=1)
    rows = {row["file"]: row for row in csv.DictReader(io.StringIO(done.stdout))}
    wanted = {("'" + name if name[0] == "=" else name): kind for name, (_, kind) in files.items()}
    wanted |= {"gone.cu": "compile", "pipe.cu": "compile", "\ufffd.cu": "pass"}
    assert {name: row["verdict"] for name, row in rows.items()} == wanted
    assert all((row["passed"] == "true") == (row["verdict"] == "pass") for row in rows.values())
    assert "left out notes.txt" in done.stderr and "6 of 18 passed" in done.stderr
    assert float(rows["wasteful.cu"]["global-loads"]) == 256
    assert (rows["no-guard.cu"]["sizes_passed"], rows["no-guard.cu"]["line"]) == ("1", "3")
    assert rows["no-guard.cu"]["message"].startswith("At 1x1: ")
    assert "1 MiB" in rows["huge.cu"]["message"] and "NUL" in rows["binary.cu"]["message"]


def test_several_files_are_graded_against_a_plain_answer_or_against_nothing(run, tmp_path):
    (tmp_path / "answer.cu").write_text("//@ size: 33x3\n" + RIGHT)
    (tmp_path / "-a.cu").write_text(RIGHT)
    (tmp_path / "b.cu").write_text('#include "answer.cu"\n')
    done = run("check", ".", "--expect", "answer.cu", "--json", code=1)
    rows = json.loads(done.stdout)["results"]
    assert [(row["file"], row["passed"]) for row in rows] == [("-a.cu", True), ("b.cu", False)]
    assert rows[0]["sizes"] == [{"size": "33x3", "passed": True}]
    assert rows[1]["faults"][0]["message"] == "It includes the answer."
    table = run("check", "answer.cu", "b.cu", "--size", "8x8").stdout
    assert table.split() == ["answer.cu", "pass", "b.cu", "pass"]


def test_a_check_that_takes_too_long_costs_one_row(run, tmp_path, double):
    slow = "float v = in[0]; for (int k = 0; k < 1000000; ++k) v = v * v + 0.1f; out[i % n] = v;"
    (tmp_path / "a.cu").write_text(kernel(slow, "//@ blocks: 60000\n"))
    (tmp_path / "b.cu").write_bytes(b"\0")
    done = run("check", "a.cu", "b.cu", "--expect", double, "--timeout", 2, "--json", code=1,
               env={"OMP_NUM_THREADS": "1"})
    assert [row["faults"][0]["kind"] for row in json.loads(done.stdout)["results"]] == [
        "timeout", "compile"]


def test_a_fixed_launch_and_a_data_file_are_the_exercises(run, tmp_path):
    np.save("data.npy", np.arange(70, dtype=np.float32))
    (tmp_path / "fixed.cu").write_text(
        "//@ size: 70x1\n//@ block: 32 fixed\n//@ blocks: 1\n//@ arg in: file data.npy\n"
        + kernel("\n#ifndef SKELETON\nfor (; i < n; i += 32) out[i] = 2 * in[i];\n#endif"))
    (tmp_path / "class").mkdir()
    lines = "//@ block: 128\n//@ blocks: 1\n//@ arg in: file data.npy\n"
    (tmp_path / "class/a.cu").write_text(lines + RIGHT)
    (tmp_path / "class/b.cu").write_text(kernel("for (; i < n; i += 32) out[i] = 2 * i;", lines))
    done = run("check", "class", "--expect", "fixed.cu", code=1)
    assert [line.split()[1] for line in done.stdout.splitlines()] == ["unwritten", "pass"]


@pytest.mark.parametrize("old, new, words", [
    ("global-loads <=", "loads <=", "double.cu:7: error: budget: \"loads\" is no measure"),
    ("<= 128", "<= 1,280", "double.cu:7: error: budget: write"),
    ("1x1, 33x3", "1x1 33x3", "with commas between them"),
    ("#endif\n", "", "double.cu:14: error: this #if has no #endif"),
    ("if (i < n) ", "", "it cannot give the expected result"),
])
def test_a_fault_in_the_exercise_is_named_and_fails_nobody(run, tmp_path, old, new, words):
    (tmp_path / "double.cu").write_text(DOUBLE.replace(old, new))
    (tmp_path / "a.cu").write_text(RIGHT)
    done = run("check", "a.cu", "--expect", "double.cu", "--csv", code=1)
    assert words in done.stderr and done.stdout == ""


def test_an_answer_is_never_handed_out_as_the_skeleton(run, tmp_path):
    (tmp_path / "open.cu").write_text("//@ goal: Double it\n" + RIGHT)
    assert "students would see the answer" in run("exercises", "open.cu", code=1).stderr


def test_a_kernel_cannot_take_another_students_work(run, tmp_path, double):
    for name, text in {"bob.cu": RIGHT, "cy/k.cu": RIGHT, "amy.cu": '#include "bob.cu"\n',
                       "dee.cu": '#include "cy/k.cu"\n', "eve/k.cu": '#include "../bob.cu"\n',
                       "fay.cu": '#include "two.h"\n' + kernel("if (i < n) out[i] = TWO * in[i];"),
                       "two.h": "#define TWO 2\n"}.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(text)
    (tmp_path / "class/eve/link.cu").symlink_to("../bob.cu")
    done = run("check", "class", "--expect", double, "--json", "--feedback", "notes", code=1)
    rows = json.loads(done.stdout)["results"]
    assert [row["file"] for row in rows if row["passed"]] == ["bob.cu", "cy/k.cu", "fay.cu"]
    assert [row["points"] for row in rows] == [0, 1, 1, 0, 0, 0, 1]
    assert (tmp_path / "notes/eve.feedback.txt").read_text().count("0 of 1 point") == 2


def test_a_students_copy_of_a_kernel_gives_the_same_verdicts(start, run, tmp_path):
    lines = "//@ hidden-sizes: 77x1\n//@ points: 5\n"
    (tmp_path / "double.cu").write_text(lines + DOUBLE)
    run("exercises", "double.cu", "-o", "copy")
    assert "not empty" in run("exercises", "double.cu", "-o", "copy", code=1).stderr
    (tmp_path / "double.cu").rename(tmp_path / "kept.cu")
    copy = tmp_path / "copy/double.cu"
    text = copy.read_text()
    assert "2 * in" not in text and "77" not in text and "Second hint" in text
    given, wanted = (np.load(f"copy/double-expected/1-{name}.npy")
                     for name in ("in-input", "out-expected"))
    np.testing.assert_array_equal(wanted, 2 * given)

    for body in ("if (i < n) out[i] = in[i];", "out[i] = 2 * in[i];",
                 "if (i < n) out[i] = in[i] + ((volatile float*)in)[i];"):
        (tmp_path / "mine.cu").write_text(kernel(body).replace("in[", "x[").replace("* in,", "* x,")
                                          .replace("*)in)", "*)x)"))
        with_copy, with_answer = (
            json.loads(run("check", "mine.cu", "--expect", name, "--json", code=1).stdout)["faults"]
            for name in (copy, "kept.cu"))
        assert with_copy == json.loads(json.dumps(with_answer).replace("kept.cu", "double.cu"))

    graded(start(copy), "Not yet")
    copy.write_text(text.replace("threadIdx.x;", "threadIdx.x; if (i < n) out[i] = in[i] * 2;"))
    grade = json.loads(run("check", copy, "--json").stdout)
    assert (grade["points"], len(grade["sizes"])) == (5, 3)
    (tmp_path / "copy/double-expected/1-out-expected.npy").unlink()
    assert "Keep the exercise together" in run("check", copy, code=1).stderr


def test_a_kernel_is_held_to_a_file_of_numbers(start, run, tmp_path):
    data = np.random.default_rng(1).random(70, np.float32)
    np.save("in.npy", data)
    (tmp_path / "k.cu").write_text("//@ size: 70x1\n//@ arg in: file in.npy\n" + RIGHT)
    np.save("right.npy", 2.0 * data.astype(float))
    np.savetxt("right.txt", 2 * data, "%.3f", header="70", comments="")
    np.savetxt("right.csv", 2 * data.reshape(7, 10), delimiter=",", header="a,b", comments="")
    for name in ("right.npy", "right.txt", "right.csv"):
        run("check", "k.cu", "--expect", name)
    np.savetxt("short.txt", data[:9])
    assert "but `short.txt` has 9" in run("check", "k.cu", "--expect", "short.txt", code=1).stdout
    (tmp_path / "bad.txt").write_text("1\n2\nx3\n")
    assert "bad.txt:3: error: `x3`" in run("check", "k.cu", "--expect", "bad.txt", code=1).stderr
    np.savetxt("wrong.txt", 2 * data + 0.003 * (np.arange(70) == 41), "%.3f")
    assert "out[41]" in run("check", "k.cu", "--expect", "wrong.txt", code=1).stdout
    start("k.cu", "--expect", "wrong.txt", "--panel", "source").shows("wrong.txt")


def test_a_kernel_has_a_budget_of_time(run, tmp_path):
    (tmp_path / "e.cu").write_text(DOUBLE.replace("global-loads <= 128", "estimated-time <= 20 us"))
    slow = "float v = in[0]; for (int k = 0; k < 20000; ++k) v = v * v * 0.5f;"
    (tmp_path / "k.cu").write_text(kernel(slow + "if (i < n) out[i] = 2 * in[i] + v;"))
    assert "and the budget is 20.0 µs" in run("check", "k.cu", "--expect", "e.cu", code=1).stdout
    run("check", "e.cu", "--expect", "e.cu")


def graded(app, words):
    return app.wait(lambda status: status.get("exercise", {}).get("graded")
                    and words in status["text"].splitlines(), words)


def test_a_student_solves_one_in_the_window_and_comes_back_to_it(start, run, tmp_path, double):
    app = start(double)
    status = graded(app, "Not yet")
    assert "Double each element." in status["text"] and "First hint" not in status["text"]
    assert "2 * in" not in status["editor"]["text"]
    app.click("next-hint")
    assert "Second hint" not in app.shows("First hint")["text"]

    app.key("Ctrl+e")
    app.key("Ctrl+End")
    app.key("Up")
    app.type("out[i] = 2 * in[i];")
    app.wait(lambda status: "At 1x1" in status["text"], "the fault at another size")
    app.key("Home")
    app.type("if (i < n) ")
    solved = graded(app, "Passed")["editor"]
    assert not solved["dirty"]
    assert app.quit() == 0
    assert run("exercises").stdout.splitlines()[-1].endswith("passed")

    app = start("--size", "8x8")
    app.key("Ctrl+x")
    app.shows(f"1 of {len(FILES) + 1} passed")
    app.click(f"exercise:{len(FILES) + 1}")
    assert graded(app, "Passed")["editor"]["text"] == solved["text"]
    app.wait(lambda status: "hint:1" in status["controls"], "the hint that was seen")
    app.click("start-over")
    graded(app, "Not yet")


def test_two_windows_keep_each_others_progress(start, run, tmp_path):
    work = tmp_path / "home/.local/share/warpglass/exercises"
    app = start("--exercise", "first-index")
    graded(app, "Not yet")
    # What another window leaves, after this one has started.
    (work / "mirror").mkdir()
    (work / "mirror/last.passed.cu").write_text("")
    mine = work / "first-index/first-index.cu"
    mine.write_text(mine.read_text().replace("= threadIdx.x", "= blockIdx.x * 256 + threadIdx.x"))
    graded(app, "Passed")
    app.click("next-exercise")
    app.wait(lambda status: status["exercise"]["name"] == "round-up")
    passed = [line.split()[0] for line in run("exercises").stdout.splitlines()
              if line.endswith("passed")]
    assert passed == ["first-index", "mirror"]
