"""The zip file's program and the wheel's, under Wine."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from conftest import ROOT, built
from desktop import App, virtual_screen

KERNELS = ROOT / "tests/data/kernels"
PROGRAMS = ROOT / "tests/data/programs"
FUNCTIONS = """//@ arg out: result [4096]
__global__ void functions(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = 0.0137f * (i - 2000);
  if (i >= 4096) return;
  float values[] = {__sinf(x), __cosf(x), __expf(x), __logf(x), rsqrtf(x), tanhf(x),
                    fmaf(x, x, -x), (float)pow((double)x, 3.0)};
  out[i] = values[i % 8];
}
"""


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The folder of the unpacked program, and the variables for Wine."""
    folder = tmp_path_factory.mktemp("windows") / "Программы и файлы"
    zipfile.ZipFile(built("*-windows.zip")).extractall(folder)
    variables = {**os.environ, "WINEPREFIX": str(ROOT / "build-package/wine"), "LANG": "C.UTF-8",
                 "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree=;mshtml=",
                 "HOME": str(folder.parent)}
    for name in ("DISPLAY", "WINEPATH", "WARPGLASS_CUDA_HOME"):
        variables.pop(name, None)
    yield folder / "warpglass/bin", variables
    subprocess.run(["wineserver", "--kill"], env=variables)


def runner(folder, variables):
    def run(*args, code=0, given=""):
        # Wine's own processes would keep a pipe open.
        with open("printed.txt", "w+") as printed, open("errors.txt", "w+") as errors:
            done = subprocess.run(["wine", folder / "warpglass.com", *map(str, args)],
                                  input=given.encode(), stdout=printed, stderr=errors,
                                  env=variables, timeout=600)
        assert done.returncode == code, Path("errors.txt").read_text()
        return (Path("printed.txt").read_bytes() or Path("errors.txt").read_bytes()).decode()
    return run


@pytest.fixture
def on_windows(wine):
    return runner(*wine)


@pytest.fixture(scope="session")
def from_wheel(wine):
    folder = wine[0].parents[1] / "site-packages"
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target",
                    folder, "--platform", "win_amd64", "--only-binary", ":all:",
                    f"{built('*win_amd64.whl')}[run]"], check=True)
    return runner(folder / "warpglass/bin", wine[1])


def test_results_are_those_of_linux_bit_for_bit(on_windows, on_linux):
    Path("functions.cu").write_text(FUNCTIONS)
    for kernel in ("functions.cu", KERNELS / "sound/matmul-tiled.cu"):
        on_windows("render", kernel, "-o", "windows.npy")
        on_linux("render", kernel, "--engine", "emulator", "-o", "linux.npy")
        assert Path("windows.npy").read_bytes() == Path("linux.npy").read_bytes()


def test_paths_may_have_drives_spaces_and_any_script(on_windows):
    Path("私の 写真").mkdir()
    shutil.copy(ROOT / "tests/image/data/rgba-plain.heic", "私の 写真/ψ.heic")
    folder = "Z:" + str(Path("私の 写真").resolve()).replace("/", "\\")
    on_windows("render", folder + "\\ψ.heic", "--filter", "original", "-o", folder + "\\é.png")
    assert "would replace" in on_windows(
        "render", "私の 写真/é.png", "-o", folder + "\\É.PNG", code=2)
    assert sorted(os.listdir("私の 写真")) == ["é.png", "ψ.heic"]


def test_long_has_four_bytes(on_windows):
    Path("sizes.cu").write_text("""#include <cuda_fp16.h>
//@ blocks: 1
//@ block: 1
//@ arg out: result [4]
__global__ void sizes(long* out) {
  out[0] = sizeof(long), out[1] = sizeof(int64_t), out[2] = LONG_MAX, out[3] = SIZE_MAX >> 60;
  printf("%ld %lu %lld\\n", -5L, 6UL, -7LL);
}
""")
    assert "-5 6 -7\n" in on_windows("render", "sizes.cu", "-o", "out.npy")
    assert np.load("out.npy").dtype == np.int32
    assert np.load("out.npy").tolist() == [4, 8, 2**31 - 1, 15]


