// wmma in every type, shape and layout, and the PTX instructions under it. Each line has a checksum
// of all the bits of the results, and of what each lane holds in its fragments.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdio>
#include <vector>

using namespace nvcuda::wmma;

constexpr int stride = 48;  // in elements
constexpr int matrix_words = 2 * 32 * stride;
constexpr int held_words = 32 * 32;

unsigned scrambled(unsigned seed) {
  for (int round = 0; round < 3; ++round) seed = (seed + 1 ^ seed >> 15) * 0x9e3779b1;
  return seed;
}

template <class Fragment>
__device__ void keep(const Fragment& fragment, unsigned* held) {
  memcpy(held + 32 * threadIdx.x, fragment.x, sizeof fragment.x);
}

template <int M, int N, int K, class Factor, class Stored, class C, class D, class LayoutA,
          class LayoutB>
__global__ void product(const unsigned* factors, const unsigned* sums, unsigned* out,
                        layout_t layout) {
  __shared__ __align__(32) unsigned shared[matrix_words];
  for (int i = threadIdx.x; i < matrix_words; i += 32) shared[i] = factors[i] ^ 0x00010001;
  __syncwarp();
  fragment<matrix_a, M, N, K, Factor, LayoutA> a;
  fragment<matrix_b, M, N, K, Factor, LayoutB> b;
  fragment<accumulator, M, N, K, C> c;
  fragment<accumulator, M, N, K, D> d;
  load_matrix_sync(a, reinterpret_cast<const Stored*>(factors), stride);
  load_matrix_sync(b, reinterpret_cast<const Stored*>(shared), stride);
  load_matrix_sync(c, reinterpret_cast<const C*>(sums), stride, layout);
  mma_sync(d, a, b, c);
  store_matrix_sync(reinterpret_cast<D*>(out), d, stride, layout);
  keep(a, out + matrix_words);
  keep(b, out + matrix_words + 8);
  keep(d, out + matrix_words + 16);
}

#define MMA(form, d, a, b) \
  asm("mma.sync.aligned." form " " d ", " a ", " b ", " d ";" \
      : "+r"(s[0]), "+r"(s[1]), "+r"(s[2]), "+r"(s[3]) \
      : "r"(f[0]), "r"(f[1]), "r"(f[2]), "r"(f[3]), "r"(f[4]), "r"(f[5]))
#define FOUR "{%0, %1, %2, %3}"

enum Form { HalfSums, Brain, DeepTf32, MixedBytes, Moves };

__global__ void instructions(const unsigned* factors, const unsigned* sums, unsigned* out,
                             Form form) {
  __shared__ __align__(16) unsigned tiles[2][32][4];
  unsigned f[6], s[4];
  for (int i = 0; i < 6; ++i) f[i] = factors[32 * i + threadIdx.x];
  for (int i = 0; i < 4; ++i) tiles[0][threadIdx.x][i] = s[i] = sums[32 * i + threadIdx.x];
  __syncwarp();
  if (form == HalfSums) MMA("m16n8k8.row.col.f16.f16.f16.f16", "{%0, %1}", "{%4, %5}", "{%8}");
  if (form == Brain) MMA("m16n8k16.row.col.f32.bf16.bf16.f32", FOUR, "{%4, %5, %6, %7}", "{%8, %9}");
  if (form == DeepTf32) MMA("m16n8k8.row.col.f32.tf32.tf32.f32", FOUR, "{%4, %5, %6, %7}", "{%8, %9}");
  if (form == MixedBytes) {
    MMA("m16n8k32.row.col.satfinite.s32.u8.s8.s32", FOUR, "{%4, %5, %6, %7}", "{%8, %9}");
  }
  if (form == Moves) {
    const unsigned from = __cvta_generic_to_shared(tiles[0][threadIdx.x * 7 % 32]);
    const unsigned to = __cvta_generic_to_shared(tiles[1][threadIdx.x]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 " FOUR ", [%4];"
                 : "=r"(f[0]), "=r"(f[1]), "=r"(f[2]), "=r"(f[3]) : "r"(from) : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(f[4]), "=r"(f[5]) : "r"(from) : "memory");
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(f[1]));
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], " FOUR ";"
                 : : "r"(f[0]), "r"(f[1]), "r"(f[2] ^ f[4]), "r"(f[3] ^ f[5]), "r"(to) : "memory");
    __syncwarp();
    for (int i = 0; i < 4; ++i) s[i] = tiles[1][threadIdx.x][i];
  }
  for (int i = 0; i < 4; ++i) out[32 * i + threadIdx.x] = s[i];
}

