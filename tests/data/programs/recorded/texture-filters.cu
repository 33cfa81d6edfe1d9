// Every shape of texture, read at many places in every mode. Each line has a checksum of all the
// bits that were read, and one of the values.
#include <cstdio>
#include <cstring>
#include <vector>

enum Shape { Line, Plane, Volume, LayeredLine, LayeredPlane, Cube, LayeredCube, Gathered };
const char* const shape_names[] = {"1D",         "2D",   "3D",           "layered 1D",
                                   "layered 2D", "cube", "layered cube", "gathered"};
constexpr int places = 256;

__host__ __device__ unsigned scrambled(unsigned seed) {
  for (int round = 0; round < 3; ++round) seed = (seed + 1 ^ seed >> 15) * 0x9e3779b1;
  return seed;
}

/// From -1 to 2, times `scale`.
__device__ float coordinate(int axis, float scale) {
  return __fmul_rn((int(scrambled(4 * threadIdx.x + axis) % (3 << 22)) - (1 << 22)) * 0x1p-22f, scale);
}

template <class T>
__global__ void sample(cudaTextureObject_t texture, Shape shape, float scale, T* out) {
  const float x = coordinate(0, scale), y = coordinate(1, scale), z = coordinate(2, scale);
  const int layer = int(threadIdx.x % 5) - 1;
  T& mine = out[threadIdx.x];
  if (shape == Line) mine = tex1D<T>(texture, x);
  if (shape == Plane) mine = layer > 0 ? tex2D<T>(texture, x, y) : tex2DLod<T>(texture, x, y, 0);
  if (shape == Volume) mine = tex3D<T>(texture, x, y, z);
  if (shape == LayeredLine) mine = tex1DLayered<T>(texture, x, layer);
  if (shape == LayeredPlane) mine = tex2DLayered<T>(texture, x, y, layer);
  if (shape == Cube) mine = texCubemap<T>(texture, x, y, z);
  if (shape == LayeredCube) mine = texCubemapLayered<T>(texture, x, y, z, layer & 1);
  if (shape == Gathered) mine = tex2Dgather<T>(texture, x, y, 1);
}

__global__ void fetch(cudaTextureObject_t texture, int4* out) {
  out[threadIdx.x] = tex1Dfetch<int4>(texture, int(threadIdx.x) - 3);
}

void* results;

void print_results(bool are_floats) {
  unsigned words[4 * places], checksum = 0;
  cudaMemcpy(words, results, sizeof words, cudaMemcpyDeviceToHost);
  for (unsigned word : words) checksum = scrambled(checksum ^ word);
  float real;
  std::memcpy(&real, &words[4 * 7], sizeof real);
  std::printf("%08x %.9g\n", checksum, are_floats ? real : double(int(words[4 * 7])));
}

std::vector<unsigned> texels_of(cudaChannelFormatDesc format, size_t words) {
  std::vector<unsigned> texels(words);
  for (size_t i = 0; i < words; ++i) {
    const unsigned bits = scrambled(i + 5000);
    texels[i] = format.f != cudaChannelFormatKindFloat ? bits
                : format.x == 16                       ? bits & 0x8fff8fff | 0x30003000
                                                       : bits & 0x81ffffff | 0x40000000;
  }
  return texels;
}

