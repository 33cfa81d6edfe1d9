#include <gmock/gmock.h>

#include <fstream>
#include <numeric>

#include "core/npy.hpp"
#include "support/plans.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kernels = R"(
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define TILE 8
__constant__ float mask[3];
__global__ void blur(float* result, float* source, int numCols, int numRows, int maskWidth, float gain) {
  if (X < numCols && Y < numRows) result[Y * numCols + X] = gain * mask[maskWidth % 3] * source[Y * numCols + X];
}
__global__ void gray(unsigned char* out, unsigned char* in, int w, int h) {
  if (X < w && Y < h) out[Y * w + X] = in[3 * (Y * w + X) + 2];
}
__global__ void flip(unsigned char* image, int n) {
  if (X < n) image[4 * X] = 255 - image[4 * X + 3];
}
__global__ void product(const float* a, const float* b, float* c, int M, int N, int K) {
  for (int k = 0; k < K && X < N && Y < M; ++k) c[Y * N + X] += a[Y * K + k] * b[k * N + X];
}
__global__ void count(const int* levels, int* histogram, int size) {
  if (X < size) atomicAdd(&histogram[levels[X]], 1);
}
__global__ void hello() { printf("hello"); }
)";

KernelPlan plan_for(const std::string& kernel, Overrides overrides = {}) {
  overrides["kernel"] = kernel;
  return plan_of(file_of_text(kernels, overrides));
}

std::vector<std::string> lines_for(const std::string& kernel) {
  std::vector<std::string> lines;
  for (const Binding& binding : plan_for(kernel).bindings) {
    if (binding.is_guessed) lines.push_back(binding.name + ": " + binding.value);
  }
  return lines;
}

std::vector<double> contents_of(const Plan& plan, const std::string& name) {
  const Buffer& buffer = *std::ranges::find(plan.buffers, name, &Buffer::name);
  std::vector<double> values;
  for (std::size_t at = 0; at < buffer.contents->size(); at += bytes_of(buffer.element.scalar)) {
    values.push_back(read_scalar(buffer.element.scalar, &buffer.contents->bytes()[at]));
  }
  return values;
}

TEST(Guess, TakesPointersByUseAndNumbersByName) {
  EXPECT_THAT(lines_for("blur"),
              ElementsAre("result: result", "source: picture", "numCols: width", "numRows: height",
                          "maskWidth: 3 in 0..31", "gain: 1.0 in 0..4", "mask: ones"));
  const KernelPlan plan = plan_for("blur");
  EXPECT_EQ(plan.launches.at(0).grid, (Dim3{5, 4}));
  EXPECT_EQ(plan.launches[0].block, (Dim3{16, 16}));
  EXPECT_EQ(plan.bindings.back().key, "define TILE");
  EXPECT_NEAR(contents_of(plan, "source").at(76 * 31 + 38),
              (0.299 * 127 + 0.587 * 127 + 0.114 * 57) / 255, 1e-7);
}

TEST(Guess, FindsAPixelsBytesByADryRun) {
  EXPECT_THAT(lines_for("gray"),
              ElementsAre("out: result gray", "in: picture rgb", "w: width", "h: height"));
  EXPECT_THAT(lines_for("flip"), ElementsAre("image: result picture rgba", "n: width * height"));
  EXPECT_EQ(plan_for("flip").launches.at(0).grid, Dim3{19});
}

TEST(Guess, GivesAMatrixProductSquares) {
  const KernelPlan plan = plan_for("product");
  for (const Buffer& buffer : plan.buffers) EXPECT_TRUE(buffer.rows == 62 && buffer.columns == 62);
  for (const Binding& binding : plan.bindings) {
    if (binding.is_guessed && binding.number) {
      EXPECT_EQ(binding.number->value, 62) << binding.name;
    }
  }
  EXPECT_EQ(plan.launches.at(0).grid, (Dim3{4, 4}));
  EXPECT_THAT(contents_of(plan, "c"), testing::Each(0));
}

TEST(Guess, StartsCountersAtZero) {
  EXPECT_THAT(lines_for("count"), ElementsAre("levels: picture", "histogram: result zeros [256]",
                                              "size: width * height"));
}

TEST(Guess, ShowsThePictureForAKernelThatStoresNothing) {
  EXPECT_FALSE(plan_for("hello").has_result);
}

