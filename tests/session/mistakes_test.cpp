// The damage is worked out by hand for 76x62.
#include <gmock/gmock.h>

#include "course/sizes.hpp"
#include "scene/fields.hpp"
#include "session/fakes.hpp"
#include "support/jobs.hpp"

namespace wg {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;

Checked run(const std::string& mistake, Dim3 block = {16, 16}, Extent size = {76, 62}) {
  Setup setup = setup_of("log", "", size, block, {{{"kernel-size", 9}}});
  setup.engine = EngineChoice::Gpu;
  choose_mistake(setup, mistake);
  const JobPtr job = job_of(setup);
  Ledger ledger;
  EXPECT_EQ(Machine(open_fake(ledger)).engine_for(*job), EngineKind::Emulator);
  Checked checked;
  check_kernel(job, [&](Checked latest) { checked = std::move(latest); });
  return checked;
}

auto is_fault(FindingKind kind, const std::string& words) {
  return testing::AllOf(Field(&Finding::kind, kind), Field(&Finding::message, HasSubstr(words)));
}

TEST(Mistakes, NoGuardSpillsIntoTheNextRowAndPastTheEnd) {
  const Checked checked = run("no-guard");
  EXPECT_EQ(checked.damage, (DamageCounts{0, 4 * 61, 0}));
  EXPECT_THAT(checked.faults, Contains(is_fault(FindingKind::OutOfBounds, "output[4712]")));
  EXPECT_TRUE(run("no-guard", {16, 16}, {64, 32}).faults.empty());
}

TEST(Mistakes, AGridRoundedDownMissesTheEdges) {
  const Checked checked = run("grid-rounded-down");
  EXPECT_EQ(checked.damage, (DamageCounts{76 * 62 - 64 * 48, 0, 0}));
  EXPECT_THAT(checked.faults, Contains(is_fault(FindingKind::Unwritten, "12 columns")));
}

TEST(Mistakes, SwappedAxesMissAllButASquare) {
  EXPECT_EQ(run("swapped-xy").damage, (DamageCounts{12 * 62, 0, 0}));
  EXPECT_THAT(run("swapped-xy", {8, 4}).faults,
              Contains(is_fault(FindingKind::Unwritten, "12 columns")));
  const Finding blamed = run("swapped-xy").faults.at(0);
  EXPECT_EQ(std::pair(blamed.line, blamed.other_line), std::pair(8, 9));  // x = …; y = …
  EXPECT_EQ(run("swapped-xy", {16, 16}, {50, 50}).damage, DamageCounts{});
}

TEST(Mistakes, TooManyThreadsRunNothing) {
  EXPECT_EQ(run("too-many-threads").damage, (DamageCounts{76 * 62, 0, 0}));
}

TEST(Mistakes, NoBarrierRaces) {
  const Checked checked = run("no-barrier");
  EXPECT_THAT(checked.faults, Contains(is_fault(FindingKind::Race, "tile")));
  EXPECT_GT(checked.damage[2], 0);
}

TEST(Mistakes, AShortLoadShowsOnlyInASmallBlock) {
  const Checked checked = run("short-load", {8, 8});
  EXPECT_EQ(checked.damage, (DamageCounts{0, 0, 76 * 62}));
  EXPECT_THAT(checked.faults, Contains(is_fault(FindingKind::Uninitialised, "shared_weights[64]")));
  EXPECT_TRUE(run("short-load", {9, 9}).faults.empty());
}

}  // namespace
}  // namespace wg
