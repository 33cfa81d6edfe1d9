//@ block: 256
//@ blocks: up(n, block.x)
//@ arg in: picture
//@ arg out: result
//@ arg n: width * height
__global__ void centre(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float sums[1024];
  float value = i < n ? in[i] : 0;
  sums[threadIdx.x] = value;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  __syncthreads();
  if (i < n) out[i] = value - sums[0] / blockDim.x;
}
