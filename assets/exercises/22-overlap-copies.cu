//@ title: Overlap the copies
//@ goal: This program uploads all its data, runs the kernel, and then
//    downloads it all. A GPU can do those three at once. Split the
//    data into four chunks, and give each its own stream, so that one
//    chunk comes back while the next goes up.
//@ hint: Only pinned memory can be copied while other work goes on.
//    Get `data` from `cudaMallocHost`, and free it with
//    `cudaFreeHost`.
//@ hint: Make each stream with `cudaStreamCreate`. Give it a
//    `cudaMemcpyAsync`, a launch `<<<blocks, 256, 0, stream>>>` and
//    another `cudaMemcpyAsync`, all at its chunk's offset.
//@ hint: Four may not divide `n`, so the last chunk can be shorter.
//    Call `cudaDeviceSynchronize()` before the host reads `data`.
//@ case: 786432 elements
//@ args: 786432
//@ budget: estimated-time <= 115 us
//@ case: 1001 elements
//@ args: 1001

#include <cstdio>
#include <cstdlib>

__global__ void scale(int* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 3 * data[i] + 1;
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 786432;
  int *data, *d_data;
#ifdef SKELETON
  data = (int*)malloc(n * sizeof(int));
#else
  cudaMallocHost(&data, n * sizeof(int));
#endif
  cudaMalloc(&d_data, n * sizeof(int));
  for (int i = 0; i < n; ++i) data[i] = i % 1000;

#ifdef SKELETON
  // Replace these three lines.
  cudaMemcpy(d_data, data, n * sizeof(int), cudaMemcpyHostToDevice);
  scale<<<(n + 255) / 256, 256>>>(d_data, n);
  cudaMemcpy(data, d_data, n * sizeof(int), cudaMemcpyDeviceToHost);
#else
  cudaStream_t streams[4];
  for (int s = 0; s < 4; ++s) cudaStreamCreate(&streams[s]);
  int chunk = (n + 3) / 4;
  for (int s = 0; s < 4 && s * chunk < n; ++s) {
    int start = s * chunk;
    int count = min(chunk, n - start);
    cudaMemcpyAsync(d_data + start, data + start, count * sizeof(int),
                    cudaMemcpyHostToDevice, streams[s]);
    scale<<<(count + 255) / 256, 256, 0, streams[s]>>>(d_data + start,
                                                       count);
    cudaMemcpyAsync(data + start, d_data + start, count * sizeof(int),
                    cudaMemcpyDeviceToHost, streams[s]);
  }
  cudaDeviceSynchronize();
  for (int s = 0; s < 4; ++s) cudaStreamDestroy(streams[s]);
#endif

  long long sum = 0;
  for (int i = 0; i < n; ++i) sum += data[i];
  printf("The sum is %lld\n", sum);
  cudaFree(d_data);
#ifdef SKELETON
  free(data);
#else
  cudaFreeHost(data);
#endif
}
