// The device code that a program has registered.
#pragma once

#include <unordered_map>

#include "emulator/device_memory.hpp"
#include "ptx/module.hpp"
#include "runtime/device/host.hpp"
#include "runtime/device/launch_times.hpp"

namespace wg::runtime {

/// The device code of one .cu file.
struct Module {
  ProgramPtr optimized;
  ProgramPtr unoptimized;  ///< may be null
};

struct Kernel {
  const Module* module = nullptr;
  const Signature* signature = nullptr;
  const ptx::Function* function = nullptr;
  const std::string* name = nullptr;  ///< lasts as long as the `ProgramRun`
  std::int64_t max_dynamic_shared_bytes = 0;
  int summary = -1;  ///< in `ProgramRun::kernels`, once it has been launched
  LaunchTimes times;
};

/// Each is found by the address that stands for it in the program.
struct Kernels {
  std::map<Address, Module> modules;
  std::unordered_map<Address, Kernel> kernels;
  std::unordered_map<Address, Allocation*> variables;
};

}  // namespace wg::runtime
