"""Times one kernel with PyOpenCL. Usage: opencl.py KERNEL N LAUNCHES

It reads a.npy and b.npy, writes out.npy, and prints the CPU seconds of one launch.
"""

import re
import sys
import time

import numpy as np
import pyopencl as cl

from problems import PROBLEMS, SOURCE

WORDS = {"__global__": "__kernel", "__shared__": "__local", "float*": "__global float*",
         "__syncthreads()": "barrier(CLK_LOCAL_MEM_FENCE)", "atomicAdd": "atomic_add",
         "sqrtf": "sqrt"}
INDICES = {"threadIdx": "get_local_id", "blockIdx": "get_group_id", "blockDim": "get_local_size"}


def as_opencl(text: str) -> str:
    for cuda, opencl in WORDS.items():
        text = text.replace(cuda, opencl)
    return re.sub(rf"({'|'.join(INDICES)})\.([xy])",
                  lambda found: f"(int){INDICES[found[1]]}({'xy'.index(found[2])})", text)


def main() -> None:
    name, n, launches = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    problem = PROBLEMS[name]
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    kernel = getattr(cl.Program(context, as_opencl(SOURCE)).build(), name)
    out = np.zeros(problem.outputs(n), np.float32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
               for data in (np.load("a.npy"), np.load("b.npy"), out)]
    threads = [blocks * side for blocks, side in zip(problem.grid(n), problem.block)]

    def launch() -> None:
        kernel(queue, threads, problem.block, *buffers, np.int32(n)).wait()

    launch()  # this one compiles the kernel
    start = time.process_time()
    for _ in range(launches):
        launch()
    print((time.process_time() - start) / launches)
    cl.enqueue_copy(queue, out, buffers[2])
    np.save("out.npy", out)


if __name__ == "__main__":
    main()
