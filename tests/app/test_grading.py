"""Verdicts that must be right: of graded work, and of kernels whose data were guessed."""

import csv
import json
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).resolve().parents[1] / "data/grading"
with open(CASES / "verdicts.tsv", encoding="utf-8") as table:
    VERDICTS = [tuple(row.values()) for row in csv.DictReader(table, delimiter="\t")]

INDEX = "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"


@pytest.fixture
def cases(tmp_path):
    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)


def checked(run, *words, passes):
    return json.loads(run("check", *words, "--json", code=0 if passes else 1).stdout)


def write_kernel(path, parameters, body):
    path.write_text(f"__global__ void k({parameters}) {{\n{INDEX}  {body}\n}}\n")


@pytest.mark.parametrize("submission, options, verdict", VERDICTS, ids=[v[0] for v in VERDICTS])
def test_each_submission_gets_its_verdict(run, cases, submission, options, verdict):
    report = checked(run, submission, *options.split(), passes=verdict == "pass")
    assert not {"compile", "error"} & {fault["kind"] for fault in report["faults"]}


@pytest.mark.parametrize("folder", ["mask", "two-results", "guessed-data", "sentinel", "sum-order"])
def test_each_answer_passes_against_itself(run, cases, folder):
    checked(run, f"{folder}/answer.cu", "--expect", f"{folder}/answer.cu", passes=True)


def test_a_dropped_term_fails_at_a_size_where_rounding_would_hide_it(run, cases):
    report = checked(run, "sum-order/drops-last.cu", "--expect", "sum-order/answer.cu",
                     "--size", "640x480", passes=False)
    assert "whose sums are exact" in report["faults"][0]["message"]


@pytest.mark.parametrize("name, result, loop, lines", [
    ("reduction", "float", "sum += in[j]; *out = sum;", "//@ arg out: result [1]"),
    ("reduction", "double", "sum += in[j]; *out = sum;", "//@ arg out: result [1]"),
    ("scan", "float", "out[j] = sum += in[j]; out[n - 1] = sum;", ""),
])
def test_a_dropped_term_fails_against_a_filter(run, tmp_path, name, result, loop, lines):
    for end in ("n", "n - 1"):
        write_kernel(tmp_path / "k.cu", f"const float* in, {result}* out, int n",
                     f"float sum = 0; for (int j = 0; j < {end}; ++j) {loop}\n"
                     f"//@ block: 1\n//@ blocks: 1\n{lines}")
        report = checked(run, "k.cu", "--expect", name, "--size", "300x200", passes=end == "n")
    assert "whose sums are exact" in report["faults"][0]["message"]


def test_a_second_output_is_compared_wherever_the_answer_writes_it(run, tmp_path):
    parameters = "const float* a, float* first, float* second, int n"
    body = "if (i < n) {{ first[i] = a[i]; {} }}\n//@ size: 40x3\n//@ arg first: result"
    write_kernel(tmp_path / "answer.cu", parameters, body.format("if (i % 2) second[i] = 0;"))
    for store, passes in (("second[i] = i % 2 ? 0 : 7;", True), ("second[i] = i == 77;", False)):
        write_kernel(tmp_path / "k.cu", parameters, body.format(store))
        report = checked(run, "k.cu", "--expect", "answer.cu", passes=passes)
    assert "second[77]" in report["faults"][0]["message"]


def test_the_pairing_is_said(run, cases):
    said = run("check", "by-place/matmul-MNK.cu", "--expect", "matrix-product").stderr
    assert all(f"`{own}` for `{theirs}`" in said
               for own, theirs in [("N", "width"), ("M", "height"), ("K", "depth"), ("C", "c")])


@pytest.mark.parametrize("name, parameters, store, lines", [
    ("grayscale", "const unsigned char* rgb, unsigned char* gray, int width, int height",
     "gray[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2]", ""),
    ("transpose", "const float* in, float* out, int width, int height",
     "out[i % width * height + i / width] = in[i]", "//@ size: 1x1\n//@ arg in: random\n"),
    ("matrix-add", "const float* a, const float* b, float* c, int width, int height",
     "c[i] = a[i] + 2 * b[i]", ""),
])
def test_right_work_passes_against_a_filter(run, tmp_path, name, parameters, store, lines):
    write_kernel(tmp_path / "k.cu", parameters, f"if (i < width * height) {store};\n{lines}")
    report = checked(run, "k.cu", "--expect", name, passes=True)
    assert [size["size"] for size in report["sizes"]] == ["512x512", "76x62"]


