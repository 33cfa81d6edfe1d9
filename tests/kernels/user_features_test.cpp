// Kernel files with textures, surfaces, managed variables, wmma, malloc and grid.sync(). Each gives
// the same values, worked out here, in the emulator and on a GPU.
#include <gmock/gmock.h>

#include "kernels/engines.hpp"
#include "model/cards.hpp"
#include "observers/estimator.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string pixel_place = R"(
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)
)";

class UserFeatures : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() != "gpu") return;
    gpu_ = open_device();
    if (!gpu_.device) GTEST_SKIP() << "no GPU: " << gpu_.setup.explanation();
  }

  template <class T>
  std::vector<T> result_of(const std::string& text, Extent size = {4, 2}) {
    const KernelPlan plan = plan_of(file_of_text(pixel_place + text), size);
    EXPECT_EQ(plan.refusal, "");
    const std::size_t bytes = plan.result_buffer().bytes();
    std::vector<T> result(bytes / sizeof(T));
    if (gpu_.device) {
      const std::unique_ptr<Runner> runner = gpu_.device->child_runner();
      runner->run(plan);
      gpu_.device->copy(result.data(), runner->result(), bytes);
      return result;
    }
    DeviceMemory memory(plan);
    for (const Finding& fault : check_plan(plan, memory).faults) ADD_FAILURE() << to_text(fault);
    std::memcpy(result.data(), memory.buffer(plan.result).data(), bytes);
    return result;
  }

 private:
  OpenedDevice gpu_;
};

INSTANTIATE_TEST_SUITE_P(, UserFeatures, testing::Values("emulator", "gpu"),
                         [](const auto& info) { return info.param; });

TEST_P(UserFeatures, TextureReadsThePictureAndSurfaceIsTheResult) {
  const auto result = result_of<std::uint8_t>(R"(
    __global__ void shift(cudaTextureObject_t in, cudaSurfaceObject_t out, int width, int height) {
      if (X < width && Y < height) surf2Dwrite(tex2D<uchar4>(in, X + 2, Y), out, 4 * X, Y);
    })",
                                              {37, 21});
  const std::vector<std::uint8_t> picture = gradient_rgba({37, 21});
  ASSERT_EQ(result.size(), picture.size());
  for (int i = 0; i < std::ssize(picture); ++i) {
    const int x = std::min(i / 4 % 37 + 2, 36);
    ASSERT_EQ(result[i], picture[(i / 4 / 37 * 37 + x) * 4 + i % 4]) << "byte " << i;
  }
}

TEST_P(UserFeatures, TextureTakesItsModesFromItsLine) {
  EXPECT_THAT(result_of<float>(R"(
    //@ arg in: ramp linear normalized wrap
    __global__ void blend(cudaTextureObject_t in, float* out, int width, int height) {
      if (X < width && Y < height) out[Y * width + X] = tex2D<float>(in, X / 4.0f, (Y + 0.5f) / 2);
    })"),
              ElementsAre(1.5, 0.5, 1.5, 2.5, 5.5, 4.5, 5.5, 6.5));
}

