//@ block: 256
//@ blocks: up(n, block.x)
//@ arg in: picture
//@ arg out: result
//@ arg n: width * height
__global__ void differences(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = in[min(i + 1, n - 1)] - 2 * in[i] + in[max(i - 1, 0)];
}