def test_a_loop_passes_where_whole_warps_share_it(run, tmp_path):
    parameters = "const float* in, float* out, int n"
    loop = "for (int j = {}; j < n; j += {}) out[j] = 1 - in[j];\n//@ block: 64\n//@ blocks: 1"
    write_kernel(tmp_path / "k.cu", parameters, loop.format("i", 64))
    checked(run, "k.cu", "--expect", "first-index", passes=True)
    write_kernel(tmp_path / "k.cu", parameters, "if (i % 32 == 0) " + loop.format("i / 32", 2))
    report = checked(run, "k.cu", "--expect", "first-index", passes=False)
    assert "Share the work" in report["faults"][0]["message"]


@pytest.mark.parametrize("own_header", [None, "#define FACTOR 3.0f\n"])
def test_the_exercises_header_counts_and_not_a_stale_copy(run, cases, tmp_path, own_header):
    shutil.copy(CASES / "stale-header/mine.cu", tmp_path)
    if own_header:
        (tmp_path / "week3.h").write_text(own_header)
    checked(run, "mine.cu", "--expect", "stale-header/week3.cu", passes=True)


def test_the_window_brings_a_handed_out_header_up_to_date(start, cases, tmp_path):
    for factor in ("2.0f", "5.0f"):
        (tmp_path / "stale-header/week3.h").write_text(f"#define FACTOR {factor}\n")
        app = start("stale-header/week3.cu")
        app.shows("Not yet")
        assert app.quit() == 0
    copies = sorted((tmp_path / "home").rglob("week3.h*"))
    assert [path.read_text().split()[-1] for path in copies] == ["5.0f", "2.0f"]


def test_no_spelling_of_the_skeleton_shows_the_answer(run, cases):
    assert "SECRET" not in run("exercises", "skeleton-leak/equals-one.cu").stdout
    done = run("exercises", "skeleton-leak/typo.cu", code=1)
    assert done.stdout == "" and "typo.cu:9" in done.stderr and "`SKELTON`" in done.stderr


def test_the_window_and_the_grader_find_the_same_wrong_element(start, run, cases, tmp_path):
    work = tmp_path / "home/.local/share/warpglass/exercises/block-sum"
    work.mkdir(parents=True)
    shutil.copy(CASES / "tree-stops-early.cu", work / "block-sum.cu")
    report = checked(run, "tree-stops-early.cu", "--expect", "block-sum", passes=False)
    values = report["faults"][0]["message"].split("The first is ")[1].split(";")[0]
    start("--exercise", "block-sum").shows(values)


def test_a_missing_guard_is_found_unless_the_user_chose_the_size(run, tmp_path):
    write_kernel(tmp_path / "k.cu", "const float* in, float* out, int n", "out[i] = in[i];")
    fault = checked(run, "k.cu", passes=False)["faults"][0]
    assert fault["kind"] == "out-of-bounds"
    assert fault["message"].startswith("At 76x62: this depends on a guess: `in` has 4,712 elements")
    checked(run, "k.cu", "--size", "512x512", passes=True)
    # A kernel that is told no size has nothing to guard with.
    write_kernel(tmp_path / "k.cu", "const float* in, float* out", "out[i] = in[i];")
    checked(run, "k.cu", passes=True)


def test_a_pass_of_idle_threads_says_so(run, tmp_path):
    write_kernel(tmp_path / "k.cu", "float* out, const float* in, int B, int T, int C",
                 "if (i < B * T * C) out[i] += in[i + 1];")
    advice = checked(run, "k.cu", passes=True)["advice"][0]["message"]
    assert "only 27 of the 262,144 threads" in advice and "`T` is 3" in advice
