"""A user's .cu file in the commands and in the window."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import expected

KERNELS = Path(__file__).resolve().parents[1] / "data/kernels"
SOUND = sorted(path.stem for path in (KERNELS / "sound").glob("*.cu"))

PROGRAM = """\
#include <stdio.h>
#include <vector>
#define SCALE 2

__global__ void darken(const unsigned char* in, unsigned char* out, int w, int h, int by) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  for (int c = 0; c < 3; ++c) {
    out[3 * (y * w + x) + c] = max(in[3 * (y * w + x) + c] - SCALE * by, 0);
  }
}

int main() {
  std::vector<unsigned char> pixels(300);
  darken<<<1, 1>>>(nullptr, nullptr, 10, 10, 1);
  printf("host code ran\\n");
}
"""
KERNEL = PROGRAM[:PROGRAM.index("int main")]


@pytest.fixture
def darken(tmp_path):
    (tmp_path / "darken.cu").write_text(PROGRAM)
    return expected.noise_file("in.png", 77, 31).astype(int)


@pytest.fixture(params=["emulator", "gpu"])
def engine(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param


def test_sound_kernels_give_a_cards_results(run, engine):
    results = np.load(KERNELS / "sound/results.npz")
    for name in SOUND:
        run("render", KERNELS / f"sound/{name}.cu", "--engine", engine, "-o", "out.npy")
        got, want = np.load("out.npy"), results[name]
        assert got.shape == want.shape, name
        tolerance = 1e-5 if want.dtype.kind == "f" else 0
        np.testing.assert_allclose(got, want, tolerance, tolerance, err_msg=name)


def test_a_whole_program_runs_with_its_guesses_shown(run, darken, engine):
    done = run("render", "darken.cu", "in.png", "--engine", engine, "-o", "out.png")
    assert "//@ arg in: picture rgb" in done.stderr and "host code" not in done.stdout
    assert (np.asarray(Image.open("out.png"))[..., :3] == np.maximum(darken - 6, 0)).all()
    run("render", "darken.cu", "in.png", "--set", "arg by: 20", "--set", "define SCALE: 3",
        "--block", "5x3", "--engine", engine, "-o", "out.npy")
    assert (np.load("out.npy") == np.maximum(darken - 60, 0)).all()


@pytest.mark.parametrize("saved", [
    lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    lambda text: b"// caf\xe9\n" + text.replace("  ", "\t").encode().rstrip()])
def test_a_file_as_editors_save_it_gives_the_same_result(run, darken, tmp_path, saved):
    (tmp_path / "My Kernel.CU").write_bytes(saved("//@ arg by: 4\n" + PROGRAM))
    run("render", "My Kernel.CU", "in.png", "-o", "out.npy")
    assert (np.load("out.npy") == np.maximum(darken - 8, 0)).all()


def test_a_3d_block_is_launched_and_traced(run, tmp_path):
    (tmp_path / "deep.cu").write_text("""//@ blocks: 1, 1, 2
