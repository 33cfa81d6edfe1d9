#pragma once

#include "runtime/device/device.hpp"

namespace wg::runtime {

/// Memory from `cudaHostRegister` lives in the program's process. While this object lasts, such
/// memory is fetched from there when a kernel first uses it.
class RegisteredMemory {
 public:
  explicit RegisteredMemory(Device& device);
  RegisteredMemory(const RegisteredMemory&) = delete;
  ~RegisteredMemory() { device_.allocations.memory().on_registered_use = nullptr; }

  /// Sends back only the bytes that have changed, since other host threads may be using the rest.
  void write_back() const;

 private:
  Device& device_;
  std::map<Allocation*, std::vector<std::byte>> fetched_;  ///< the bytes as they were then
};

}  // namespace wg::runtime
