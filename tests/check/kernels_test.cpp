// The right faults at the right lines, and none in sound kernels.
#include <gmock/gmock.h>

#include <fstream>

#include "checking.hpp"
#include "filters/registry.hpp"

namespace wg::test {
namespace {

std::vector<std::string> kinds_and_lines(const std::vector<Finding>& findings) {
  std::vector<std::string> all;
  all.reserve(findings.size());
  for (const Finding& finding : findings) {
    EXPECT_NE(finding.cuda_reports, "");
    all.push_back(kind_name(finding.kind) + " " + std::to_string(finding.line));
  }
  return all;
}

void expect_marks(const std::string& file, std::size_t least_kernels, bool with_advice = false) {
  const std::vector<MarkedKernel> kernels = marked_kernels(file);
  EXPECT_GE(kernels.size(), least_kernels);
  for (const MarkedKernel& kernel : kernels) {
    const CheckReport report =
        check_builds(plan_on_noise(load_kernel("check/" + file, kernel.overrides)));
    SCOPED_TRACE(kernel.name + "\n" + listed(report.faults) + listed(report.advice));
    EXPECT_THAT(kinds_and_lines(report.faults), testing::UnorderedElementsAreArray(kernel.faults));
    if (with_advice) {
      EXPECT_EQ(kinds_and_lines(report.advice), kernel.advice);
    }
  }
}

TEST(Check, FindsTypicalFaults) {
  expect_marks("faults.cu", 40);
}

TEST(Check, PassesTrickyKernels) {
  expect_marks("tricky.cu", 30);
}

TEST(Check, FollowsCooperativeGroups) {
  expect_marks("groups.cu", 3);
}

TEST(Check, FollowsFencesCopiesAndNamedBarriers) {
  expect_marks("ordering.cu", 20);
}

TEST(Check, KnowsRowsLocalArraysAndUnsetBits) {
  expect_marks("arrays.cu", 12);
}

TEST(Check, AdvisesOnSlowKernelsOnly) {
  expect_marks("advice.cu", 14, true);
}

TEST(Check, NamesEachFaultOfTheTableAndPassesItsTwin) {
  std::ifstream table("data/kernels/faulty/faults.tsv");
  std::string name, kind, lines;
  std::getline(table, lines);
  int rows = 0;
  for (; table >> name >> kind && std::getline(table >> std::ws, lines); ++rows) {
    const KernelPlan faulty = plan_on_noise(load_kernel("faulty/" + name + ".cu"));
    const KernelPlan mended = plan_on_noise(load_kernel("faulty/" + name + ".fixed.cu"));
    CheckReport report = check_builds(faulty);
    if (kind == "wrong-result") {
      DeviceMemory result(faulty), expected(mended);
      check_plan(faulty, result);
      check_plan(mended, expected);
      compare_result(faulty, result.buffer(faulty.result), mended.result_buffer(),
                     expected.buffer(mended.result), "its twin", report);
    }
    SCOPED_TRACE(name + "\n" + listed(report.faults) + listed(report.advice));
    const auto is_named = [&](const Finding& finding) {
      const auto is_listed = [&](int line) {
        return (" " + lines + " ").find(" " + std::to_string(line) + " ") != std::string::npos;
      };
      return kind_name(finding.kind) == kind &&
             (lines == "-" || is_listed(finding.line) || is_listed(finding.other_line));
    };
    const bool is_advice = kind == "bank-conflict" || kind == "double";
    EXPECT_TRUE(std::ranges::any_of(is_advice ? report.advice : report.faults, is_named));
    EXPECT_EQ(report.faults.size(), is_advice ? 0 : 1);

    const CheckReport twin = check_builds(mended);
    EXPECT_EQ(listed(twin.faults), "");
    EXPECT_EQ(std::ranges::count(twin.advice, kind,
                                 [](const Finding& each) { return kind_name(each.kind); }),
              0);
  }
  EXPECT_EQ(rows, 21);
}

TEST(Check, PassesTheSoundKernels) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator("data/kernels/sound")) {
    if (entry.path().extension() != ".cu") continue;
    const KernelFile file = load_kernel("sound/" + entry.path().filename().string());
    EXPECT_EQ(listed(check_builds(plan_on_noise(file)).faults), "");
    ++files;
  }
  EXPECT_GE(files, 16);
}

CheckReport check_built_in(const Filter& filter, const Variant& variant) {
  return check_builds(plan_on_noise(*variant.file, {76, 62}, resolve(filter.params, {})));
}

TEST(Check, PassesTheBuiltInKernels) {
  for (const Filter& filter : all_filters()) {
    for (const Variant& variant : filter.variants) {
      const CheckReport report = check_built_in(filter, variant);
      EXPECT_EQ(listed(report.faults), "") << filter.name << " " << variant.name;
      EXPECT_TRUE(report.damage.empty()) << filter.name << " " << variant.name;
    }
  }
}

TEST(Check, PassesTheTunedLogAtEachAlignmentAndInTwoPasses) {
  const Filter& log = *find_filter("log");
  for (const auto& [width, side, view] :
       {std::tuple(1101, 7, "signed"), std::tuple(602, 31, "edges")}) {
    const Params chosen{{{"kernel-size", side}, {"view", std::string(view)}}};
    const KernelPlan plan =
        plan_on_noise(*find_variant(log, "tuned")->file, {width, 23}, resolve(log.params, chosen));
    EXPECT_EQ(listed(check_builds(plan).faults), "") << width;
  }
}

TEST(Check, MarksTheDamageOfTheBuiltInMistakes) {
  struct Case {
    const char* mistake;
    const char* kind;
    Damage damage;
    int pixels;
  };
  // 80x64 threads cover 76x62 pixels, and 64x48 are left where the grid is rounded down.
  for (const Case& one :
       {Case{"no-guard", "out-of-bounds", Damage::Overwritten, 4 * 61},
        Case{"grid-rounded-down", "unwritten", Damage::Unwritten, 76 * 62 - 64 * 48},
        Case{"swapped-xy", "unwritten", Damage::Unwritten, 12 * 62},
        Case{"no-barrier", "race", Damage::Raced, 76 * 62},
        Case{"short-load", "uninitialised", Damage::Raced, 76 * 62}}) {
    const auto [filter, variant] = find_mistake(one.mistake);
    const CheckReport report = check_built_in(*filter, *variant);
    SCOPED_TRACE(one.mistake + ("\n" + listed(report.faults)));
    EXPECT_FALSE(report.faults.empty());
    for (const Finding& fault : report.faults) EXPECT_EQ(kind_name(fault.kind), one.kind);
    EXPECT_EQ(std::ranges::count(report.damage, one.damage), one.pixels);
    EXPECT_EQ(std::ranges::count(report.damage, Damage::None), 76 * 62 - one.pixels);
  }
}

}  // namespace
}  // namespace wg::test