TEST(Planner, FillsBuffersAsTheirLinesSay) {
  const auto levels = [](const std::string& line) {
    return contents_of(plan_for("count", {{"arg levels", line}}), "levels");
  };
  EXPECT_THAT(levels("ramp [2][2]"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(levels("values 4 width -1"), ElementsAre(4, 76, -1));
  EXPECT_THAT(levels("values 4 [up(height, 30)]"), ElementsAre(4, 0, 0));
  EXPECT_THAT(levels("ones [TILE / 4]"), ElementsAre(1, 1));
  EXPECT_THAT(levels("picture rgb [1][2]"), ElementsAre(0, 0, 0, 3, 0, 1));
  const std::vector<double> random = levels("random [1000]");
  EXPECT_NEAR(std::reduce(random.begin(), random.end()) / 1000, 127.5, 10);
}

TEST(Planner, ReadsNpyFilesOfItsOwnFolderOnly) {
  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) / "npy" / "kernel";
  std::filesystem::create_directories(folder);
  const std::vector<double> values{1, 2, 3, 4, 5, 6};
  const std::string bytes = npy_bytes(Scalar::F64, {2, 3}, std::as_bytes(std::span(values)));
  std::ofstream(folder / "a.npy") << bytes;
  std::ofstream(folder / "../b.npy") << bytes;
  for (const auto& [name, value] : {std::pair{"half.npy", 2.5}, {"huge.npy", 3e9}}) {
    const std::vector<double> odd{1, value};
    std::ofstream(folder / name) << npy_bytes(Scalar::F64, {2}, std::as_bytes(std::span(odd)));
  }
  std::ofstream(folder / "cut.npy") << bytes.substr(0, 140);
  const auto plan = [&](const std::string& line) {
    return plan_of(
        kernel_file({"test.cu", kernels}, folder, {{"kernel", "count"}, {"arg levels", line}}));
  };
  EXPECT_EQ(contents_of(plan("file a.npy"), "levels"), values);
  EXPECT_EQ(plan("file a.npy").buffers.at(0).rows, 2);
  for (const auto& [line, words] :
       std::map<std::string, std::string>{{"file ../b.npy", "folder or below"},
                                          {"file cut.npy", "cut short"},
                                          {"file half.npy", "element 1 of half.npy is 2.5"},
                                          {"file huge.npy", "does not fit `int`"},
                                          {"values 1 0.5", "0.5 does not fit `int`"},
                                          {"file no.npy", "No such file"},
                                          {"file a.npy [5]", "has 6 values"}}) {
    EXPECT_THAT([&] { plan(line); }, ThrowsMessage<KernelError>(HasSubstr(words)));
  }
}

TEST(Planner, NamesALineThatCannotHold) {
  const std::vector<std::pair<Overrides, std::string>> cases{
      {{{"arg sise", "3"}}, "size"},
      {{{"arg size", "2.5"}}, "does not fit int"},
      {{{"arg size", "zeros"}}, "not a pointer"},
      {{{"arg levels", "3"}}, "const int*"},
      {{{"arg size", "more"}, {"arg more", "size + 1"}}, "depends on itself"},
      {{{"arg levels", "zeros [100000][100000]"}}, "under 2 GiB"},
      {{{"blocks", "wdth"}}, "no name \"wdth\""},
      {{{"block", "0"}}, "from 1"}};
  for (const auto& [overrides, words] : cases) {
    EXPECT_THAT([&] { plan_for("count", overrides); },
                ThrowsMessage<KernelError>(HasSubstr(words)));
  }
  EXPECT_THAT([] { plan_for("blurr"); }, ThrowsMessage<KernelError>(HasSubstr("use blur, gray")));
  EXPECT_THAT(plan_for("count", {{"block", "4x4x65"}}).refusal, HasSubstr("1040 threads"));
}

TEST(Planner, MacrosReachTemplatesAndBlocks) {
  const KernelPlan plan = plan_of(file_of_text(R"(
//@ define T: 16 in 4..32
//@ kernel: fill<T>
//@ block: T, T fixed
//@ shared-bytes: 4 * block.x
template <int N> __global__ void fill(float* out) { out[blockIdx.y] = N; })",
                                               {{"define T", "4"}}));
  EXPECT_EQ(plan.launches.at(0).kernel, "fill<4>");
  EXPECT_EQ(plan.launches[0].shared_bytes, 16);
  EXPECT_THAT(plan.texts.at(0).host_code,
              testing::AllOf(HasSubstr("dim3 block(4, 4);"),
                             HasSubstr("fill<4><<<grid, block, shared>>>(out);")));
}

TEST(Registry, AFolderOfKernelFilesIsAFilter) {
  const auto file = [](const std::string& name, const std::string& lines) {
    return kernel_file({name, lines}, ".");
  };
  const Filter filter = with_kernels(
      {"blur"}, {file("shared_tile.cu", "//@ rung: 2\n//@ idea: Tiles\n//@ arg radius: 2 in 0..9"),
                 file("naive.cu", "//@ rung: 1\n//@ idea: Plain"), file("helper.cu", "")});
  EXPECT_EQ(filter.title, "Blur");
  EXPECT_EQ(filter.window_variant, "naive");
  EXPECT_EQ(filter.render_variant, "shared-tile");
  EXPECT_EQ(filter.params.at(0).initial, Value(2));
}

TEST(BuiltIn, EveryTeachingKernelOpensAsAUsersFile) {
  for (const Filter& filter : all_filters()) {
    for (const Variant& variant : filter.variants) {
      const KernelPlan built_in = plan_of(*variant.file);
      const KernelPlan own = plan_of(file_at("../cuda/" + variant.file->built_in));
      EXPECT_EQ(own.texts.back().host_code, built_in.texts.back().host_code) << variant.name;
    }
  }
}

}  // namespace
}  // namespace wg
