#pragma once

#include "emulator/emulator.hpp"
#include "emulator/run/warp.hpp"

namespace wg::emu {

/// What all blocks of a launch share.
struct LaunchState {
  const Plan* plan = nullptr;
  int pass = 0;
  std::shared_ptr<const ptx::Module> module;
  std::shared_ptr<const Code> code;
  std::vector<std::vector<std::byte>> arguments;  ///< as the kernel reads them
  std::map<int, std::uint64_t> variables;         ///< the addresses of those that the kernel names
  std::unique_ptr<RegionTable> regions;
  Windows windows;               ///< those of shared and local memory have no bytes yet
  std::int64_t stack_bytes = 0;  ///< of each thread

  const Program& program() const { return plan->program(pass); }
  const Launch& launch() const { return plan->launches[pass]; }
};

}  // namespace wg::emu
