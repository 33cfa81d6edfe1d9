#pragma once

#include "gpu/buffer_pool.hpp"
#include "gpu/cuda_stream.hpp"

namespace wg {

/// A module, and what its `__constant__` and `__device__` variables hold.
class LoadedProgram {
 public:
  LoadedProgram(Stream& stream, ProgramPtr program);

  const Module& module() const { return module_; }
  /// The memory of the variable that `buffer` fills; empty where this program has none.
  std::span<std::byte> variable_of(const Buffer& buffer) const;

  /// Queues what gives each variable its buffer's contents, or else its first value. `sources` has,
  /// for each buffer, where the contents are: on the host, or on the device.
  void set_variables(const Plan& plan, const std::vector<Upload>& sources);
  /// Queues a copy of each `__device__` variable that both programs have.
  void take_variables_from(const LoadedProgram& other);

 private:
  struct Slot {
    const Variable* variable;
    std::span<std::byte> memory;
    GpuAllocation first_value;      ///< null for zeros
    std::uint64_t contents_id = 0;  ///< that it is known to hold
    std::size_t changed_bytes = 0;  ///< past these, it has its first value
  };

  void set_back(const Slot& slot, std::size_t from, std::size_t to);

  Stream& stream_;
  Module module_;
  std::vector<Slot> slots_;
};

}  // namespace wg
