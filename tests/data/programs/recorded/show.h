// Prints a call and what it returned, and clears the last error.
#include <cstdio>

#define SHOW(call)                                        \
  do {                                                    \
    std::printf("%s: %s\n", #call, cudaGetErrorName(call)); \
    cudaGetLastError();                                   \
  } while (0)
