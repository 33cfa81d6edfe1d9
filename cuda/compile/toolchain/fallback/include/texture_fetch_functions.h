// clang 19 includes this header, which CUDA 13 dropped.
