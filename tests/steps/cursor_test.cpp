#include <fmt/format.h>

#include "steps/recorded.hpp"

namespace wg::steps {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Reverses 80 numbers through a tile: two warps and a half.
std::string reversal(std::string_view barrier) {
  return fmt::format(R"(__global__ void k(int* out) {{
  __shared__ int tile[5][16];
  const int t = threadIdx.x;
  tile[t / 16][t % 16] = 100 + t;
  {}
  out[80 * blockIdx.x + t] = tile[4 - t / 16][15 - t % 16];
}}
//@ block: 80
//@ blocks: 2
//@ arg out: result [160]
)",
                     barrier);
}

const RecordingPtr& with_barrier() {
  static const RecordingPtr recording = recorded(reversal("__syncthreads();"), {1, 0, 0});
  return recording;
}

/// Each warp's line, with w where it waits and d where it is done: "5w 4 0".
std::string places(const Cursor& cursor) {
  std::string text;
  for (const WarpView& warp : cursor.moment().warps) {
    text += fmt::format("{}{}{}", text.empty() ? "" : " ", warp.step ? warp.step->line : 0,
                        std::array{"", "w", "d"}.at(static_cast<int>(warp.state)));
  }
  return text;
}

std::vector<std::string> places_by(Cursor cursor, Stride stride) {
  std::vector<std::string> all;
  while (!cursor.at_end()) {
    cursor.move(stride, true);
    all.push_back(places(cursor));
  }
  return all;
}

ArrayView view_of(const Cursor& cursor, const std::string& name) {
  return cursor.moment().arrays[array_named(cursor.recording(), name)];
}

TEST(Cursor, FollowsOneWarpByLineAndTheOthersByTurn) {
  EXPECT_THAT(places_by(Cursor(with_barrier(), {.warp = 1}), Stride::Line),
              ElementsAre("5w 0 0", "5w 1 0", "5w 3 0", "5w 4 0", "5w 5w 0", "5w 5w 5w", "7d 5 5",
                          "7d 6 5", "7d 7d 5", "7d 7d 7d"));
}

TEST(Cursor, MovesAllWarpsTogether) {
  EXPECT_THAT(places_by(Cursor(with_barrier(), {.together = true}), Stride::Line),
              ElementsAre("1 1 1", "3 3 3", "4 4 4", "5w 5w 5w", "6 6 6", "7d 7d 7d"));
}

TEST(Cursor, MovesByTurnAndByBarrier) {
  Cursor cursor(with_barrier());
  EXPECT_THAT(places_by(cursor, Stride::Turn),
              ElementsAre("5w 0 0", "5w 5w 0", "5w 5w 5w", "7d 5 5", "7d 7d 5", "7d 7d 7d"));
  EXPECT_THAT(places_by(cursor, Stride::Barrier), ElementsAre("5w 5w 5w", "7d 7d 7d"));
  cursor.seek(1000);
  cursor.move(Stride::Barrier, false);
  EXPECT_EQ(places(cursor), "5w 5w 5w");
  cursor.move(Stride::Barrier, false);
  EXPECT_EQ(places(cursor), "0 0 0");
}

TEST(Cursor, TheTileFillsAndEmptiesAgain) {
  Cursor cursor(with_barrier(), {.warp = 1, .line = 4});
  const ArrayView tile = view_of(cursor, "tile");
  EXPECT_THAT(tile.written, ElementsAre(CellRun{0, 64}));
  EXPECT_THAT(tile.just_written, ElementsAre(CellRun{32, 32}));
  EXPECT_EQ(read_scalar(Scalar::I32, &tile.contents[4 * 63]), 163);
  cursor.move(Stride::Line, false);
  EXPECT_THAT(view_of(cursor, "tile").written, ElementsAre(CellRun{0, 32}));
  cursor.move(Stride::Barrier, true);
  EXPECT_THAT(view_of(cursor, "tile").written, ElementsAre(CellRun{0, 80}));
  EXPECT_THAT(view_of(cursor, "out").written, IsEmpty());
  cursor.move(Stride::Turn, true);
  EXPECT_THAT(view_of(cursor, "out").written, ElementsAre(CellRun{80, 32}));
  EXPECT_THAT(with_barrier()->faults, IsEmpty());
}

TEST(Cursor, EveryPositionHasABookmarkThatLeadsBackToIt) {
  for (const bool together : {false, true}) {
    for (int warp = 0; warp < 3; ++warp) {
      Cursor cursor(with_barrier(), {.warp = warp, .together = together});
      while (!cursor.at_end()) {
        cursor.move(Stride::Line, true);
        EXPECT_EQ(Cursor(with_barrier(), cursor.bookmark()).position(), cursor.position());
      }
    }
  }
}

TEST(Cursor, ABookmarkThatDoesNotFitGivesWayToTheNearest) {
  const auto at = [](const Bookmark& mark) { return places(Cursor(with_barrier(), mark)); };
  EXPECT_EQ(at({.line = 2}), "3 0 0");
  EXPECT_EQ(at({.line = 4, .visit = 9}), "4 0 0");
  EXPECT_EQ(at({.line = 99}), "7d 5 5");
  EXPECT_EQ(at({.warp = 31, .line = 3}), "5w 5w 3");
  EXPECT_EQ(at({.line = 3, .after = 1 << 30}), "7d 7d 7d");
}

TEST(Cursor, WithNoBarrierWarpsTakeTurnsAndTheFirstReadsAnEmptyTile) {
  Cursor cursor(recorded(reversal("")), {.together = true});
  cursor.move(Stride::Fault, true);
  EXPECT_EQ(places(cursor), "6 0 0");
  EXPECT_FALSE(cursor.moment().is_together);
  EXPECT_EQ(cursor.moment().fault->kind, FindingKind::Uninitialised);
  EXPECT_THAT(view_of(cursor, "tile").written, ElementsAre(CellRun{0, 32}));
  cursor.move(Stride::Fault, true);
  EXPECT_EQ(cursor.warp(), 1);
  EXPECT_EQ(cursor.moment().fault->kind, FindingKind::Race);
  cursor.move(Stride::Fault, false);
  EXPECT_EQ(places(cursor), "6 0 0");
}

TEST(Cursor, ATileAndItsHaloAreReadOnceInBothBuilds) {
  const Plan plan = plan_of(file_at("data/kernels/sound/halo-tile.cu"));
  for (const Plan& build : {plan, *as_written(plan)}) {
    Cursor cursor(std::make_shared<const Recording>(*record_block(build, {2, 1, 0})));
    cursor.move(Stride::Barrier, true);
    std::vector<CellRun> halo;
    for (int y = 15; y <= 32; ++y) halo.push_back({y * 301 + 31, 18});
    EXPECT_EQ(view_of(cursor, "in").read, halo);
    EXPECT_THAT(view_of(cursor, "tile").written, ElementsAre(CellRun{0, 18 * 18}));
    cursor.move(Stride::Barrier, true);
    EXPECT_EQ(cells_in(view_of(cursor, "out").written), 256);
  }
}

}  // namespace
}  // namespace wg::steps
