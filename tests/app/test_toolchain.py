"""What nvcc would build, built by clang and run; and source files as people save them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

needs_clang = pytest.mark.skipif(
    not any(shutil.which(f"clang-{version}") for version in range(19, 31)), reason="no clang")

COUNTER = """\
__managed__ int calls = 40;
__device__ int twice(int x) { atomicAdd(&calls, 1); return 2 * x; }
"""

LAUNCHER = """\
extern __managed__ int calls;
__device__ int twice(int x);
static __global__ void apply(int* x) { *x = twice(*x); }
int doubled(int x) {
  int* on_device;
  cudaMalloc(&on_device, sizeof x);
  cudaMemcpy(on_device, &x, sizeof x, cudaMemcpyHostToDevice);
  apply<<<1, 1>>>(on_device);
  cudaMemcpy(&x, on_device, sizeof x, cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  return x + 100 * calls;
}
"""

MAIN = """\
#include <cstdio>
#include <cuda_runtime.h>
int doubled(int x);
int main() { std::printf("%d\\n", doubled(3)); return cudaGetLastError(); }
"""

# (1 + 2^-12)^2 - 1 is 2^-11 + 2^-24 when fused, and 2^-11 when the product is rounded first.
ARITHMETIC = """\
#include <omp.h>
__host__ __device__ float less_one(float x) { return x * x - 1; }
__managed__ float value = 1 + 0x1p-12f, result;
__global__ void k() { result = less_one(value); }
struct Early { Early() { k<<<1, 1>>>(); cudaDeviceSynchronize(); } } early;
int main() {
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads += 1;
  printf("%a %a %d\\n", result, less_one(value), threads);
}
"""

KERNEL = """\
#include "../common/scale.h"
#ifndef SCALE
#define SCALE 1
#endif
//@ size: 4x2
// @ arg n: 3
__global__ void k(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = SCALE;
  if (i < n) out[i] == 0;
}
"""


@needs_clang
def test_results_are_those_of_nvcc(run):
    Path("a.cu").write_text(ARITHMETIC)
    assert run("run", "a.cu").stdout == "0x1.0008p-11 0x1p-11 3\n"


@needs_clang
def test_cmake_builds_device_code_of_several_files(run):
    for name, text in {"counter.cu": COUNTER, "launcher.cu": LAUNCHER, "main.cpp": MAIN}.items():
        Path(name).write_text(text)
    Path("CMakeLists.txt").write_text("""\
cmake_minimum_required(VERSION 3.18)
project(course LANGUAGES CXX CUDA)
add_executable(program main.cpp counter.cu launcher.cu)
set_target_properties(program PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
""")
    run("exec", "sh", "-c", "cmake -G Ninja -B build && cmake --build build")
    assert run("run", "build/program").stdout == "4106\n"


@pytest.mark.parametrize("name", ["k.cu", "k.cpp", "k.cu.txt"])
def test_a_kernel_file_reads_the_header_above_and_gets_its_warnings(run, name):
    for path, text in {"common/scale.h": "#define SCALE 2", f"src/{name}": KERNEL}.items():
        Path(path).parent.mkdir()
        Path(path).write_text(text)
    assert "space before its `@`" in run("render", f"src/{name}", "-o", "out.npy").stderr
    assert set(np.load("out.npy").flat) == {2}
    advice = json.loads(run("check", f"src/{name}", "--json").stdout)["advice"]
    assert [each["line"] for each in advice if each["kind"] == "warning"] == [6, 10]
