// The maths library, cuRAND and cooperative groups in kernels.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <curand_kernel.h>

#include <cstdio>

namespace cg = cooperative_groups;

constexpr int per_thread = 24;

template <class T>
__global__ void maths(double* out) {
  const T x = T(0.375) + 3 * threadIdx.x;
  int exponent;
  const T values[per_thread] = {
      sin(x),   cos(1000000 * x), tan(x),     atan2(x, T(2)), exp(-x),        expm1(x / 9),
      log(x),   log2(x),          log1p(x),   pow(x, T(2.5)), sqrt(x),        rsqrt(x),
      cbrt(x),  tanh(x / 4),      erf(x / 4), lgamma(x),      hypot(x, T(3)), fmod(9 * x, T(0.7)),
      round(x), floor(-x),        rint(x),    ldexp(x, 5),    sinpi(x),       frexp(x, &exponent)};
  for (int i = 0; i < per_thread; ++i) out[threadIdx.x * per_thread + i] = values[i];
}

template <class State>
__global__ void draw(double* out) {
  State state;
  curand_init(99, 1000 * threadIdx.x, 7, &state);
  double* mine = out + 6 * threadIdx.x;
  mine[0] = curand(&state) % 10000;
  mine[1] = curand_uniform(&state);
  mine[2] = curand_uniform_double(&state);
  mine[3] = curand_normal(&state);
  mine[4] = curand_log_normal_double(&state, 0, 1);
  mine[5] = curand_poisson(&state, 20);
}

__global__ void groups(double* out) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<4>(block);
  const int rank = block.thread_rank();
  double* mine = out + 3 * rank;
  mine[0] = cg::reduce(tile, rank, cg::plus<int>()) + 100 * cg::inclusive_scan(tile, rank);
  mine[1] = cg::labeled_partition(tile, rank % 3).size();
  mine[2] = cg::invoke_one_broadcast(tile, [&] { return 10 + rank / 4; });
}

void print(const double* device, int count, int per_line, int digits) {
  double host[2 * per_thread];
  cudaMemcpy(host, device, count * sizeof(double), cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; ++i) std::printf("%.*g%c", digits, host[i], (i + 1) % per_line ? ' ' : '\n');
}

int main() {
  double* out;
  cudaMalloc(&out, 2 * per_thread * sizeof(double));
  maths<float><<<1, 2>>>(out);
  print(out, 2 * per_thread, 8, 5);
  maths<double><<<1, 2>>>(out);
  print(out, 2 * per_thread, 4, 13);
  draw<curandState><<<1, 2>>>(out);
  print(out, 12, 6, 4);
  draw<curandStatePhilox4_32_10_t><<<1, 2>>>(out);
  print(out, 12, 6, 4);
  draw<curandStateMRG32k3a><<<1, 2>>>(out);
  print(out, 12, 6, 4);
  groups<<<1, 8>>>(out);
  print(out, 24, 12, 6);
  cudaFree(out);
}
