// Mistakes with cuBLAS, textures and wmma. A comment names the fault of each faulty line.
#include <cublas_v2.h>
#include <mma.h>

__global__ void fill(float* data) { data[threadIdx.x] = 1; }

__global__ void sample(cudaTextureObject_t texture, float* out) {
  out[0] = tex2D<float>(texture, 1, 1);  // uninitialised
  out[1] = tex1Dfetch<float>(texture, 0);  // out-of-bounds
}

__global__ void paint(cudaSurfaceObject_t surface) {
  surf2Dwrite(float(threadIdx.x), surface, 0, 0);  // race
}

__global__ void clear(float* out) {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  store_matrix_sync(out, sums, 16, nvcuda::wmma::mem_row_major);  // warp-mask
}

void misuse_objects(float* out) {
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  cudaMallocArray(&resource.res.array.array, &floats, 4, 4, cudaArraySurfaceLoadStore);
  const cudaTextureDesc how{};
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  cudaCreateSurfaceObject(&surface, &resource);
  sample<<<1, 1>>>(texture, out);
  paint<<<1, 5>>>(surface);
  cudaFreeArray(resource.res.array.array);
  cudaFreeArray(resource.res.array.array);  // freed
}

int main() {
  float *a, *b, *c, host[16] = {};
  const float one = 1, zero = 0;
  cudaMalloc(&a, 16 * sizeof(float));
  cudaMalloc(&b, 256 * sizeof(float));
  cudaMalloc(&c, 16 * sizeof(float));
  misuse_objects(b);
  clear<<<1, 16>>>(b);
  fill<<<1, 16>>>(a);

  cublasHandle_t handle;
  cublasCreate(&handle);
  const cublasOperation_t as_is = CUBLAS_OP_N;
  cublasSgemm(handle, as_is, as_is, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4);   // uninitialised
  cublasSgemm(handle, as_is, as_is, 4, 4, 4, &one, a, 5, a, 4, &zero, c, 4);  // out-of-bounds
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cublasSetStream(handle, other);
  cublasSscal(handle, 16, &one, c, 1);  // race
  cublasSetStream(handle, nullptr);
  cublasSaxpy(handle, 16, &one, host, 1, b, 1);  // host-pointer
  return cudaDeviceSynchronize() == cudaErrorIllegalAddress ? 0 : 1;
}
