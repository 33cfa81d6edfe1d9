// Slow kernels and their quick twins, with the marks of faults.cu. A line that ends in
// `// advice KIND` must get that advice, and no other line may get any.
#include <stdio.h>

#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

// set arg out: result [width][height]
__global__ void down_a_column(const float* in, float* out, int width, int height) {
  if (X < width && Y < height) out[X * height + Y] = in[Y * width + X];  // advice uncoalesced
}

__global__ void along_a_row(const float* in, float* out, int width, int height) {
  if (X < width && Y < height) out[Y * width + X] = in[Y * width + max(X - 1, 0)];
}

// set arg in: picture rgb
// set arg out: result gray
__global__ void packed_rgb(const unsigned char* in, unsigned char* out, int n) {
  if (X < n) out[X] = (in[3 * X] + in[3 * X + 1] + in[3 * X + 2]) / 3;
}

__global__ void one_bank(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  __syncthreads();
  if (X < n) out[X] = part[threadIdx.x % 8 * 32];  // advice bank-conflict
}

__global__ void one_word(const float* in, float* out, int n) {
  __shared__ float part[256];
  part[threadIdx.x] = in[min(X, n - 1)];
  __syncthreads();
  if (X < n) out[X] = part[7];
}

__global__ void odd_and_even_lanes(const float* in, float* out, int n) {
  if (X >= n) return;
  if (X % 2 == 0) out[X] = expf(in[X]) * logf(in[X] + 1);  // advice divergence
  else out[X] = tanhf(in[X]) / (in[X] + 2);
}

__global__ void odd_and_even_warps(const float* in, float* out, int n) {
  if (X >= n) return;
  if (X / 32 % 2 == 0) out[X] = expf(in[X]) * logf(in[X] + 1);
  else out[X] = tanhf(in[X]) / (in[X] + 2);
}

__global__ void double_literal(const float* in, float* out, int n) {
  if (X < n) out[X] = in[X] * 0.1;  // advice double
}

__global__ void doubles_on_purpose(const double* in, double* out, int n) {
  if (X < n) out[X] = in[X] * 0.1;
}

__global__ void prints_a_float(const float* in, float* out, int n) {
  if (X == 0) printf("%f\n", in[0]);
  if (X < n) out[X] = sinf(in[X]);
}

__global__ void indexed_array(const float* in, float* out, int n) {
  if (X >= n) return;
  float powers[200];
  for (int k = 0; k < 200; ++k) powers[k] = in[X] * k;
  out[X] = powers[X % 200];  // advice local-memory
}

// set block: 100
__global__ void hundred_threads(float* out, int n) {  // advice partial-warp
  if (X < n) out[X] = 1;
}

__global__ void early_return(const float* in, float* out, int n) {
  __shared__ float first;
  if (X >= n) return;
  if (threadIdx.x == 0) first = in[X];
  __syncthreads();  // advice barrier
  out[X] = first;
}

// set arg out: result [height][width]
__global__ void guard_on_the_index_alone(float* out, int width, int height) {
  if (Y * width + X < width * height) out[Y * width + X] = 1;  // advice overwritten
}

__global__ void divides_by_zero(float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1.0f / i;  // advice not-finite
}