TEST_P(UserFeatures, LinearTextureHasAllElementsInARow) {
  EXPECT_THAT(result_of<int>(R"(
    //@ arg in: ramp
    __global__ void next(cudaTextureObject_t in, int* out, int n) {
      if (X < n) out[X] = tex1Dfetch<int>(in, X + 1);
    })"),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 0));
}

TEST_P(UserFeatures, OneKernelsSurfaceIsTheNextOnesTexture) {
  EXPECT_THAT(result_of<float>(R"(
    //@ kernel: first
    //@ kernel: second
    __global__ void first(cudaSurfaceObject_t between, int width, int height) {
      if (X < width && Y < height) surf2Dwrite(0.5f * X + Y, between, 4 * X, Y);
    }
    __global__ void second(cudaTextureObject_t between, float* out, int width, int height) {
      if (X < width && Y < height) out[Y * width + X] = tex2D<float>(between, 3 - X, Y);
    })"),
              ElementsAre(1.5, 1, 0.5, 0, 2.5, 2, 1.5, 1));
}

TEST_P(UserFeatures, ManagedVariableIsADeviceOne) {
  EXPECT_THAT(result_of<int>(R"(
    __managed__ int total;
    __global__ void count(int n) {
      if (X < n) atomicAdd(&total, X);
    })"),
              ElementsAre(28));
}

TEST_P(UserFeatures, MultipliesWithWmma) {
  const auto result = result_of<float>(R"(
    //@ block: 32
    //@ blocks: 1
    //@ arg a: ramp
    //@ arg b: ones
    #include <mma.h>
    using namespace nvcuda::wmma;
    __global__ void row_sums(const half* a, const half* b, float* out) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left;
      fragment<matrix_b, 16, 16, 16, half, row_major> right;
      fragment<accumulator, 16, 16, 16, float> sums;
      fill_fragment(sums, 0);
      load_matrix_sync(left, a, 16);
      load_matrix_sync(right, b, 16);
      mma_sync(sums, left, right, sums);
      __shared__ __align__(32) float tile[256];
      store_matrix_sync(tile, sums, 16, mem_row_major);
      for (int i = threadIdx.x; i < 256; i += 32) out[i] = tile[i];
    })",
                                       {16, 16});
  ASSERT_EQ(result.size(), 256U);
  for (int i = 0; i < 256; ++i) ASSERT_EQ(result[i], i / 16 * 256 + 120) << "element " << i;
}

TEST_P(UserFeatures, AllocatesInAKernel) {
  EXPECT_THAT(result_of<int>(R"(
    __global__ void sums(int* out, int n) {
      if (X >= n) return;
      volatile int* own = (int*)malloc((X + 1) * sizeof(int));
      for (int i = 0; i <= X; ++i) own[i] = i + (i > 0 ? own[i - 1] : 0);
      out[X] = own[X];
      free((void*)own);
    })"),
              ElementsAre(0, 1, 3, 6, 10, 15, 21, 28));
}

const std::string grid_reversal = R"(
  //@ block: 2
  #include <cooperative_groups.h>
  __global__ void reverse(int* between, int* out, int n) {
    between[X] = X;
    cooperative_groups::this_grid().sync();
    out[X] = between[n - 1 - X];
  })";

TEST_P(UserFeatures, WaitsForTheWholeGrid) {
  EXPECT_THAT(result_of<int>(grid_reversal), ElementsAre(7, 6, 5, 4, 3, 2, 1, 0));
}

TEST(UserFeatureEstimates, CountTheRateOfTheTextureUnits) {
  const KernelPlan plan = plan_of(file_of_text(pixel_place + R"(
    __global__ void blur(cudaTextureObject_t in, float* out, int width, int height) {
      float sum = 0;
      for (int j = -2; j <= 2; ++j) {
        for (int i = -2; i <= 2; ++i) sum += tex2D<float>(in, X + i + 0.5f, Y + j + 0.5f);
      }
      out[Y * width + X] = sum;
    })"),
                                  {{1024, 1024}});
  constexpr double measured_on_h200_ms = 0.0316;
  EXPECT_NEAR(estimate_time(plan, find_card("h200"))->time_ms / measured_on_h200_ms, 1, 0.25);
}

TEST(UserFeatureRefusals, NameTheCause) {
  EXPECT_THAT(plan_of(file_of_text(pixel_place + grid_reversal), {{100, 100}}).refusal,
              testing::AllOf(HasSubstr("5,000 blocks"), HasSubstr("only 4,224")));
  const auto refuses = [](const std::string& line, const std::string& fetch, const char* cause) {
    const std::string text =
        line + "\n__global__ void k(cudaTextureObject_t in, float* out) { *out = " + fetch + "; }";
    EXPECT_THAT([&] { plan_of(file_of_text(text)); }, ThrowsMessage<KernelError>(HasSubstr(cause)));
  };
  refuses("", "tex3D<float>(in, 1, 2, 3)", "only 1D and 2D");
  refuses("//@ arg in: picture linear", "tex2D<int>(in, 1, 2)", "fetches floats");
  refuses("//@ arg in: picture rgb", "tex2D<float>(in, 1, 2)", "three channels");
}

}  // namespace
}  // namespace wg
