// Texture and surface objects: which ones CUDA refuses to make, and what it remembers of the others.
#include <cstdio>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

cudaResourceDesc linear(void* data, cudaChannelFormatDesc format, size_t bytes) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {data, format, bytes};
  return resource;
}

cudaResourceDesc pitched(void* data, cudaChannelFormatDesc format, size_t width, size_t height,
                         size_t pitch) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {data, format, width, height, pitch};
  return resource;
}

cudaResourceDesc in_array(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

cudaError_t texture_of(cudaResourceDesc resource, cudaTextureFilterMode filter = cudaFilterModePoint,
                       cudaTextureReadMode read = cudaReadModeElementType) {
  cudaTextureDesc how{};
  how.filterMode = filter;
  how.readMode = read;
  cudaTextureObject_t object = 0;
  const cudaError_t error = cudaCreateTextureObject(&object, &resource, &how, nullptr);
  if (error == cudaSuccess) cudaDestroyTextureObject(object);
  return error;
}

cudaError_t surface_of(cudaResourceDesc resource) {
  cudaSurfaceObject_t object = 0;
  const cudaError_t error = cudaCreateSurfaceObject(&object, &resource);
  if (error == cudaSuccess) cudaDestroySurfaceObject(object);
  return error;
}

int main() {
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<unsigned char>();
  const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();
  const auto point = cudaFilterModePoint, blend = cudaFilterModeLinear;
  const auto scaled = cudaReadModeNormalizedFloat;
  char* data;
  cudaMalloc(&data, 4096);
  alignas(512) static char host[512];

  SHOW(texture_of(linear(data, floats, 4096)));
  SHOW(texture_of(linear(data, floats, 4096), blend));
  SHOW(texture_of(linear(data, floats, 4096), point, scaled));
  SHOW(texture_of(linear(data, ints, 4096), blend));
  SHOW(texture_of(linear(data, floats, 0)));
  SHOW(texture_of(linear(data, floats, 6)));
  SHOW(texture_of(linear(data, floats, 8192)));
  SHOW(texture_of(linear(data + 4, floats, 64)));
  SHOW(texture_of(linear(data + 256, floats, 64)));
  SHOW(texture_of(linear(data + 512, floats, 64)));
  SHOW(texture_of(linear(nullptr, floats, 64)));
  SHOW(texture_of(linear(host, floats, 64)));
  SHOW(texture_of(linear(data, cudaChannelFormatDesc{}, 64)));
  SHOW(texture_of(linear(data, cudaCreateChannelDesc<float3>(), 96)));

  SHOW(texture_of(pitched(data, floats, 8, 8, 32), blend));
  SHOW(texture_of(pitched(data, floats, 5, 8, 20)));
  SHOW(texture_of(pitched(data, floats, 16, 8, 32)));
  SHOW(texture_of(pitched(data, floats, 0, 8, 32)));
  SHOW(texture_of(pitched(data, floats, 8, 0, 32)));
  SHOW(texture_of(pitched(data, floats, 8, 256, 32)));
  SHOW(texture_of(pitched(data + 32, floats, 8, 8, 32)));
  SHOW(texture_of(pitched(data, floats, 8, 8, 32), point, scaled));
  SHOW(texture_of(pitched(data, bytes, 8, 8, 32), blend));
  SHOW(texture_of(pitched(data, bytes, 8, 8, 32), blend, scaled));
  SHOW(texture_of(pitched(data, ints, 8, 8, 32), point, scaled));
  SHOW(texture_of(pitched(data, ints, 8, 8, 32), blend, scaled));
  SHOW(texture_of(pitched(data, cudaCreateChannelDescHalf(), 8, 8, 32), blend));
  SHOW(texture_of(pitched(data, cudaCreateChannelDescHalf(), 8, 8, 32), point, scaled));

  cudaArray_t plain, writable;
  cudaMallocArray(&plain, &floats, 8, 8);
  cudaMallocArray(&writable, &floats, 8, 8, cudaArraySurfaceLoadStore);
  SHOW(texture_of(in_array(plain), blend));
  SHOW(texture_of(in_array(nullptr)));
  SHOW(surface_of(in_array(writable)));
  SHOW(surface_of(in_array(plain)));
  SHOW(surface_of(in_array(nullptr)));
  SHOW(surface_of(linear(data, floats, 4096)));
  SHOW(surface_of(pitched(data, floats, 8, 8, 32)));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroySurfaceObject(0));

  cudaResourceDesc resource = pitched(data, floats, 7, 3, 64), remembered{};
  cudaTextureDesc how{}, how_remembered{};
  how.addressMode[0] = cudaAddressModeMirror;
  how.addressMode[1] = cudaAddressModeBorder;
  how.filterMode = blend;
  how.normalizedCoords = 1;
  cudaTextureObject_t object;
  SHOW(cudaCreateTextureObject(nullptr, &resource, &how, nullptr));
  SHOW(cudaCreateTextureObject(&object, nullptr, &how, nullptr));
  SHOW(cudaCreateTextureObject(&object, &resource, nullptr, nullptr));
  SHOW(cudaCreateTextureObject(&object, &resource, &how, nullptr));
  SHOW(cudaGetTextureObjectResourceDesc(&remembered, object));
  SHOW(cudaGetTextureObjectTextureDesc(&how_remembered, object));
  std::printf("type %d, %zu x %zu, pitch %zu, same data %d\n", remembered.resType,
              remembered.res.pitch2D.width, remembered.res.pitch2D.height,
              remembered.res.pitch2D.pitchInBytes, remembered.res.pitch2D.devPtr == data);
  std::printf("modes %d %d, filter %d, normalized %d\n", how_remembered.addressMode[0],
              how_remembered.addressMode[1], how_remembered.filterMode,
              how_remembered.normalizedCoords);
  SHOW(cudaDestroyTextureObject(object));

  resource = in_array(writable);
  cudaSurfaceObject_t surface;
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  SHOW(cudaGetSurfaceObjectResourceDesc(&remembered, surface));
  std::printf("type %d, same array %d\n", remembered.resType, remembered.res.array.array == writable);
  SHOW(cudaDestroySurfaceObject(surface));
  cudaFreeArray(plain);
  cudaFreeArray(writable);
  cudaFree(data);
}
