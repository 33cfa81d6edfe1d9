// Each condition's figures are worked out here from its meaning in the source, and must come out
// the same whatever jumps the compiler makes of it.
#include <cmath>
#include <functional>
#include <set>

#include "core/text.hpp"
#include "counters/counting.hpp"

namespace wg {
namespace {

constexpr int threads = 256;
constexpr int absent = -1;

struct Condition {
  std::string mark;  ///< on its line
  /// How often thread `t` takes it, or `absent`.
  std::function<int(int t)> times;
  bool is_loop = false;
};

void expect_figures(const SiteCounts& counts, const Condition& condition) {
  SiteCounts expected;
  for (int first = 0; first < threads; first += warp_size) {
    std::set<int> outcomes;
    for (int t = first; t < first + warp_size; ++t) {
      const int times = condition.times(t);
      if (times == absent) continue;
      outcomes.insert(times);
      expected.lanes_taking += times;
    }
    expected.requests += outcomes.empty() ? 0 : 1;
    expected.warps_taking += !outcomes.empty() && *outcomes.rbegin() > 0 ? 1 : 0;
    expected.warps_divergent += outcomes.size() > 1 ? 1 : 0;
  }
  EXPECT_EQ(counts.warps_taking, expected.warps_taking);
  EXPECT_EQ(counts.warps_divergent, expected.warps_divergent);
  if (condition.is_loop) return;
  EXPECT_EQ(counts.requests, expected.requests);
  EXPECT_EQ(counts.lanes_taking, expected.lanes_taking);
}

/// `in` is all ones, and `n` is 100. The conditions are all of the kernel's sites, in order.
void expect_sites(const std::string& body, const std::vector<Condition>& conditions,
                  const std::string& helpers = "") {
  const std::string text = R"(//@ block: 256 fixed
//@ blocks: 1
//@ arg in: ones [4096]
//@ arg out: result [4096]
//@ arg n: 100
)" + helpers + R"(
__global__ void k(const float* in, float* out, int n) {
  const int t = threadIdx.x;
)" + body + "\n}\n";
  std::vector<int> lines;
  lines.reserve(conditions.size());
  for (const Condition& condition : conditions) lines.push_back(line_with(text, condition.mark));

  const Plan optimised = plan_of(file_of_text(text));
  for (const Plan& plan : {optimised, *as_written(optimised)}) {
    SCOPED_TRACE(plan.program(0).as_written ? "as written" : "optimised");
    const auto branches = branches_of(count_plan(plan));
    std::vector<int> found;
    found.reserve(branches.size());
    for (const auto& [place, counts] : branches) found.push_back(place.line);
    ASSERT_EQ(found, lines);
    for (std::size_t i = 0; i < branches.size(); ++i) {
      SCOPED_TRACE(conditions[i].mark);
      expect_figures(branches[i].second, conditions[i]);
    }
  }
}

TEST(Branches, TakingIsGoingIntoTheGuardedCode) {
  expect_sites(R"(
  if (t < 40) out[t] = 1;
  if (t >= 170) {
    out[t + 256] = in[t];
  } else {
    atomicAdd(out + 600, 1);
  }
  float v = 2;
  if (t < 70) {
    v = 3;
  } else {
    v = in[t + 1];
  }
  out[t + 700] = t < 45 ? in[t + 2] : 0;
  out[t + 1000] = t < 10 ? v : in[t + 3];)",
               {{"t < 40", [](int t) { return t < 40; }},
                {"t >= 170", [](int t) { return t >= 170; }},
                {"t < 70", [](int t) { return t < 70; }},
                {"t < 45", [](int t) { return t < 45; }},
                {"t < 10", [](int t) { return t < 10; }}});
}

TEST(Branches, AnEarlyReturnGuardsTheRestOfTheKernel) {
  expect_sites(R"(
  if (t >= n || t == 3) return;
  out[t] = 1;
  if (t > 80) {
    out[t + 256] = in[t];
    return;
  }
  atomicAdd(out + 600, 1);)",
               {{"t >= n", [](int t) { return t < 100 && t != 3; }},
                {"t > 80", [](int t) { return t >= 100 || t == 3 ? absent : t > 80; }}});
}

TEST(Branches, ShortCircuitsAreOneSite) {
  expect_sites(R"(
  if (t < 70 && in[t] * t > 40) out[t] = 1;
  if (t < 10 || in[t + 1] * t > 200) {
    out[t + 256] = 1;
  }
  if ((t < 50 && in[t + 2] * t > 5) ||
      (t > 130 && in[t + 3] * t < 192)) {
    out[t + 512] = 1;
  }
  if (is_large(in, t)) {
    out[t + 768] = 1;
  })",
               {{"t < 70", [](int t) { return t < 70 && t > 40; }},
                {"t < 10", [](int t) { return t < 10 || t > 200; }},
                {"t < 50", [](int t) { return (t < 50 && t > 5) || (t > 130 && t < 192); }},
                {"(is_large", [](int t) { return t > 100 && t < 140; }}},
               R"(__device__ bool is_large(const float* in, int t) {
  return t > 100 && in[t + 4] * t < 140;
})");
}

