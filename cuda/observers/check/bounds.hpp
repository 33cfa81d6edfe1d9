#pragma once

#include "observers/check/fault.hpp"

namespace wg::check {

Fault fault_of(const RunFault& fault, const ptx::Module& module);

/// Logs what the emulator finds by itself: accesses that are out of bounds or misaligned, and
/// whatever ends a block.
class Bounds final : public Observer {
 public:
  Bounds(const PreparedLaunch& launch, FaultLog& log) : launch_(launch), log_(log) {}

  void on_fault(const RunFault& fault) override;

 private:
  const PreparedLaunch& launch_;
  FaultLog& log_;
  ByRegion<std::optional<int>> sides_;
};

}  // namespace wg::check
