// Plain kernels with one signature, as a student would write them. The benchmark also turns this
// text into OpenCL C.

__global__ void add(const float* a, const float* b, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

__global__ void naive(const float* a, const float* b, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  out[y * n + x] = sum;
}

// 16 divides n.
__global__ void tiled(const float* a, const float* b, float* out, int n) {
  __shared__ float ta[16][16];
  __shared__ float tb[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    ta[ty][tx] = a[y * n + t + tx];
    tb[ty][tx] = b[(t + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += ta[ty][k] * tb[k][tx];
    __syncthreads();
  }
  out[y * n + x] = sum;
}

__global__ void reduce(const float* a, const float* b, float* out, int n) {
  __shared__ float part[256];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? a[i] : 0.0f;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (t < s) part[t] += part[t + s];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void mandel(const float* a, const float* b, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float cr = 3.0f * x / n - 2.0f, ci = 3.0f * y / n - 1.5f, zr = 0, zi = 0;
  int k = 0;
  for (; k < 256 && zr * zr + zi * zi < 4.0f; ++k) {
    float next = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = next;
  }
  out[y * n + x] = k;
}

// The mean of each element and its four neighbours. The border stays as it is.
__global__ void stencil(const float* a, const float* b, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int i = y * n + x;
  float value = a[i];
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
    value = 0.2f * (value + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
  }
  out[i] = value;
}

// How hard all bodies, at (a, b), pull on each one.
__global__ void nbody(const float* a, const float* b, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = a[i], y = b[i], fx = 0, fy = 0;
  for (int j = 0; j < n; ++j) {
    float dx = a[j] - x, dy = b[j] - y;
    float closeness = rsqrtf(dx * dx + dy * dy + 0.01f);
    float pull = closeness * closeness * closeness;
    fx += dx * pull;
    fy += dy * pull;
  }
  out[i] = sqrtf(fx * fx + fy * fy) + n;
}

// Each block counts its own 2,048 values in 256 bins.
__global__ void histogram(const float* a, const float* b, float* out, int n) {
  __shared__ int bins[256];
  int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
  for (int k = 0; k < 8; ++k) {
    atomicAdd(&bins[(int)(a[blockIdx.x * 2048 + k * 256 + t] * 256)], 1);
  }
  __syncthreads();
  out[blockIdx.x * 256 + t] = bins[t];
}
