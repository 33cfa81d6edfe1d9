#include "observers/steps/variables.hpp"

#include "steps/recorded.hpp"

namespace wg::steps {
namespace {

constexpr const char* kernel_with_variables = R"(struct Pair { float x; int k; };
__device__ int factorial(int n) {
  int below = n > 1 ? factorial(n - 1) : 1;
  return n * below;
}
__global__ void k(float* out) {
  __shared__ float tile[64];
  const int col = threadIdx.x;
  float sum = 0;
  int side;
  if (col % 2 == 0) {
    side = 10;
  } else {
    side = 20;
    sum = -1;
  }
  for (int k = 0; k < 3; ++k) {
    sum += k * col;
  }
  Pair pair{0.5f, col};
  int few[2] = {7, 8};
  few[col % 2] += pair.k;
  float* cell = tile + col;
  *cell = sum + side + few[0] + factorial(3) + pair.x;
  __syncthreads();
  out[col] = tile[63 - col];
  bool inside = col > 33 &&
                col <= 40;
  const bool high = (col * 8) & 256;
  if (inside && high) out[col] += 1;
  inside = col == 32;
  if (inside) out[col] += 1;
}
//@ block: 64
//@ blocks: 1
//@ arg out: result [64]
)";

using Values = std::map<std::string, std::string>;

/// What a lane of warp 1 has once that has run `line` for the nth time.
Values values_after(const RecordingPtr& recording, int line, int visit, int lane) {
  const Moment moment = Cursor(recording, {.warp = 1, .line = line, .visit = visit}).moment();
  Values values;
  for (const VariableView& variable : variables_after(*recording, *moment.warps[1].step)) {
    values[variable.source->name] =
        has_lane(variable.set, lane) ? value_text(*recording, variable, lane) : "?";
  }
  return values;
}

TEST(Variables, HaveAValueForEachLaneAtEachStep) {
  using testing::Contains;
  using testing::IsSupersetOf;
  using testing::Key;
  using testing::Not;
  const RecordingPtr recording = recorded(kernel_with_variables);
  EXPECT_THAT(recording->faults, testing::IsEmpty());
  EXPECT_EQ(values_after(recording, 8, 1, 3), (Values{{"out", "out"}, {"col", "35"}}));
  // Each arm of the `if` changes only its own lanes.
  EXPECT_THAT(values_after(recording, 11, 1, 3), IsSupersetOf(Values{{"side", "?"}, {"sum", "0"}}));
  EXPECT_THAT(values_after(recording, 18, 1, 2),
              IsSupersetOf(Values{{"side", "10"}, {"sum", "0"}}));
  EXPECT_THAT(values_after(recording, 18, 3, 3),
              IsSupersetOf(Values{{"side", "20"}, {"k", "2"}, {"sum", "104"}}));
  const Values late = values_after(recording, 23, 1, 3);
  EXPECT_THAT(late, IsSupersetOf(Values{{"sum", "104"},
                                        {"pair.x", "0.5"},
                                        {"pair.k", "35"},
                                        {"few[0]", "7"},
                                        {"few[1]", "43"},
                                        {"cell", "tile + 35"}}));
  EXPECT_THAT(late, Not(Contains(Key("k"))));
  EXPECT_THAT(values_after(recording, 29, 1, 3),
              IsSupersetOf(Values{{"inside", "true"}, {"high", "true"}}));
  EXPECT_THAT(values_after(recording, 31, 1, 3), IsSupersetOf(Values{{"inside", "false"}}));
  // The outermost of three calls is the last to reach its `return`.
  EXPECT_EQ(values_after(recording, 4, 1000, 0), (Values{{"n", "3"}, {"below", "2"}}));

  Cursor cursor(recording, {.warp = 1});
  cursor.set_breakpoints({18, 26});
  std::vector<int> lines;
  for (int i = 0; i < 4; ++i) {
    cursor.move(Stride::Breakpoint, true);
    lines.push_back(cursor.moment().warps[1].step->line);
  }
  EXPECT_THAT(lines, testing::ElementsAre(18, 18, 18, 26));
  cursor.move(Stride::Breakpoint, false);
  EXPECT_EQ(cursor.bookmark(), (Bookmark{.warp = 1, .line = 18, .visit = 3}));

  EXPECT_EQ(cursor.go_to_writer(array_named(*recording, "tile"), 5 * sizeof(float)), 5);
  EXPECT_EQ(std::pair(cursor.warp(), cursor.moment().step->line), std::pair(0, 24));
  EXPECT_EQ(cursor.go_to_writer(array_named(*recording, "out"), 64 * sizeof(float)), std::nullopt);
}

TEST(Variables, AFaultOfTheWholeLaunchIsFoundInOneBlock) {
  // Only a second block makes this a race, and only in the loop's third round.
  const RecordingPtr recording = recorded(R"(__global__ void k(int* out) {
  for (int i = 0; i < 4; ++i)
    out[i * 64 + threadIdx.x + blockIdx.x * 128] = i;
}
//@ block: 64
//@ blocks: 2
//@ arg out: result [384]
)");
  Cursor cursor(recording);
  const Finding race{.kind = FindingKind::Race,
                     .file = recording->program->files[0].name,
                     .line = 3,
                     .buffer = "out",
                     .thread = Index3{40, 0, 0},
                     .offset = (128 + 40) * 4};
  EXPECT_EQ(cursor.go_to_fault(race), 40);
  EXPECT_EQ(cursor.bookmark(), (Bookmark{.warp = 1, .line = 3, .visit = 3}));
}

}  // namespace
}  // namespace wg::steps
