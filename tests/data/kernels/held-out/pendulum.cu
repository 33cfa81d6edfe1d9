//@ block: 256
//@ blocks: up(n, block.x)
//@ arg in: picture
//@ arg out: result
//@ arg n: width * height
__global__ void swing(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double angle = in[i], speed = 0;
  for (int step = 0; step < 40; ++step) {
    speed -= 0.01 * (angle - angle * angle * angle / 6);
    angle += 0.01 * speed;
  }
  out[i] = angle;
}
