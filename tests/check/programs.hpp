// Launches as a program states them: plain bytes for arguments, on memory that outlives them.
#pragma once

#include <gmock/gmock.h>

#include <cstring>

#include "compile/compile.hpp"
#include "observers/check.hpp"

namespace wg {

/// The kernels of one text, and a device to run them on.
class ProgramRig {
 public:
  explicit ProgramRig(const std::string& text, bool as_written = false);

  /// As `cudaMalloc` on line 12 would. The values count as written.
  template <class T>
  Allocation& holding(const std::string& name, const std::vector<T>& values) {
    Allocation& allocation = unwritten(name, std::ssize(values), sizeof(T));
    std::memcpy(allocation.bytes.data(), values.data(), allocation.bytes.size());
    allocation.mark_written(0, std::ssize(allocation.bytes));
    return allocation;
  }
  Allocation& unwritten(const std::string& name, std::int64_t count, int element_bytes = 4);

  template <class... Values>
  Plan plan(const std::string& kernel, int blocks, int threads, Values... values) const {
    const auto argument = [](const auto& value) {
      const auto bytes = std::as_bytes(std::span(&value, 1));
      return Argument{.value = {bytes.begin(), bytes.end()}};
    };
    return {.programs = {program},
            .launches = {{0, kernel, {blocks}, {threads}, 0, {argument(values)...}}},
            .result = -1,
            .is_from_program = true};
  }

  template <class... Values>
  CheckReport check(const std::string& kernel, int blocks, int threads, Values... values) {
    const Plan stated = plan(kernel, blocks, threads, values...);
    return check_launch(PreparedLaunch(stated, 0, memory));
  }

  ProgramPtr program;
  DeviceMemory memory;
};

template <class T>
std::vector<T> values_in(const Allocation& allocation) {
  std::vector<T> values(allocation.bytes.size() / sizeof(T));
  std::memcpy(values.data(), allocation.bytes.data(), allocation.bytes.size());
  return values;
}

/// "race: thread 0 ...", for each fault.
std::vector<std::string> faults_in(const CheckReport& report);

}  // namespace wg
