// What a budget can be set on.
#pragma once

#include <array>
#include <string>

namespace wg {

enum class Measure {
  GlobalLoadsPerThread,
  GlobalLoads,
  GlobalStores,
  GlobalAtomics,
  SharedAccesses,
  SectorsPerRequest,
  BankConflicts,
  DivergentWarps,
  EstimatedTime,
  CopiedBytes
};

struct MeasureText {
  const char* name;  ///< in a `budget` line
  const char* words;
  const char* unit = "";
};

/// In the order of `Measure`.
inline constexpr std::array<MeasureText, 10> measure_texts{
    {{"global-loads-per-thread", "Global loads per thread"},
     {"global-loads", "Global loads"},
     {"global-stores", "Global stores"},
     {"global-atomics", "Global atomics"},
     {"shared-accesses", "Shared memory accesses"},
     {"sectors-per-request", "Sectors per request"},
     {"bank-conflicts", "Bank conflicts"},
     {"divergent-warps", "Divergent warps", "%"},
     {"estimated-time", "Estimated time", "ms"},
     {"copied-bytes", "Bytes copied"}}};

struct Budget {
  Measure measure = Measure::GlobalLoads;
  double most = 0;

  const MeasureText& text() const { return measure_texts.at(static_cast<std::size_t>(measure)); }
  /// A value of its measure: "1,200", "2.5%" or "140 µs".
  std::string figure(double value) const;
};

/// "Bank conflicts: at most 0".
std::string to_text(const Budget& budget);

/// From "bank-conflicts <= 0". Throws `LineError`.
Budget read_budget(std::string_view text);
/// As `read_budget` takes it back.
std::string line_of(const Budget& budget);

}  // namespace wg
