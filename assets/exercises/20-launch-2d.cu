//@ title: A launch in two dimensions
//@ goal: The kernel flips a picture upside down, with one thread per
//    pixel. So far it is launched with one row of threads. Launch it
//    with 2D blocks, and with enough of them for any width and
//    height.
//@ hint: `dim3 block(16, 16)` is a block of 16 by 16 threads. A block
//    can have at most 1024 threads in all.
//@ hint: The grid is a `dim3` too. Its `x` covers the width, and its
//    `y` covers the height.
//@ hint: Round up: `(width + block.x - 1) / block.x`, and likewise
//    for the height.
//@ case: 76x40
//@ args: 76 40
//@ case: 5x1100
//@ args: 5 1100
//@ case: 1100x3
//@ args: 1100 3

#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void flip(const int* in, int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = in[(height - 1 - y) * width + x];
  }
}

int main(int argc, char** argv) {
  int width = argc > 2 ? atoi(argv[1]) : 76;
  int height = argc > 2 ? atoi(argv[2]) : 40;
  std::vector<int> picture(width * height);
  for (int i = 0; i < width * height; ++i) picture[i] = i + 1;

  size_t bytes = picture.size() * sizeof(int);
  int *d_in, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, picture.data(), bytes, cudaMemcpyHostToDevice);
#ifdef SKELETON
  flip<<<1, width>>>(d_in, d_out, width, height);  // Change this.
#else
  dim3 block(16, 16);
  dim3 grid((width + block.x - 1) / block.x,
            (height + block.y - 1) / block.y);
  flip<<<grid, block>>>(d_in, d_out, width, height);
#endif
  cudaMemcpy(picture.data(), d_out, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);

  for (int i = 0; i < width * height; ++i) {
    printf("%d%c", picture[i], i % width == width - 1 ? '\n' : ' ');
  }
}
