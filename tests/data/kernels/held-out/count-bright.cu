//@ block: 256
//@ blocks: up(n, block.x)
//@ arg in: picture
//@ arg total: result zeros [1]
//@ arg n: width * height
__global__ void count(const float* in, int* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int votes = __popc(__ballot_sync(0xffffffff, i < n && in[i] > 0.5f));
  if (threadIdx.x % 32 == 0) atomicAdd(total, votes);
}
