// `mma.sync`, against products worked out here and against a card.
#include <bit>
#include <cmath>
#include <random>

#include "emulator/rig.hpp"
#include "support/gpu.hpp"

namespace wg {
namespace {

/// D = A B + C for each block, with the fragments read from plain matrices.
const std::string tile_product = R"(
  struct Operands { unsigned short a[16][16], b[16][8]; float c[16][8]; };
  __global__ void k(float* out, const Operands* in) {
    const Operands& m = in[blockIdx.x];
    const int group = threadIdx.x / 4, first = threadIdx.x % 4 * 2;
    unsigned a[4], b[2];
    float d[4];
    for (int i = 0; i < 4; ++i) {
      const int row = group + i % 2 * 8, k = first + i / 2 * 8;
      a[i] = m.a[row][k] | m.a[row][k + 1] << 16;
      b[i / 2] = m.b[k][group] | m.b[k + 1][group] << 16;
      d[i] = m.c[group + i / 2 * 8][first + i % 2];
    }
  #if __CUDA_ARCH__ >= 800
    if (blockIdx.x % 2 == 0) {
      asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
          : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    } else
  #endif
    for (int i = 0; i < 2; ++i) {
      asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
          : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a[2 * i]), "r"(a[2 * i + 1]), "r"(b[i]));
    }
    for (int i = 0; i < 4; ++i) out[(blockIdx.x * 16 + group + i / 2 * 8) * 8 + first + i % 2] = d[i];
  })";

struct TileOperands {
  std::array<std::uint16_t, 256> a{};
  std::array<std::uint16_t, 128> b{};
  std::array<float, 128> c{};
};

Plan plan_of_tiles(const ProgramPtr& program, const std::vector<TileOperands>& tiles) {
  return plan_for(program, {static_cast<int>(tiles.size())}, {32},
                  tiles.size() * sizeof(tiles[0].c), bytes_of_all(tiles));
}

double value_of_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const double size =
      std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >> 15 != 0 ? -size : size;
}

/// Finite ones. Later tiles have a wider range of sizes, down to subnormals, and more zeros.
std::vector<TileOperands> random_tiles(int count) {
  std::mt19937 random(7);
  std::vector<TileOperands> tiles(count);
  for (int i = 0; i < count; ++i) {
    const int spread = 1 + i / 2 % 31;
    const int least = i % 3 == 0 ? 0 : (31 - spread) / 2;
    const auto half = [&] {
      const auto exponent = least + random() % spread;
      const auto bits = static_cast<std::uint16_t>((random() & 0x83ff) | exponent << 10);
      return static_cast<int>(random() % 64) < spread ? std::uint16_t{0} : bits;
    };
    std::ranges::generate(tiles[i].a, half);
    std::ranges::generate(tiles[i].b, half);
    std::ranges::generate(tiles[i].c, [&] {
      const double first = value_of_half(half());
      return static_cast<float>(first * value_of_half(half()) * 1.1);
    });
  }
  return tiles;
}

TEST_P(EveryEngine, MultipliesTilesOfHalves) {
  const std::vector<TileOperands> tiles = random_tiles(62);
  const auto d = elements_in<float>(result(plan_of_tiles(program(tile_product), tiles)));
  for (std::size_t i = 0; i < d.size(); ++i) {
    const TileOperands& tile = tiles[i / 128];
    double sum = tile.c[i % 128];
    double sizes = std::abs(sum);
    for (int k = 0; k < 16; ++k) {
      const double a = value_of_half(tile.a[i % 128 / 8 * 16 + k]);
      const double b = value_of_half(tile.b[k * 8 + i % 8]);
      sum += a * b;
      // A subnormal is lined up as if it were the least normal.
      sizes += std::max(std::abs(a), 0x1p-14) * std::max(std::abs(b), 0x1p-14);
    }
    ASSERT_NEAR(d[i], sum, 17 * 0x1p-23 * sizes) << "element " << i;
  }
}

