// Textures and surfaces: a few values worked out by hand, and what the observers hear. The programs
// in data/programs/recorded/ hold every mode to a card's values.
#include "emulator/rig.hpp"
#include "emulator/texture.hpp"

namespace wg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct DescribedPicture {
  TextureDescriptor descriptor{.row_bytes = 8, .width = 2, .height = 2};
  std::array<float, 4> texels{0, 256, 512, 1024};
};

/// `statement` has `object` for the picture, which follows its descriptor in the buffer `in`.
Plan plan_with_picture(const std::string& statement, const DescribedPicture& picture, int threads,
                       bool as_written) {
  const std::string text = R"(__global__ void k(float* out, unsigned long long* in) {
    in[1] = (unsigned long long)in + )" +
                           std::to_string(offsetof(DescribedPicture, texels)) +
                           R"(;
    const unsigned long long object = (unsigned long long)in;
    const int i = threadIdx.x;
    )" + statement + "}";
  static_assert(offsetof(TextureDescriptor, data) == 8);
  return plan_for(compiled(text, as_written), {}, {threads}, threads * sizeof(float),
                  std::as_bytes(std::span(&picture, 1)));
}

TEST_P(BothBuilds, BlendsTexelsWithWeightsOfEightBits) {
  DescribedPicture picture;
  picture.descriptor.modes.filters = true;
  const Emulation run(
      plan_with_picture("out[i] = tex2D<float>(object, 0.5f + 0.3f * i, i < 2 ? 0.5f : 1.0f);",
                        picture, 3, GetParam()),
      Observer::Accesses);
  // 0.3 is 77/256. At 0.6 and a half, the weights are 51, 77, 51 and 77.
  EXPECT_THAT(run.out<float>(), ElementsAre(0, 77, 77 + 2 * 51 + 4 * 77));
  EXPECT_TRUE(run.faults.empty());
  std::vector<LaneMask> readers;
  for (const auto& access : run.accesses) {
    if (access.kind == AccessKind::Load) readers.push_back(access.lanes);
  }
  EXPECT_THAT(readers, ElementsAre(0b111, 0b110, 0b100, 0b100));
}

TEST_P(BothBuilds, ReportsATextureThatIsLargerThanItsMemory) {
  DescribedPicture picture;
  picture.descriptor.height = 3;
  const Emulation run(
      plan_with_picture("out[i] = tex2D<float>(object, 1, i);", picture, 3, GetParam()));
  EXPECT_THAT(run.out<float>(), ElementsAre(256, 1024, 0));
  ASSERT_EQ(run.faults.size(), 1U);
  EXPECT_EQ(std::tuple(run.faults[0].kind, run.faults[0].thread, run.faults[0].region_name),
            std::tuple(RunFault::Kind::OutOfBounds, 2, "in"));
}

TEST_P(BothBuilds, ReportsMisusedTexturesAndSurfaces) {
  const auto fault_of = [](const std::string& statement) {
    const Emulation run(plan_with_picture(statement, {}, 3, GetParam()));
    return run.faults.size() == 1 ? run.faults[0].text : "none";
  };
  EXPECT_THAT(fault_of("out[i] = tex1Dfetch<float>(object, i);"), HasSubstr("calls `tex1Dfetch`"));
  EXPECT_THAT(fault_of("out[i] = tex1D<float>(object + 8, i);"), HasSubstr("no texture"));
  EXPECT_EQ(fault_of("surf2Dwrite(1.0f, object, 4 * i, 0);"),
            "writes byte 8 of a surface's row that has 8 bytes");
  EXPECT_EQ(fault_of("out[i] = surf2Dread<float>(object, 0, i);"),
            "reads row 2 of a surface that has 2 rows");
  EXPECT_EQ(fault_of("out[i] = surf2Dread<float>(object, 0, i, cudaBoundaryModeZero);"), "none");
}

}  // namespace
}  // namespace wg
