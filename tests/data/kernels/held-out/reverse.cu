//@ block: 256
//@ blocks: up(n, block.x)
//@ arg in: picture
//@ arg out: result
//@ arg n: width * height
__global__ void reverse(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[n - 1 - i] = in[i];
}
