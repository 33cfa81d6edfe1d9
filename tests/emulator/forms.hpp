// One kernel that runs each instruction form of forms.txt on edge values and random ones.
#pragma once

#include "core/plan.hpp"

namespace wg {

/// A line of forms.txt.
struct FormFamily {
  int line = 0;
  std::uint32_t checksum = 0;
  std::vector<std::string> forms;
};

class FormTable {
 public:
  /// Each thread has its own inputs.
  static constexpr int threads = 2048;

  FormTable();

  const std::vector<FormFamily>& families() const { return families_; }
  /// Its result has a row of 8-byte values for each form, with a column for each thread.
  Plan plan() const;
  std::vector<std::vector<std::uint64_t>> rows(std::span<const std::byte> result) const;
  /// "r1=0x5 r2=0x7", for those that `form` reads.
  static std::string inputs_text(const std::string& form, int thread);

 private:
  std::vector<FormFamily> families_;
  std::vector<std::string> forms_;
};

}  // namespace wg
