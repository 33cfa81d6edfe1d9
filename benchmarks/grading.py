"""Times the grading of a class whose programs all differ, with an empty cache.

Usage: python3 benchmarks/grading.py [STUDENTS] [WARPGLASS]. There are 200 students by default.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ASSIGNMENT = """\
//@ title: Scale and add
//@ goal: Print a * x + y for the numbers on standard input.
//@ case: small
//@ input: 100.txt
//@ budget: copied-bytes <= 1200
//@ case: odd
//@ input: 1001.txt
//@ case: large
//@ input: 10000.txt
//@ hidden: yes
"""
PROGRAM = """\
#include <iostream>
#include <vector>

__global__ void NAME(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (GUARD) y[i] = a * x[i] + y[i];
}

int main() {
  int n;
  std::cin >> n;
  std::vector<float> x(n), y(n);
  for (int i = 0; i < n; ++i) std::cin >> x[i] >> y[i];
  float *d_x, *d_y;
  cudaMalloc(&d_x, 4 * n);
  cudaMalloc(&d_y, 4 * n);
  cudaMemcpy(d_x, x.data(), 4 * n, cudaMemcpyHostToDevice);
  cudaMemcpy(d_y, y.data(), 4 * n, cudaMemcpyHostToDevice);
  NAME<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(2.5f, d_x, d_y, n);
  cudaMemcpy(y.data(), d_y, 4 * n, cudaMemcpyDeviceToHost);
  for (float value : y) std::cout << value << "\\n";
  cudaFree(d_x);
  cudaFree(d_y);
}
"""


def is_right(student: int) -> bool:
    return student % 5 != 4


def program_of(student: int) -> str:
    return (PROGRAM.replace("NAME", f"kernel_{student}")
            .replace("BLOCK", str(32 * (1 + student % 16)))
            .replace("GUARD", "i < n" if is_right(student) else "i <= n"))


def write_class(folder: Path, students: int) -> None:
    (folder / "week3.cu").write_text(ASSIGNMENT + program_of(1_000_000))
    for n in (100, 1001, 10_000):
        (folder / f"{n}.txt").write_text(f"{n}\n" + "".join(f"{i / 7} {i}\n" for i in range(n)))
    for student in range(students):
        own = folder / "class" / f"Student {student:04}_{student}_assignsubmission_file_"
        own.mkdir(parents=True)
        (own / "main.cu").write_text(program_of(student))


def main() -> None:
    students = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    warpglass = Path(sys.argv[2] if len(sys.argv) > 2 else "build/warpglass").resolve()
    with tempfile.TemporaryDirectory() as folder:
        write_class(Path(folder), students)
        start = time.perf_counter()
        done = subprocess.run(
            [warpglass, "check", "class", "--expect", "week3.cu", "--json", "--feedback", "notes"],
            cwd=folder, env={**os.environ, "XDG_CACHE_HOME": f"{folder}/cache"},
            stdout=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
    verdicts = [row["passed"] for row in json.loads(done.stdout)["results"]]
    if verdicts != [is_right(student) for student in range(students)]:
        sys.exit("A verdict is wrong.")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{students} submissions of 3 cases: {seconds:.1f} s on "
          f"{len(os.sched_getaffinity(0))} cores, "
          f"and {usage.ru_utime + usage.ru_stime:.1f} s of CPU")


if __name__ == "__main__":
    main()
