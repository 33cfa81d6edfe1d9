#pragma once

#include <span>
#include <stop_token>

#include "emulator/faults.hpp"
#include "kernel/launch.hpp"

namespace wg {

/// What to keep of a block's run. Each part is optional.
struct Watch {
  BlockObserver* observer = nullptr;
  std::vector<Fault>* faults = nullptr;
  std::span<Damage> damage;  ///< one entry an output pixel
};

/// Runs one block of a `Build::Emulated` launch on the calling thread.
void run_block(const Launch& launch, Point block, const Watch& watch);

struct Emulation {
  std::vector<Fault> faults;
  std::vector<Damage> damage;
};

/// Runs every block of every launch. With one thread, a faulty kernel's outcome is repeatable.
Emulation emulate(const Plan& plan, Extent size, int threads, const std::stop_token& stop = {});

}  // namespace wg
