//@ block: 256
//@ blocks: up(n, block.x)
//@ arg in: picture
//@ arg out: result
//@ arg n: width * height
__global__ void smooth(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = -12; k <= 12; ++k) sum += in[min(max(i + k, 0), n - 1)];
  out[i] = sum / 25;
}
