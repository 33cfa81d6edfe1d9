// Its first argument chooses a way to misbehave.
#include <unistd.h>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void spin(volatile int* flag) {
  while (*flag == 0) continue;
}

int main(int argc, char** argv) {
  const std::string mode = argv[1];
  int* flag = nullptr;
  volatile int zero = 0;
  int* volatile nowhere = nullptr;
  if (mode == "loop") while (zero == 0) continue;  // on the host
  if (mode == "kernel-loop") {
    cudaMalloc(&flag, sizeof(int));
    cudaMemset(flag, 0, sizeof(int));
    spin<<<1, 1>>>(flag);
    cudaDeviceSynchronize();
  }
  // More than a confined program may have, but few enough to harm no machine.
  for (int i = 0; mode == "forks" && i <= 200; ++i) {
    if (i == 200 || fork() == 0) return sleep(20);
  }
  for (int i = 0; mode == "prints" && i < 10000000; ++i) std::puts("a line that is printed far too often");
  if (mode == "allocates") cudaMalloc(&flag, 1ULL << 40);
  if (mode == "null") *nowhere = 1;
  if (mode == "divides") return argc / zero;
  if (mode == "aborts") assert(zero == 1);
  if (mode == "lacking") cudaDeviceEnablePeerAccess(1, 0);
  if (mode == "reads") std::getchar();
  if (mode == "peeks") std::printf("%d %d\n", std::fopen(argv[2] + 1, "r") != nullptr, std::getenv("A_SECRET") != nullptr);
}
