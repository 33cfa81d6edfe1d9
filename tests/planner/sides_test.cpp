// Guesses that come from what a kernel does, whatever its names.
#include <gmock/gmock.h>

#include "support/plans.hpp"

namespace wg {

namespace {

const std::string x_and_y =
    "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n";
const std::string one_index = "int i = blockIdx.x * blockDim.x + threadIdx.x;\n";

KernelPlan plan_with(const std::string& numbers, const std::string& body,
                     const std::string& above = "", const Overrides& overrides = {}) {
  return plan_of(file_of_text(above + "\n__global__ void k(const float* in, float* out, " +
                                  numbers + ") {\n" + body + "\n}",
                              overrides));
}

/// The guessed numbers in order, on a picture of 76x62.
std::vector<double> numbers_for(const std::string& numbers, const std::string& body) {
  std::vector<double> values;
  for (const Binding& binding : plan_with(numbers, body).bindings) {
    if (binding.number) values.push_back(binding.number->value);
  }
  return values;
}

TEST(Sides, AreFoundByTheirUse) {
  using testing::ElementsAre;
  EXPECT_THAT(
      numbers_for("int ht, int wid", x_and_y + "if (x < wid && y < ht) out[y * wid + x] = 1;"),
      ElementsAre(62, 76));
  EXPECT_THAT(
      numbers_for("int p, int q", one_index + "if (i < p * q) out[i] = i % q + 9 * (i / q);"),
      ElementsAre(62, 76));
  EXPECT_THAT(numbers_for("size_t p, size_t q", one_index + "if (i / p < q) out[i] = i % p;"),
              ElementsAre(76, 62));
  EXPECT_THAT(numbers_for("int many", one_index + "if (i < many) out[i] = in[i];"),
              ElementsAre(76 * 62));
  EXPECT_THAT(numbers_for("int rim, int p, int q",
                          x_and_y + "if (x < p && y < q) out[y * p + x] = x < rim || y < rim;"),
              ElementsAre(3, 76, 62));
  EXPECT_THAT(numbers_for("int p, int q, int pitch",
                          x_and_y + "if (x < p && y < q) out[x * q + y] = in[y * pitch + x];"),
              ElementsAre(76, 62, 76));
}

TEST(Sides, OneNumberMakesASquareOnlyWhereItServesForBoth) {
  const auto columns = [](const std::string& body) {
    return plan_with("int width", x_and_y + body).result_buffer().columns;
  };
  EXPECT_EQ(columns("out[y * width + x] = in[y * width + x];"), 76);
  EXPECT_EQ(columns("if (x < width && y < width) out[y * width + x] = 1;"), 62);
  EXPECT_EQ(columns("out[x * width + y] = in[y * width + x];"), 62);
  EXPECT_EQ(columns("float s = 0; for (int j = 0; j < width; ++j) s += in[y * width + j] * in[j * "
                    "width + x];\n"
                    "out[y * width + x] = s;"),
            62);
}

Launch launch_with_tile(const std::string& tile, const std::string& store, const std::string& step,
                        const Overrides& overrides = {}) {
  return plan_with("int width, int height",
                   "__shared__ float tile" + tile +
                       ";\n"
                       "const int tx = threadIdx.x;\n"
                       "int x = blockIdx.x * " +
                       step + " + tx, y = " + step + " * blockIdx.y + threadIdx.y;\n" + store +
                       " = in[y * width + x];\n__syncthreads();\nout[y * width + x] = tile[x % "
                       "2][y % 2];",
                   "#define TILE 32\n#define INNER (TILE - 2)\nconstexpr int side = 8;", overrides)
      .launches.at(0);
}

TEST(Tiles, GiveTheBlock) {
  const std::string own = "tile[threadIdx.y][tx]";
  EXPECT_EQ(launch_with_tile("[TILE][TILE]", own, "TILE").block, (Dim3{32, 32}));
  EXPECT_EQ(launch_with_tile("[TILE][TILE + 1]", own, "TILE", {{"define TILE", "4"}}).block,
            (Dim3{4, 4}));
  EXPECT_EQ(launch_with_tile("[side][9]", own, "side").block, (Dim3{8, 8}));
  EXPECT_EQ(launch_with_tile("[side + 2][side + 2]", "tile[threadIdx.y + 1][tx + 1]", "side").block,
            (Dim3{8, 8}));
  const Launch halo = launch_with_tile("[TILE][TILE]", own, "INNER", {{"define TILE", "8"}});
  EXPECT_EQ(halo.block, (Dim3{8, 8}));
  EXPECT_EQ(halo.grid, (Dim3{13, 11}));
  // A small table that some threads fill says nothing of the block.
  EXPECT_EQ(launch_with_tile("[3][3]", "if (tx < 3 && threadIdx.y < 3) " + own, "16").block,
            (Dim3{16, 16}));
}

}  // namespace

}  // namespace wg
