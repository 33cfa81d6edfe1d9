// CUDA's built-in functions, which clang supplies in its own way. Each line is one function: a hash
// of what it gave in the 32 lanes of a warp.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
#include <cstdio>
#include <cstring>
namespace cg = cooperative_groups;

#define FUNCTIONS(X) \
  X(__reduce_add_sync(all, i)) X(__reduce_min_sync(all, i)) X(__reduce_max_sync(all, u)) X(__reduce_or_sync(all, u & 0x1010)) \
  X(__reduce_and_sync(all, u | 0xfff0)) X(__reduce_xor_sync(all, u)) X(__match_any_sync(all, u % 5)) X(__ballot_sync(all, i > 0)) \
  X(__shfl_sync(all, f, 3, 8)) X(__shfl_up_sync(all, d, 2, 16)) X(__shfl_down_sync(all, l, 5)) X(__shfl_xor_sync(all, u, 9)) \
  X(__any_sync(all, i > 0)) X(__all_sync(all, i > 0)) X(__syncthreads_count(i > 0)) X(__syncthreads_or(i > 0)) X(__activemask()) \
  X(cg::reduce(tile, i / 64, cg::plus<int>())) X(cg::reduce(tile, f, cg::greater<float>())) X(tile.shfl_down(i, 1)) X(tile.ballot(i > 0)) \
  X(__popc(u)) X(__popcll(l)) X(__clz(u >> lane)) X(__clzll(l >> lane)) X(__ffs(u << lane)) X(__brev(u)) X(__brevll(l)) X(__fns(u, 0, 2)) \
  X(__byte_perm(u, i, 0x5172)) X(__funnelshift_l(u, ~u, lane + 20)) X(__funnelshift_lc(u, ~u, lane + 20)) X(__funnelshift_r(u, ~u, lane + 20)) \
  X(__funnelshift_rc(u, ~u, lane + 20)) X(__mul24(i, 77)) X(__umulhi(u, u)) X(__mul64hi(l, l)) X(__sad(i, 9, 4)) X(__hadd(i, i / 3)) \
  X(__dp4a(i, i / 3, 5)) X(__dp2a_lo(u, u / 3, 5u)) X(__vadd4(u, u / 3)) X(__vabsdiffu4(u, u / 3)) X(__vmaxs2(u, u / 3)) X(__vcmpgtu4(u, u / 3)) \
  X(__float2int_rd(f)) X(__float2int_rn(f)) X(__float2uint_rz(f)) X((int)(f * 1e3f)) X(__int2float_ru(i)) X(__double2float_rz(d)) X(__double2hiint(d)) \
  X(__saturatef(f)) X(__fadd_rd(f, 0.1f)) X(__fmul_ru(f, 0.1f)) X(__fdiv_rn(f, 3)) X(__fsqrt_rn(f * f + 1)) X(__frcp_rn(f)) X(fmaf(f, f, 0.3f)) \
  X(f / 7) X(d / 7) X(sqrtf(fabsf(f))) X(sqrt(fabs(d))) X(roundf(f)) X(rintf(f)) X(floor(d)) X(fmodf(f, 0.7f)) X(lroundf(f)) X(ldexpf(f, lane)) \
  X(min(i, 5)) X(max(u, 5u)) X(min(f, 0.5f)) X(abs(i)) X(i / 7) X(i % 7) X(l % 1000) X(signbit(f) != 0) X(isnan(nanf("")) != 0) X(copysignf(2, f)) \
  X(sinf(f)) X(cos(d)) X(log(fabs(d))) X(exp(d / 9)) X(logf(fabsf(f))) \
  X(__half2float(__hmul(__float2half(f), __float2half(0.3f)))) X(__low2float(__hfma2(__float2half2_rn(f), __float2half2_rn(f), __float2half2_rn(1))))

template <class T>
__device__ unsigned long long bits_of(T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

__global__ void apply(unsigned long long* out, unsigned seed) {
  const unsigned all = 0xffffffff, lane = threadIdx.x, u = (lane + seed) * 2654435761u;
  const int i = (int)(u ^ u >> 13) / 64;
  const long long l = i * 987654321LL;
  const float f = i / 4194304.0f;
  const double d = i / 1048576.0;
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
#define STORE(call) out[lane] = bits_of(call), out += 32;
  FUNCTIONS(STORE)
}

int main() {
#define NAME(call) #call,
  const char* names[] = {FUNCTIONS(NAME)};
  const int count = sizeof names / sizeof *names;
  unsigned long long results[count][32], *d_results;
  cudaMalloc(&d_results, sizeof results);
  apply<<<1, 32>>>(d_results, 7);
  cudaMemcpy(results, d_results, sizeof results, cudaMemcpyDeviceToHost);
  for (int n = 0; n < count; ++n) {
    unsigned long long hash = 0;
    for (unsigned long long value : results[n]) hash = hash * 1099511628211ULL + value;
    std::printf("%s: %llx\n", names[n], hash);
  }
}
