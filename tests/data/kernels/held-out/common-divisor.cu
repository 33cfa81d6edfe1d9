//@ block: 256
//@ blocks: up(n, block.x)
//@ arg out: result
//@ arg n: width * height
__global__ void divisor(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int a = i + 1, b = 360360;
  while (b != 0) {
    int rest = a % b;
    a = b;
    b = rest;
  }
  out[i] = a;
}
