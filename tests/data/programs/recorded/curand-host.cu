// cuRAND's host calls with the default generator. With nvcc, link -lcurand.
#include <curand.h>

#include <cstdio>
#include <vector>

#define SHOW(call) std::printf("%s: %d\n", #call, int(call))

void* device;

/// Prints the first, a middle and the last of the values, and their mean.
template <class T>
void print(const char* format, size_t count) {
  std::vector<T> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (T value : host) sum += value;
  for (size_t i : {size_t{0}, size_t{1}, count / 2, count - 1}) std::printf(format, double(host[i]));
  std::printf(format, sum / count);
  std::printf("\n");
}

void draw_everything(curandGenerator_t generator, size_t count) {
  curandGenerate(generator, static_cast<unsigned*>(device), count + 1);
  print<unsigned>("%.0f ", count + 1);
  curandGenerateUniform(generator, static_cast<float*>(device), count);
  print<float>("%.9f ", count);
  curandGenerateUniformDouble(generator, static_cast<double*>(device), count + 1);
  print<double>("%.13f ", count + 1);
  curandGenerateNormal(generator, static_cast<float*>(device), count, 1, 2);
  print<float>("%.3f ", count);
  curandGenerateNormalDouble(generator, static_cast<double*>(device), count, -1, 3);
  print<double>("%.10f ", count);
  curandGenerateLogNormal(generator, static_cast<float*>(device), count, 0, 0.5f);
  print<float>("%.3f ", count);
  curandGenerateLogNormalDouble(generator, static_cast<double*>(device), count, 0, 0.5);
  print<double>("%.10f ", count);
}

int main() {
  cudaMalloc(&device, 1 << 20);
  curandGenerator_t generator;
  SHOW(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  draw_everything(generator, 10);
  SHOW(curandSetPseudoRandomGeneratorSeed(generator, 1234));
  draw_everything(generator, 20000);
  draw_everything(generator, 4098);
  SHOW(curandSetGeneratorOffset(generator, 5000000001));
  draw_everything(generator, 9000);
  SHOW(curandSetPseudoRandomGeneratorSeed(generator, 0xfedcba9876543210));
  SHOW(curandGenerateSeeds(generator));
  draw_everything(generator, 6);
  SHOW(curandSetGeneratorOffset(generator, 3));
  SHOW(curandGenerateNormal(generator, static_cast<float*>(device), 10000, 0, 1));
  print<float>("%.3f ", 10000);

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  SHOW(curandSetStream(generator, stream));
  SHOW(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
  draw_everything(generator, 100);

  SHOW(curandGenerateNormal(generator, static_cast<float*>(device), 3, 0, 1));
  SHOW(curandGenerateNormalDouble(generator, static_cast<double*>(device), 3, 0, 1));
  SHOW(curandGenerateUniform(generator, static_cast<float*>(device), 0));
  SHOW(curandGenerateUniform(nullptr, static_cast<float*>(device), 4));
  SHOW(curandGenerateLongLong(generator, static_cast<unsigned long long*>(device), 4));
  SHOW(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
  SHOW(curandSetQuasiRandomGeneratorDimensions(generator, 2));
  SHOW(curandDestroyGenerator(generator));
  SHOW(curandCreateGenerator(&generator, curandRngType_t(7)));

  float host[4];
  SHOW(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_XORWOW));
  SHOW(curandGenerateUniform(generator, host, 4));
  for (float value : host) std::printf("%.9f\n", value);
  SHOW(curandDestroyGenerator(generator));
  cudaStreamDestroy(stream);
  cudaFree(device);
}
