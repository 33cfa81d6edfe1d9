// Surfaces of each shape and element size, and what happens past their edges.
#include <cstdio>
#include <vector>

__global__ void fill_2d(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(make_uchar4(x, y, x + y, 200), surface, x * sizeof(uchar4), y);
}

__global__ void past_the_edges(cudaSurfaceObject_t surface, unsigned* out) {
  const int x = int(threadIdx.x) - 2, y = int(threadIdx.y) - 1;
  unsigned* mine = out + (threadIdx.y * blockDim.x + threadIdx.x) * 3;
  mine[0] = surf2Dread<unsigned>(surface, x * 4, y, cudaBoundaryModeClamp);
  mine[1] = surf2Dread<unsigned>(surface, x * 4, y, cudaBoundaryModeZero);
  mine[2] = surf2Dread<unsigned char>(surface, x * 5, y, cudaBoundaryModeClamp);
}

__global__ void write_past_the_edges(cudaSurfaceObject_t surface) {
  surf2Dwrite(0xaau, surface, 40, 1, cudaBoundaryModeClamp);
  surf2Dwrite(0xbbu, surface, -4, -7, cudaBoundaryModeClamp);
  surf2Dwrite(0xccu, surface, 20, 2, cudaBoundaryModeZero);
}

__global__ void other_shapes(cudaSurfaceObject_t line, cudaSurfaceObject_t box,
                             cudaSurfaceObject_t lines, cudaSurfaceObject_t planes, unsigned* out) {
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  if (y == 0 && z == 0) surf1Dwrite(make_float4(x, 1, 2, 3 * x), line, x * sizeof(float4));
  if (y == 0) surf1DLayeredwrite(make_int2(x, -z), lines, x * sizeof(int2), z);
  surf3Dwrite(short(x - 10 * y + 100 * z), box, x * sizeof(short), y, z);
  surf2DLayeredwrite(float(x + y * z), planes, x * sizeof(float), y, z);
  __syncthreads();
  const float4 a = surf1Dread<float4>(line, (3 - x) * sizeof(float4));
  const int2 b = surf1DLayeredread<int2>(lines, x * sizeof(int2), 1 - z);
  const short c = surf3Dread<short>(box, x * sizeof(short), 2 - y, z);
  const float d = surf2DLayeredread<float>(planes, x * sizeof(float), y, 1 - z);
  out[(z * 3 + y) * 4 + x] = int(a.x + a.w) + 16 * (b.x - b.y) + 256 * int(d) + 4096 * c;
}

template <class T>
cudaSurfaceObject_t make(cudaExtent extent, unsigned flags, std::vector<cudaArray_t>& arrays) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource{};
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags | cudaArraySurfaceLoadStore);
  arrays.push_back(resource.res.array.array);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &resource);
  return surface;
}

void print(const unsigned* device, int count, int per_line) {
  std::vector<unsigned> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(unsigned), cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; ++i) std::printf("%x%c", host[i], (i + 1) % per_line ? ' ' : '\n');
}

int main() {
  std::vector<cudaArray_t> arrays;
  unsigned* out;
  cudaMalloc(&out, 1024);
  const cudaSurfaceObject_t picture = make<uchar4>({5, 3, 0}, 0, arrays);
  fill_2d<<<1, dim3(5, 3)>>>(picture);
  past_the_edges<<<1, dim3(8, 5)>>>(picture, out);
  print(out, 120, 12);
  write_past_the_edges<<<1, 1>>>(picture);
  cudaMemcpy2DFromArray(out, 20, arrays[0], 0, 0, 20, 3, cudaMemcpyDeviceToDevice);
  print(out, 15, 5);

  const cudaSurfaceObject_t line = make<float4>({4, 0, 0}, 0, arrays);
  const cudaSurfaceObject_t box = make<short>({4, 3, 2}, 0, arrays);
  const cudaSurfaceObject_t lines = make<int2>({4, 0, 2}, cudaArrayLayered, arrays);
  const cudaSurfaceObject_t planes = make<float>({4, 3, 2}, cudaArrayLayered, arrays);
  other_shapes<<<1, dim3(4, 3, 2)>>>(line, box, lines, planes, out);
  print(out, 24, 12);

  for (cudaSurfaceObject_t each : {picture, line, box, lines, planes}) cudaDestroySurfaceObject(each);
  for (cudaArray_t array : arrays) cudaFreeArray(array);
  cudaFree(out);
  std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