/// Random words with these bits cleared and these set, which makes them finite numbers.
struct Numbers {
  unsigned kept, set;
};
constexpr Numbers halves{0x9fff9fff, 0x20002000}, brains{0x83ff83ff, 0x40004000};
constexpr Numbers floats{0x83ffffff, 0x40000000}, doubles{0x803fffff, 0x40000000}, whole{~0u, 0};

unsigned* on_device(Numbers numbers, int count, unsigned seed) {
  std::vector<unsigned> host(count);
  for (int i = 0; i < count; ++i) host[i] = scrambled(seed + i) & numbers.kept | numbers.set;
  unsigned* device;
  cudaMalloc(&device, count * sizeof(unsigned));
  cudaMemcpy(device, host.data(), count * sizeof(unsigned), cudaMemcpyHostToDevice);
  return device;
}

template <class Kernel, class Choice>
void run(Kernel kernel, Numbers factor_numbers, Numbers sum_numbers, Choice choice) {
  std::vector<unsigned> results(matrix_words + held_words);
  unsigned* factors = on_device(factor_numbers, matrix_words, 0);
  unsigned* sums = on_device(sum_numbers, matrix_words, 100000);
  unsigned* out = on_device({0, 0}, results.size(), 0);
  kernel<<<1, 32>>>(factors, sums, out, choice);
  cudaMemcpy(results.data(), out, results.size() * sizeof(unsigned), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (unsigned word : results) checksum = scrambled(checksum ^ word);
  std::printf(" %08x", checksum);
  for (unsigned* each : {factors, sums, out}) cudaFree(each);
}

template <int M, int N, int K, class Factor, class C, class D = C, class Stored = Factor>
void both_layouts(const char* name, Numbers factors, Numbers sums) {
  std::printf("%s %dx%dx%d:", name, M, N, K);
  run(product<M, N, K, Factor, Stored, C, D, row_major, col_major>, factors, sums, mem_row_major);
  run(product<M, N, K, Factor, Stored, C, D, col_major, row_major>, factors, sums, mem_col_major);
  std::printf("\n");
}

template <class Factor, class Sum>
void all_shapes(const char* name, Numbers factors, Numbers sums) {
  both_layouts<16, 16, 16, Factor, Sum>(name, factors, sums);
  both_layouts<32, 8, 16, Factor, Sum>(name, factors, sums);
  both_layouts<8, 32, 16, Factor, Sum>(name, factors, sums);
}

int main() {
  all_shapes<half, float>("half, float", halves, floats);
  all_shapes<half, half>("half, half", halves, halves);
  all_shapes<__nv_bfloat16, float>("bfloat16", brains, floats);
  all_shapes<signed char, int>("signed bytes", whole, whole);
  both_layouts<16, 16, 16, unsigned char, int>("unsigned bytes", whole, whole);
  both_layouts<16, 16, 16, half, half, float>("half, half to float", halves, halves);
  both_layouts<16, 16, 16, half, float, half>("half, float to half", halves, floats);
  both_layouts<16, 16, 8, precision::tf32, float, float, float>("tf32", floats, floats);
  both_layouts<8, 8, 4, double, double>("double", doubles, doubles);

  std::printf("instructions:");
  run(instructions, halves, halves, HalfSums);
  run(instructions, brains, floats, Brain);
  run(instructions, floats, floats, DeepTf32);
  run(instructions, whole, {0x8003ffff, 0x7ffc0000}, MixedBytes);
  run(instructions, whole, whole, Moves);
  std::printf("\n%s\n", cudaGetErrorName(cudaGetLastError()));
}
