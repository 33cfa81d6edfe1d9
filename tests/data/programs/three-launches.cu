// The second launch works on the first one's result, and the third finds it through a struct.
__constant__ float gain;

struct Picture {
  float* pixels;
};

__global__ void number(float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = 100 * y + x;
}

template <int Offset>
__global__ void scale(const float* in, float* out, int height, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x] * gain + Offset;
}

__global__ void clear(Picture picture) { picture.pixels[threadIdx.x] = 0; }

int main() {
  const int width = 50, height = 30, margin = 16;
  const float half = 0.5f;
  float *d_in, *d_out;
  cudaMalloc(&d_in, (margin + width * height) * sizeof(float));
  cudaMalloc(&d_out, width * height * sizeof(float));
  cudaMemcpyToSymbol(gain, &half, sizeof half);
  number<<<dim3(4, 4), dim3(16, 8)>>>(d_in + margin, width, height);
  scale<7><<<dim3(4, 4), dim3(16, 8)>>>(d_in + margin, d_out, height, width);
  clear<<<1, 32>>>({d_out});
  return cudaDeviceSynchronize();
}