TEST(Branches, AStatementOfSeveralLinesIsOneSite) {
#ifdef _WIN32
  GTEST_SKIP() << "NVRTC for Windows does not say which side of a `?:` an instruction is from";
#endif
  expect_sites(R"(
  out[t + 256] =
      t > 40 ?
      in[t + 9] :
      in[3 * t] / n;
  for (int i = t;
       i < n;
       i += 64) {
    atomicAdd(out, 2);
  }
  if (t > 3 &&
      t < n)
    out[t + 512] = 1;
  else if (t > 250)
    atomicAdd(out + 1, 2);)",
               {{"t + 256", [](int t) { return t > 40; }},
                {"for (", [](int t) { return t < 100 ? divide_up(100 - t, 64) : 0; }, true},
                {"t > 3 ", [](int t) { return t > 3 && t < 100; }},
                {"t > 250", [](int t) { return t > 3 && t < 100 ? absent : t > 250; }}});
}

TEST(Branches, ALoopIsOneSiteHoweverItIsUnrolled) {
  expect_sites(R"(
  for (int i = t; i < n; ++i) {
    out[i] = in[i];
  }
  for (int i = t; i < 1100 + n; i += 256) out[i + 256] = 2;
  int j = t / 64;
  while (j < n / 30) { out[2000 + j] = 1; ++j; }
  for (int i = t; i < 2 * n && in[i] * i < 150; i += 128) {
    out[i + 3000] = 3;
  }
  EACH(e, t, n / 2) {
    out[e + 3500] = 4;
  })",
               {{"i < n;", [](int t) { return std::max(100 - t, 0); }, true},
                {"i < 1100", [](int t) { return divide_up(1200 - t, 256); }, true},
                {"while", [](int t) { return 3 - t / 64; }, true},
                {"i < 2 * n", [](int t) { return std::max(divide_up(150 - t, 128), 0); }, true},
                {"EACH(e", [](int t) { return t < 50; }, true}},
               "#define EACH(i, first, end) \\\n  for (int i = first; i < end; i += blockDim.x)");
}

TEST(Branches, WhatAllLanesAgreeOnIsNoSite) {
  expect_sites(R"(
  if (blockIdx.x < n) out[t] = 1;
  if (in[0] > 0) out[t + 256] = 1;
  if (t < 40) {
    for (int i = 0; i < n; ++i) {
      if (i % 3 == 0) atomicAdd(out + 512 + t, in[i]);
    }
  }
  if (__any_sync(~0u, t == 7)) out[t + 768] = 1;)",
               {{"t < 40", [](int t) { return t < 40; }}});
}

TEST(Branches, AValueSetByPartedLanesVaries) {
  expect_sites(R"(
  int steps = 0;
  while (in[steps] * steps < t / 16) {
    ++steps;
  }
  if (steps > 2) out[t] = 1;)",
               {{"while", [](int t) { return t / 16; }, true},
                {"steps > 2", [](int t) { return t / 16 > 2; }}});
}

TEST(Branches, TheJumpsOfLibraryCodeAreNoSites) {
  expect_sites(R"(
  float v = sinf(t * 1000.0f);
  for (int i = 0; i < n / 50; ++i) v = tanf(v * 1e5f);
  for (int i = 0; i < 2; ++i) v = cosf(v * 1e6f);
  if (n > 0) v += sinf(v * 1e6f);
  if (t < 40) out[t] = sinf(v * 1e6f) + (1LL << t) / n;
  if (t > 200) v = cosf(v * 1e6f);
  if (cosf(t / 64.0f) > 0) out[t + 256] = v;)",
               {{"t < 40", [](int t) { return t < 40; }},
                {"t > 200", [](int t) { return t > 200; }},
                {"t / 64.0f", [](int t) { return std::cos(t / 64.0) > 0; }}});
}

TEST(Branches, ConditionsInsideALoopKeepTheirOwnSites) {
  expect_sites(R"(
  for (int i = 0; i < n; ++i) if (in[i] * t > 210) atomicAdd(out, 1);
  for (int i = 0; i < n; ++i) {
    if (in[i] * t < 70) continue;
    atomicAdd(out + 1, 1);
    if (in[i + 1] * t > 170) break;
    atomicAdd(out + 2, 1);
  })",
               {{"t > 210", [](int t) { return t > 210; }, true},
                {"continue", [](int t) { return t >= 70; }, true},
                {"break", [](int t) { return t < 70 ? absent : t <= 170; }, true}});
}

TEST(Branches, GrayscaleHasItsGuardAndNoOther) {
  const auto branches = branches_of(
      count_plan(plan_of(file_of_variant("grayscale", "pixel"), Extent{76, 62}, Dim3{16, 16})));
  ASSERT_EQ(branches.size(), 1U);
  EXPECT_EQ(branches[0].second.warps_taking, 155);
  EXPECT_EQ(branches[0].second.warps_divergent, 31);
  EXPECT_EQ(branches[0].second.lanes_taking, 76 * 62);
}

TEST(Branches, TilingHalvesTheWarpsOnARing) {
  for (const auto& [variant, share] : {std::pair{"raster", "31.0%"}, {"tiled", "16.3%"}}) {
    const Counts counts = count_plan(plan_of(file_of_variant("circles", variant), Extent{512, 512},
                                             Dim3{256, 1}, {{{"work", 1}}}));
    const auto branches = branches_of(counts);
    ASSERT_EQ(branches.size(), 2U);
    EXPECT_EQ(percent(counts.share_of_warps(branches.back().second.warps_taking)), share);
  }
}

}  // namespace
}  // namespace wg