def test_a_class_is_graded(on_windows):
    Path("class").mkdir()
    answer = (ROOT / "assets/exercises/01-first-index.cu").read_text()
    right = answer[answer.index("__global__"):]
    Path("class/Zoë.cu").write_text(right, newline="\r\n")
    Path("class/wrong.cu").write_text(right.replace("#ifdef", "#ifndef"))
    report = json.loads(on_windows("check", "class", "--expect", "first-index", "--json", code=1))
    assert {row["file"]: row["passed"] for row in report["results"]} == {
        "Zoë.cu": True, "wrong.cu": False}


def test_a_whole_program_says_what_it_needs(on_windows):
    assert "warpglass[run]" in on_windows("run", PROGRAMS / "pipeline.cu", code=1)
    assert "--trust" in on_windows("check", PROGRAMS / "pipeline.cu", code=1)
    assert "WSL2" in on_windows("exec", "make", code=1)


def test_a_whole_program_prints_what_it_printed_on_a_gpu(from_wheel):
    path = PROGRAMS / "recorded/streams.cu"
    assert from_wheel("run", path) + "exit 0\n" == path.with_suffix(".out").read_text()


def test_a_program_may_use_textures_and_cublas_together(from_wheel):
    path = PROGRAMS / "library-faults.cu"
    marked = {(line.split("  // ")[1], number)
              for number, line in enumerate(path.read_text().splitlines(), 1) if ";  " in line}
    report = json.loads(from_wheel("check", path, "--trust", "--json", code=1))
    assert {(fault["kind"], fault["line"]) for fault in report["faults"]} == marked


def test_a_programs_arguments_input_and_faults_get_through(from_wheel):
    Path("моя программа.cu").write_text(r"""#include <cstdio>
__global__ void twice(int* value) { value[threadIdx.x] *= 2; }
int main(int argc, char** argv) {
  int* value;
  cudaMallocManaged(&value, sizeof(int));
  if (scanf("%d", value) != 1) return 9;
  twice<<<1, argc - 1>>>(value);
  if (argc == 2) cudaDeviceSynchronize();
  printf("%d %s\n", *value, argv[1]);
  fflush(stdout);
  return argc == 2 ? 7 : *(int*)nullptr;
}
""", newline="\r\n")
    word = 'é "b" \\" c\\'
    assert from_wheel("run", "моя программа.cu", "--", word, given="21", code=7) == f"42 {word}\n"
    report = json.loads(from_wheel("check", "моя программа.cu", "--trust", "--json", "--", "a", "b",
                                   given="21", code=1))
    assert {(fault["kind"], fault["file"], fault["line"]) for fault in report["faults"]} == {
        (kind, "моя программа.cu", line)
        for kind, line in (("out-of-bounds", 2), ("race", 9), ("exit", 11))}


def test_the_window_edits_and_saves_a_kernel(wine, tmp_path, monkeypatch):
    kernel = Path(shutil.copy(KERNELS / "sound/invert.cu", "моё ядро.cu"))
    text = kernel.read_text()
    subprocess.run(["wineserver", "--kill"], env=wine[1])  # it has started with no display
    with virtual_screen() as screen:
        monkeypatch.setenv("DISPLAY", screen)
        app = App("wine", tmp_path, wine[0] / "warpglass.exe", kernel, "--size", "76x62",
                  env=wine[1])
        app.settle(lambda status: status.get("faults") == [])
        app.key("Ctrl+e")
        app.key("Ctrl+End")
        app.type("// more")
        app.key("Ctrl+s")
        app.shows("Saved ")
        assert app.quit() == 0
    assert kernel.read_text() == text + "// more"
