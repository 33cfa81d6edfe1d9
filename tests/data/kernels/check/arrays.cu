// Rows, local arrays, the heap and unset bits, with the marks of faults.cu.
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void column_past_its_row(float* out, int width, int height) {
  __shared__ float tile[17][16];
  tile[threadIdx.y][threadIdx.x] = tile[threadIdx.y + 1][threadIdx.x] = 1;
  __syncthreads();
  if (X < width && Y < height) out[Y * width + X] = tile[threadIdx.y][threadIdx.x + 1];  // fault out-of-bounds
}

__global__ void column_before_its_row(float* out, int width, int height) {
  __shared__ float tile[17][16];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = tile[y + 1][x] = 1;
  __syncthreads();
  if (X < width && Y < height) out[Y * width + X] = tile[y + 1][x - 1];  // fault out-of-bounds
}

__global__ void rows_crossed_by_pointers(float* out, int width, int height) {
  __shared__ float tile[17][16];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 17 * 16; i += 256) (&tile[0][0])[i] = i;
  __syncthreads();
  const float* own = &tile[threadIdx.y][threadIdx.x];
  if (X < width && Y < height) out[Y * width + X] = own[16];
}

struct Mixed { int count; double sum; float parts[3]; };
__global__ void member_array_past_its_struct(float* out, int n) {
  Mixed mixed;
  float other[8] = {};
  mixed.sum = n;
  for (int k = 0; k < 4 + X % 2; ++k) mixed.parts[k] = k;  // fault out-of-bounds
  if (X < n) out[X] = mixed.parts[X % 3] + mixed.sum + other[X % 8];
}

__global__ void shares_a_local_variable(const float* in, float* out, int n) {
  __shared__ float* volatile way_in;
  float own = in[threadIdx.x];
  if (threadIdx.x == 0) way_in = &own;  // fault out-of-bounds
  __syncthreads();
  if (X < n) out[X] = *way_in;
}

__global__ void keeps_its_own_local_pointer(const float* in, float* out, int n) {
  __shared__ float* volatile ways_in[256];
  float own = in[threadIdx.x];
  ways_in[threadIdx.x] = &own;
  __syncthreads();
  if (X < n) out[X] = *ways_in[threadIdx.x];
}

// set arg out: result gray
__global__ void unset_byte_of_flags(const float* in, unsigned char* out, int n) {
  unsigned char flags;
  for (int k = 0; k < 4; ++k) flags |= (in[k] > 0.5f) << k;  // fault uninitialised
  if (X < n) out[X] = flags;
}

#define SET_BIT(word, k) word |= 1u << (k)
__global__ void unset_shared_mask(unsigned* out, int n) {
  __shared__ unsigned masks[256];
  SET_BIT(masks[threadIdx.x], X % 32);  // fault uninitialised
  __syncthreads();
  if (X < n) out[X] = masks[255 - threadIdx.x];
}

#define FOUR(x) x, x, x, x
__global__ void prints_too_many_values(float* out, int n) {
  if (X == 0) printf("%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d", FOUR(FOUR(n)), FOUR(FOUR(n)), n);  // fault out-of-bounds
  if (X < n) out[X] = 1;
}

__global__ void past_its_heap_array(float* out, int n) {
  float* own = new float[3];
  for (int k = 0; k <= 2 + X % 2; ++k) own[k] = k;  // fault out-of-bounds
  if (X < n) out[X] = own[X % 3];
  delete[] own;
}

__global__ void uses_the_heap_after_free(float* out, int n) {
  volatile float* own = static_cast<float*>(malloc(8));
  own[0] = 1;
  free(const_cast<float*>(own));
  if (X < n) out[X] = own[0];  // fault freed
}

__global__ void every_thread_frees_one_array(float* out, int n) {
  __shared__ float* common;
  if (threadIdx.x == 0) common = static_cast<float*>(malloc(1024));
  __syncthreads();
  if (X < n) out[X] = common[threadIdx.x];  // fault uninitialised
  __syncthreads();
  free(common);  // fault freed
}

__global__ void constant_first_indices(float* out, int width, int height) {
  __shared__ float planes[2][17][16];
  __shared__ float2 pairs[2][256];
  const size_t x = threadIdx.x, y = threadIdx.y;
  planes[1][y + 1][x] = pairs[1][y * 16 + x].y = 1;
  if (X < width && Y < height) out[Y * width + X] = planes[1][y + 1][x] + pairs[1][y * 16 + x].y;
}

__global__ void column_past_a_row_of_bytes(float* out, int width, int height) {
  __shared__ unsigned char tile[17][18];
  for (int x = threadIdx.x; x < 18; x += 16) tile[threadIdx.y][x] = tile[16][x] = 1;
  __syncthreads();
  if (X < width && Y < height) out[Y * width + X] = tile[threadIdx.y][threadIdx.x + 3];  // fault out-of-bounds
}

__global__ void constant_column_past_its_row(float* out, int width, int height) {
  __shared__ float tile[17][16];
  tile[threadIdx.y][threadIdx.x] = tile[threadIdx.y + 1][threadIdx.x] = 1;
  __syncthreads();
  const float last = tile[threadIdx.y][15];
  if (X < width && Y < height) out[Y * width + X] = last + tile[threadIdx.y][16];  // fault out-of-bounds
}

__global__ void constant_plane_and_column(float* out, int width, int height) {
  __shared__ float planes[2][16][16];
  planes[1][threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  if (X < width && Y < height) out[Y * width + X] = planes[1][threadIdx.y][15];
}

__global__ void shuffles_a_local_pointer(const float* in, float* out, int n) {
  float own[4];
  for (int k = 0; k < 4; ++k) own[k] = in[threadIdx.x + k];
  const auto first = __shfl_sync(~0U, (unsigned long long)own, 0);  // fault out-of-bounds
  if (X < n) out[X] = ((float*)first)[X % 4];
}

__global__ void shuffles_an_index_into_its_own_array(const float* in, float* out, int n) {
  float own[4];
  for (int k = 0; k < 4; ++k) own[k] = in[threadIdx.x + k];
  const auto index = __shfl_xor_sync(~0U, (unsigned long long)(X % 4), 1);
  if (X < n) out[X] = own[index];
}
