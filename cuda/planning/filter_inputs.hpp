#pragma once

#include "planning/kernel_file.hpp"

namespace wg {

/// What a filter works out for its kernels. Parameters, variables, macros and `//@` lines take
/// these by name, and the filter's numeric parameters too.
struct FilterInputs {
  std::map<std::string, Number> numbers;
  std::map<std::string, std::string> bytes;  ///< tables, and structs that are passed by value
  bool stores_floats = false;                ///< whatever type the kernel gives its result
  std::string instance;  ///< follows the name of a kernel that is built for several macros
  /// A built-in file that runs afterwards, and the name under which it reads this one's result.
  std::optional<KernelFile> next_file;
  std::string next_input;

  template <class T>
  void add_value(const std::string& name, const T& value) {
    bytes[name].assign(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void add_table(const std::string& name, const std::vector<float>& values) {
    bytes[name].assign(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
  }
  void add_whole(const std::string& name, std::int64_t value) {
    numbers[name] = {static_cast<double>(value)};
  }
  void add_real(const std::string& name, double value) { numbers[name] = {value, false}; }
};

}  // namespace wg