TEST_P(EveryEngine, CutsOffTheSumsOfTiles) {
  constexpr std::uint16_t one = 0x3c00;
  constexpr std::uint16_t infinity = 0x7c00;
  std::vector<TileOperands> tiles(1);
  auto& [a, b, c] = tiles[0];
  a[0] = one;
  b[0] = 0x4200;  // 3
  c[0] = 0x1p25F;
  a[16 + 1] = infinity;
  b[8 + 1] = one;
  const auto d = elements_in<float>(result(plan_of_tiles(program(tile_product), tiles)));
  EXPECT_EQ(d[0], 0x1p25F);  // the nearest float is 4 more
  EXPECT_TRUE(std::isnan(d[8]));
  EXPECT_EQ(d[8 + 1], INFINITY);
  EXPECT_EQ(d[16], 0);
}

TEST_P(EveryEngine, MultipliesMatricesWithWmma) {
  const auto d = run<float>(R"(#include <mma.h>
    using namespace nvcuda::wmma;
    __global__ void k(float* out) {
      __shared__ __align__(32) half a[8][24], b[16][32];
      for (int k = 0; k < 16; ++k) {
        a[threadIdx.x % 8][k] = float(threadIdx.x % 8 + k);
        b[k][threadIdx.x] = float(threadIdx.x * k % 7);
      }
      __syncwarp();
      fragment<matrix_a, 8, 32, 16, half, row_major> left;
      fragment<matrix_b, 8, 32, 16, half, row_major> right;
      fragment<accumulator, 8, 32, 16, float> sums;
      fill_fragment(sums, 0.5f);
      load_matrix_sync(left, a[0], 24);
      load_matrix_sync(right, b[0], 32);
      mma_sync(sums, left, right, sums);
      store_matrix_sync(out, sums, 32, mem_row_major);
    })",
                            {32}, 256);
  EXPECT_EQ(d, table_of(256, [](int i) {
              float sum = 0.5F;
              for (int k = 0; k < 16; ++k) {
                const int product = (i / 32 + k) * (i % 32 * k % 7);
                sum += static_cast<float>(product);
              }
              return sum;
            }));
}

TEST_P(BothBuilds, TellsOfWmmaInAPartOfAWarp) {
  const Emulation run(plan(R"(#include <mma.h>
    using namespace nvcuda::wmma;
    __global__ void k(int* out) {
      fragment<accumulator, 16, 16, 16, int> sums;
      fill_fragment(sums, 1);
      store_matrix_sync(out, sums, 16, mem_row_major);
    })",
                           {16}, 256),
                      Observer::Syncs);
  ASSERT_FALSE(run.syncs.empty());
  EXPECT_EQ(run.syncs[0].named & run.syncs[0].alive & ~run.syncs[0].lanes, 0xffff0000);
}

std::uint32_t checksum_of_floats(const std::vector<float>& values) {
  std::uint32_t sum = 0;
  for (const float value : values)
    sum = (std::rotl(sum, 5) ^ std::bit_cast<std::uint32_t>(value + 0.0F)) * 0x9e3779b1;
  return sum;
}

constexpr int compared_tiles = 744;
constexpr std::uint32_t checksum_on_h100 = 779389479;

TEST(TensorCores, RoundAsAnH100Did) {
  const Emulation emulation(plan_of_tiles(compiled(tile_product), random_tiles(compared_tiles)));
  EXPECT_EQ(checksum_of_floats(emulation.out<float>()), checksum_on_h100);
}

TEST(TensorCores, RoundAsThisCardDoes) {
  GPU_OR_SKIP(gpu);
  if (gpu.device->card().arch() != reference_arch) GTEST_SKIP() << "other cards keep other bits";
  const Emulation emulation(plan_of_tiles(compiled(tile_product), random_tiles(compared_tiles)));
  const auto measured = elements_in<float>(result_on_gpu(*gpu.device, emulation.plan));
  EXPECT_EQ(checksum_of_floats(measured), checksum_on_h100);
  const std::vector<float> emulated = emulation.out<float>();
  const auto [ours, theirs] = std::ranges::mismatch(emulated, measured);
  if (ours != emulated.end()) {
    ADD_FAILURE() << "element " << ours - emulated.begin() << " is " << std::hexfloat << *ours
                  << ", and " << *theirs << " on the card";
  }
}

}  // namespace
}  // namespace wg
