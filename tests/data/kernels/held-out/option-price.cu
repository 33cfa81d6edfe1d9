//@ block: 256
//@ blocks: up(n, block.x)
//@ arg in: picture
//@ arg out: result
//@ arg n: width * height
__global__ void price(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float spot = 50 + 100 * in[i], spread = 0.3f * sqrtf(1 + in[i]);
  float d = (logf(spot / 100) + 0.05f) / spread + spread / 2;
  out[i] = spot * normcdff(d) - 95 * normcdff(d - spread);
}
