// Plans for kernels that take `(T* out, const T* in)`, or less, and ways to run them.
#pragma once

#include <gmock/gmock.h>

#include <cstring>

#include "emulator/emulator.hpp"
#include "gpu/device.hpp"

namespace wg {

ProgramPtr compiled(const std::string& text, bool as_written = false);
/// A kernel `k(out)` with `body` as its PTX, and the pointer in `%out`.
ProgramPtr assembled(const std::string& body);

Buffer buffer_of_bytes(std::string name, std::span<const std::byte> bytes);

/// Of the program's first kernel. `out` starts as zeros, and is the result.
Plan plan_for(const ProgramPtr& program, Dim3 grid, Dim3 block, std::size_t out_bytes,
              std::span<const std::byte> in = {});

template <class T>
std::span<const std::byte> bytes_of_all(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

template <class T>
std::vector<T> elements_in(std::span<const std::byte> bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

/// Runs a plan in the emulator on one thread, and keeps what it hears.
class Emulation : public Observer {
 public:
  explicit Emulation(Plan plan, unsigned events = 0);

  struct SeenAccess {
    Region region;
    AccessKind kind;
    int line;
    LaneMask lanes;
    std::uint32_t lowest;
  };
  struct SeenFault : RunFault {
    std::string region_name;
  };

  unsigned wants() const override { return events_; }
  void on_access(const Access& access) override;
  void on_branch(const Branch& branch) override { branches.push_back(branch); }
  void on_arrival(const Arrival& arrival) override { arrivals.push_back(arrival); }
  void on_release() override { ++releases; }
  void on_warp_sync(const WarpSync& sync) override { syncs.push_back(sync); }
  void on_stretch(const Stretch& stretch) override { stretches.push_back(stretch); }
  void on_fault(const RunFault& fault) override;
  void on_print(std::string_view text) override { printed += text; }

  template <class T>
  std::vector<T> out() const {
    return elements_in<T>(memory.buffer(plan.result));
  }

  Plan plan;
  DeviceMemory memory;
  bool completed = true;
  std::vector<SeenAccess> accesses;
  std::vector<Branch> branches;
  std::vector<Arrival> arrivals;
  int releases = 0;
  std::vector<WarpSync> syncs;
  std::vector<Stretch> stretches;
  std::vector<SeenFault> faults;
  std::string printed;

 private:
  unsigned events_;
};

std::vector<std::byte> result_on_gpu(Device& device, const Plan& plan);

enum class RigEngine : std::uint8_t { Optimised, AsWritten, Gpu };

/// A test that holds in the emulator for both builds, and on a GPU.
class EveryEngine : public testing::TestWithParam<RigEngine> {
 protected:
  void SetUp() override;

  ProgramPtr program(const std::string& text) const {
    return compiled(text, GetParam() == RigEngine::AsWritten);
  }
  std::vector<std::byte> result(const Plan& plan) const;

  /// Of one block.
  template <class T>
  std::vector<T> run(const std::string& text, Dim3 block, std::size_t count,
                     const std::vector<T>& in = {}) const {
    return elements_in<T>(
        result(plan_for(program(text), {}, block, count * sizeof(T), bytes_of_all(in))));
  }

 private:
  std::unique_ptr<Device> device_;
};

/// A test that holds in the emulator for both builds, and must not reach a GPU.
class BothBuilds : public testing::TestWithParam<bool> {
 protected:
  /// One block, with `count` ints in `out`.
  static Plan plan(const std::string& text, Dim3 block, std::size_t count = 64) {
    return plan_for(compiled(text, GetParam()), {}, block, count * sizeof(int));
  }
};

template <class Function>
auto table_of(int count, Function value_at) {
  std::vector<decltype(value_at(0))> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) values.push_back(value_at(i));
  return values;
}

}  // namespace wg
