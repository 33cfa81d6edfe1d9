import json
import re
import subprocess
import zipfile
from pathlib import Path

import numpy as np

from conftest import ROOT, built

HALVES = """#include <cuda_fp16.h>
#include <curand_kernel.h>
#include <cuda/std/limits>
//@ arg out: result [5]
__global__ void halve(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 5) out[i] = __half2float(__float2half(i / 2.0f));
}
"""
PROGRAM = """#include <cub/device/device_reduce.cuh>
#include <iostream>
#include <vector>
__global__ void root(float* x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]); }
int main() {
  std::vector<float> x{49, 81};
  float* d_x;
  cudaMalloc(&d_x, 8);
  cudaMemcpy(d_x, x.data(), 8, cudaMemcpyHostToDevice);
  root<<<1, 2>>>(d_x);
  cudaMemcpy(x.data(), d_x, 8, cudaMemcpyDeviceToHost);
  std::cout << x[0] << " " << x[1] << "\\n";
  return cudaFree(d_x);
}
"""


def test_it_needs_only_the_c_and_cpp_libraries_of_the_system(environment):
    package = next(environment.glob("lib/*/site-packages/warpglass"))
    for program in ("bin/warpglass", "lib/warpglass/wg-supervisor",
                    "lib/warpglass/libwarpglass_runtime.so"):
        listed = subprocess.check_output(["ldd", package / program], text=True)
        outside = re.findall(rf"lib(\S+?)\.so\S* => (?!{re.escape(str(package))})", listed)
        assert {"c"} <= set(outside) <= {"c", "m", "dl", "rt", "pthread", "gcc_s", "stdc++"}
        paths = subprocess.check_output(["readelf", "-d", package / program], text=True)
        assert str(ROOT) not in paths


def test_it_holds_no_file_of_nvidias_and_a_licence_for_each_library():
    names = zipfile.ZipFile(built("*manylinux*.whl")).namelist()
    assert not [name for name in names if re.search("nvrtc|libdevice.10|cuda_fp16|x265", name)]
    licences = " ".join(name.lower() for name in names if "/licences/" in name)
    libraries = re.findall(r"/bundled/lib([a-zA-Z]+)", " ".join(names))
    assert "heif" in libraries
    for library in libraries:
        assert {"z": "zlib", "sharpyuv": "webp", "webpdemux": "webp", "de": "de265"}.get(
            library, library.lower()) in licences


def test_a_kernel_compiles_with_nvidias_packages(on_linux, environment):
    Path("halve.cu").write_text(HALVES)
    on_linux("render", "halve.cu", "-o", "out.npy", LD_DEBUG="files", LD_DEBUG_OUTPUT="loaded")
    assert np.load("out.npy").tolist() == [0, 0.5, 1, 1.5, 2]
    loaded = "".join(path.read_text() for path in Path().glob("loaded.*"))
    assert re.search(f"calling init: {re.escape(str(environment))}.*libnvrtc", loaded)
    on_linux("check", "halve.cu")
    assert json.loads(on_linux("estimate", "halve.cu", "--json").stdout)


def test_pictures_of_each_library_open(on_linux):
    for name in ("rgba-plain.heic", "rgba-plain.avif", "rgba-lossless.webp", "rgba-tiles.tif",
                 "rgb-interlaced.gif", "rgb-progressive.jpg"):
        on_linux("render", ROOT / "tests/image/data" / name, "--filter", "original", "-o", "a.png")


def test_a_program_runs_with_the_clang_of_the_extra(on_linux):
    Path("root.cu").write_text(PROGRAM)
    assert on_linux("run", "root.cu", WARPGLASS_CLANG="zig").stdout == "7 9\n"
    Path("root.cu").write_text(PROGRAM.replace("<<<1, 2>>>", "<<<1, 3>>>"))
    checked = on_linux("check", "root.cu", "--json", code=1, WARPGLASS_CLANG="zig")
    report = json.loads(checked.stdout)
    assert (report["faults"][0]["kind"], report["faults"][0]["line"]) == ("out-of-bounds", 4)