//@ arg out: result [120]
__global__ void deep(int* out) {
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * 3 + threadIdx.y) * 5 + threadIdx.x] = 100 * z + 10 * threadIdx.y + threadIdx.x;
}""")
    run("render", "deep.cu", "--block", "5x3x4", "-o", "out.npy")
    z, y, x = np.indices((8, 3, 5))
    assert (np.load("out.npy") == (100 * z + 10 * y + x).ravel()).all()
    trace = json.loads(run("trace", "deep.cu", "--block", "5x3x4", "--json").stdout)
    assert (trace["grid"], trace["block"], trace["warps"]) == ([1, 1, 2], [5, 3, 4], 4)


def test_printf_is_shown_up_to_its_limit(run, tmp_path, engine):
    (tmp_path / "hello.cu").write_text(
        '__global__ void hello(int n) { printf("%d of %d\\n", threadIdx.x, n); }')
    args = ["render", "hello.cu", "--engine", engine, "-o", "out.png"]
    assert run(*args, "--size", "2x1", "--block", 2).stdout == "0 of 2\n1 of 2\n"
    done = run(*args, "--size", "128x128")
    assert len(done.stdout) <= 65536 and "cut off at 64 KiB" in done.stderr


@pytest.mark.parametrize("old, new, args, code, words", [
    ("max(in", "max(inn", "", 1, "darken.cu:10:"),
    ("#define", "//@ arg bye: 3\n#define", "", 1, "darken.cu:3"),
    ("", "", "--kernel lighten", 1, "use darken"),
    ("", "", "--set block=16", 2, "--set"),
    ("", "", "--block 64x32", 1, "1024 threads"),
    ("", "", "-o out.pfm", 2, "use .npy"),
    ("c < 3; ++c", "c < 3; c *= 2", "--engine emulator", 1, "endless"),
])
def test_a_bad_kernel_is_named_and_writes_nothing(run, tmp_path, old, new, args, code, words):
    (tmp_path / "darken.cu").write_text(PROGRAM.replace(old, new) if old else PROGRAM)
    output = [] if "-o" in args.split() else ["-o", "out.png"]
    done = run("render", "darken.cu", "--size", "20x20", *args.split(), *output, code=code)
    assert words in done.stderr and not list(tmp_path.glob("out.*"))


def test_a_scene_holds_a_kernel_file_or_its_text(run, darken, tmp_path):
    (tmp_path / "talk").mkdir()
    for kernel in ({"kernel-file": "../darken.cu"}, {"kernel-text": PROGRAM}):
        scene = {**kernel, "image": "../in.png", "set": {"arg by": 7}, "block": [8, 4, 1]}
        (tmp_path / "talk/s.json").write_text(json.dumps(scene))
        run("render", "talk/s.json", "-o", "out.npy")
        assert (np.load("out.npy") == np.maximum(darken - 14, 0)).all()


def test_bench_never_times_the_emulator(run, darken):
    done = run("bench", "darken.cu", "in.png", "--json", env={"CUDA_VISIBLE_DEVICES": ""})
    (row,) = json.loads(done.stdout)["results"]
    assert row["median_ms"] is None and "never timed" in row["skipped"]


@pytest.mark.usefixtures("gpu")
def test_bench_sweeps_and_compares_kernel_files(run, darken):
    report = json.loads(run("bench", "darken.cu", "--sweep", "blocks", "--json").stdout)
    assert len(report["results"]) == 66 and all(row["median_ms"] for row in report["results"])
    pair = [KERNELS / f"sound/transpose-{name}.cu" for name in ("tiled", "padded")]
    assert json.loads(run("bench", *pair, "--json").stdout)["verdict"]["pairs"] >= 12


def test_check_names_each_fault_and_passes_its_twin(run):
    with open(KERNELS / "faulty/faults.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        faulty, mended = (KERNELS / f"faulty/{row['kernel']}{end}.cu" for end in ("", ".fixed"))
        flags = ["--size", "76x62", "--json"]
        flags += ["--expect", mended] * (row["kind"] == "wrong-result")
        is_advice = row["kind"] in ("bank-conflict", "double")
        report = json.loads(run("check", faulty, *flags, code=0 if is_advice else 1).stdout)
        assert row["kind"] in [each["kind"] for each in report["advice" if is_advice else "faults"]]
        run("check", mended, *flags)


def test_a_submission_cannot_choose_its_own_test(run, tmp_path):
    kernel = """__global__ void twice(const float* {0}, float* {1}, int {2}) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < {2}) {1}[i] = {3} * {0}[i];
}}"""
    (tmp_path / "answer.cu").write_text(
        "//@ size: 33x7\n//@ arg in: random\n" + kernel.format("in", "out", "n", 2))
    for factor, code in ((2, 0), (3, 1)):
        (tmp_path / "mine.cu").write_text(
            "//@ size: 1x1\n//@ arg a: zeros\n" + kernel.format("a", "b", "count", factor))
        done = run("check", "mine.cu", "--expect", "answer.cu", code=code)
        assert "33x7" in done.stderr and ("wrong-result" in done.stdout) == bool(code)


def test_check_reports_compile_and_launch_faults_and_takes_a_filter(run, darken, tmp_path):
    assert ": launch: " in run("check", "darken.cu", "--block", "33x32", code=1).stdout
    assert "wrong-result" in run("check", "darken.cu", "--expect", "original", code=1).stdout
    run("check", "darken.cu", "--expect", "original", "--set", "arg by: 0", "--size", "40x9")
    run("check", "--filter", "average", "--variant", "shared", "--size", "76x62")
    (tmp_path / "darken.cu").write_text(PROGRAM.replace("return;", "return"))
    done = run("check", "darken.cu", "--kernel", "darken", "--json", code=1)
    fault = json.loads(done.stdout)["faults"][0]
    assert (fault["kind"], fault["file"], fault["line"]) == ("compile", "darken.cu", 9)


def test_the_window_takes_a_dropped_program_and_follows_its_controls(start, darken, tmp_path):
    app = start("in.png", "--timing", "off")
    app.settle()
    app.drop("darken.cu", "in.png")  # with a picture, only its kernel is run
    app.settle(lambda status: "darken" in status["shown"])
    app.key("Esc")  # a message would cover the picture
    app.type_into("line:arg by", "20")
    app.hover(1, 1)  # and so would the slider's tooltip
    app.settle(lambda status: "arg by=20" in status["shown"])
    assert (app.picture(77, 31) == np.maximum(darken - 40, 0)).all()
    app.click("block:4x3")
    status = app.settle(lambda status: " 4x3 " in status["shown"])
    assert status["faults"] == [] and f"{80 * 33 - 77 * 31}" in status["text"]
    app.key("i")
    app.settle()
    app.click_at(*app.place_of_pixel(34, 19))
    app.shows("Block (8,6), thread (2,1)")

    app.key("Ctrl+Shift+s")
    app.answer_dialog("mine.json")
    app.shows("Saved")
    scene = json.loads((tmp_path / "mine.json").read_text())
    assert (scene["kernel-file"], scene["set"]) == ("darken.cu", {"arg by": "20 in 0..31"})


def test_a_guess_is_corrected_in_the_panel(start, darken):
    app = start("darken.cu", "in.png", "--timing", "off")
    app.settle()
    app.click("line:arg in")
    app.click("line:zeros")
    app.settle(lambda status: "arg in=zeros rgb" in status["shown"])
    app.click("line-reset")
    app.settle(lambda status: "arg in" not in status["shown"])


def test_a_compile_error_leaves_the_last_good_picture(start, darken, tmp_path):
    app = start("darken.cu", "in.png", "--timing", "off")
    shown = app.settle()["shown"]
    (tmp_path / "broken.cu").write_text(KERNEL.replace("max(in", "max(inn"))
    app.drop("broken.cu")
    assert app.shows("broken.cu:10:")["shown"] == shown


def test_a_fault_is_painted_and_a_click_goes_to_its_thread(start, darken, tmp_path):
    (tmp_path / "darken.cu").write_text(PROGRAM.replace(" || y >= h", ""))
    app = start("darken.cu", "in.png", "--set", "arg in: picture rgb", "--set",
                "arg out: result rgb", "--panel", "mistakes")
    status = app.settle(lambda status: status.get("faults"))
    assert status["faults"][0] == ["out-of-bounds", 10] and status["engine"] == "emulator"
    app.click("finding:1")
    assert app.settle(lambda status: "pixel" in status["scene"])["scene"]["pixel"] == "0,31"

    app.drop(KERNELS / "sound/invert.cu")
    app.settle(lambda status: status.get("faults") == [])
    app.click("line:blocks")
    app.click("line-text")
    app.type("1, 1")
    app.key("Enter")
    app.shows(f"{77 * 31 - 256:,} unwritten")


@pytest.mark.usefixtures("gpu")
def test_a_trap_costs_one_message_and_the_gpu_goes_on(start, darken, tmp_path):
    trapping = PROGRAM.replace("  for (", "  if (x == 3) __trap();\n  for (")
    (tmp_path / "trap.cu").write_text(trapping)
    app = start("trap.cu", "in.png")
    app.settle(lambda status: "retry" in status["controls"])
    (tmp_path / "darken.cu").write_text(KERNEL)
    app.drop("darken.cu")
    assert app.settle(lambda status: "darken" in status.get("shown", ""))["engine"] == "gpu"
    app.key("2")
    assert app.settle(lambda status: "grayscale" in status["shown"])["engine"] == "gpu"
