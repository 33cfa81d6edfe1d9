//@ title: Twice as bright
//@ goal: Double each element. An indented comment
//    continues the line above.
//@ hint: Which element is this thread's?
//@ hint: The last block has spare threads.
//@ sizes: 1x1, 255x1, 33x31
//@ budget: global-loads-per-thread <= 1

__global__ void twice(const float* in, float* out, int n) {
#ifdef SKELETON
  // Your code goes here.
#else
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2.0f * in[i];
#endif
}

//@ size: 150x101
//@ arg in: picture
//@ arg out: result
