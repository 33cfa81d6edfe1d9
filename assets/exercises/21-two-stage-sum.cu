//@ title: A sum in two stages
//@ goal: Each block of the kernel leaves one partial sum, and the host
//    copies them all back to add them. Add them on the device
//    instead, with a second launch of the same kernel, and copy back
//    only the total. `n` is at most 65,536.
//@ hint: Blocks cannot wait for each other, but a launch starts only
//    when the launch before it is done.
//@ hint: The first launch leaves at most 256 partial sums, so one
//    block can add them. They are its input, and `blocks` is its `n`.
//@ hint: Allocate one `int` for the total, and copy only that back.
//@ case: 65536 numbers
//@ args: 65536
//@ budget: copied-bytes <= 262148
//@ case: 1000 numbers
//@ args: 1000
//@ budget: copied-bytes <= 4004
//@ case: 1 number
//@ args: 1

#include <cstdio>
#include <cstdlib>
#include <vector>

// Each block of 256 threads adds up 256 elements.
__global__ void block_sum(const int* in, int* sums, int n) {
  __shared__ int part[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  part[t] = i < n ? in[i] : 0;
  for (int stride = 128; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) part[t] += part[t + stride];
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

int sum_on_gpu(const int* numbers, int n) {
  int blocks = (n + 255) / 256;
  int *d_in, *d_sums;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMalloc(&d_sums, blocks * sizeof(int));
  cudaMemcpy(d_in, numbers, n * sizeof(int), cudaMemcpyHostToDevice);
  block_sum<<<blocks, 256>>>(d_in, d_sums, n);

  int total = 0;
#ifdef SKELETON
  // Replace these lines.
  std::vector<int> sums(blocks);
  cudaMemcpy(sums.data(), d_sums, blocks * sizeof(int),
             cudaMemcpyDeviceToHost);
  for (int sum : sums) total += sum;
#else
  int* d_total;
  cudaMalloc(&d_total, sizeof(int));
  block_sum<<<1, 256>>>(d_sums, d_total, blocks);
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_total);
#endif

  cudaFree(d_in);
  cudaFree(d_sums);
  return total;
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 65536;
  std::vector<int> numbers(n);
  for (int i = 0; i < n; ++i) numbers[i] = i % 101 + 1;
  printf("The sum is %d\n", sum_on_gpu(numbers.data(), n));
}