void try_texture(Shape shape, cudaExtent size, cudaChannelFormatDesc format, cudaTextureDesc how) {
  const unsigned flags[] = {0, 0, 0, cudaArrayLayered, cudaArrayLayered, cudaArrayCubemap,
                            cudaArrayCubemap | cudaArrayLayered, cudaArrayTextureGather};
  cudaResourceDesc resource{};
  cudaMalloc3DArray(&resource.res.array.array, &format, size, flags[shape]);
  cudaMemcpy3DParms copy{};
  copy.extent = {size.width, size.height ? size.height : 1, size.depth ? size.depth : 1};
  const size_t row_bytes = size.width * (format.x + format.y + format.z + format.w) / 8;
  std::vector<unsigned> texels =
      texels_of(format, row_bytes * copy.extent.height * copy.extent.depth / 4 + 1);
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), row_bytes, size.width, copy.extent.height);
  copy.dstArray = resource.res.array.array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);

  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  const float scale = how.normalizedCoords ? 1 : size.width;
  const bool gives_floats = format.f == cudaChannelFormatKindFloat || how.readMode != 0;
  if (gives_floats) {
    sample<<<1, places>>>(texture, shape, scale, static_cast<float4*>(results));
  } else {
    sample<<<1, places>>>(texture, shape, scale, static_cast<int4*>(results));
  }
  std::printf("%s, %zu x %zu of kind %d with %d bits, address %d, filter %d, normalized %d: ",
              shape_names[shape], size.width, size.height, format.f, format.x, how.addressMode[0],
              how.filterMode, how.normalizedCoords);
  print_results(gives_floats);
  cudaDestroyTextureObject(texture);
  cudaFreeArray(resource.res.array.array);
}

/// Each axis has another address mode.
cudaTextureDesc modes(int address, int filters, int normalized, int scales_values = 0) {
  cudaTextureDesc how{};
  for (int axis = 0; axis < 3; ++axis) {
    how.addressMode[axis] = cudaTextureAddressMode((address + axis) % 4);
  }
  how.filterMode = cudaTextureFilterMode(filters);
  how.normalizedCoords = normalized;
  how.readMode = cudaTextureReadMode(scales_values);
  how.borderColor[0] = 0.25f;
  how.borderColor[1] = 0.625f;
  return how;
}

int main() {
  cudaMalloc(&results, places * sizeof(float4));
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float2>();
  const cudaExtent sizes[] = {{7, 0, 0}, {7, 5, 0}, {7, 5, 3},  {7, 0, 3},
                              {7, 5, 3}, {4, 4, 6}, {4, 4, 12}, {7, 5, 0}};
  for (int shape = Line; shape <= Gathered; ++shape) {
    const bool is_cube = shape == Cube || shape == LayeredCube;
    for (int mode = is_cube ? 8 : 0; mode < 16; ++mode) {
      try_texture(Shape(shape), sizes[shape], floats, modes(mode % 4, mode / 4 % 2, mode / 8));
    }
  }
  for (int bits : {8, 16, 32}) {
    for (int kind = 0; kind < (bits == 8 ? 2 : 3); ++kind) {
      const auto format = cudaCreateChannelDesc(bits, bits, bits, bits, cudaChannelFormatKind(kind));
      try_texture(Plane, {7, 5, 0}, format, modes(1, 0, 0));
      if (bits == 32) continue;
      const bool scales = kind != cudaChannelFormatKindFloat;
      try_texture(Plane, {7, 5, 0}, format, modes(2, 0, 1, scales));
      try_texture(Plane, {7, 5, 0}, format, modes(3, 1, 1, scales));
      try_texture(Volume, {7, 5, 3}, format, modes(0, 1, 1, scales));
    }
  }
  // The larger a texture, the more bits of a normalized coordinate count.
  for (size_t width : {3000, 12000, 30001, 50000, 100000}) {
    try_texture(Line, {width, 0, 0}, floats, modes(0, 1, 1));
  }
  try_texture(Plane, {7, 30001, 0}, floats, modes(0, 1, 1));

  const cudaChannelFormatDesc shorts = cudaCreateChannelDesc<short2>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {nullptr, shorts, 200 * sizeof(short2)};
  cudaMalloc(&resource.res.linear.devPtr, resource.res.linear.sizeInBytes);
  cudaMemcpy(resource.res.linear.devPtr, texels_of(shorts, 200).data(),
             resource.res.linear.sizeInBytes, cudaMemcpyHostToDevice);
  const cudaTextureDesc how = modes(1, 0, 0);
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  fetch<<<1, places>>>(texture, static_cast<int4*>(results));
  std::printf("linear memory: ");
  print_results(false);
  cudaDestroyTextureObject(texture);
  cudaFree(resource.res.linear.devPtr);
  cudaFree(results);
  std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
