#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "drawing/drawing.hpp"
#include "model/card.hpp"

namespace wg {

class GpuError : public std::runtime_error {
 public:
  enum class Kind {
    OutOfMemory,  ///< smaller work may still run
    Other,        ///< `Device::is_usable` tells whether it has ended CUDA for the process
  };
  GpuError(Kind kind, const std::string& message) : std::runtime_error(message), kind(kind) {}
  Kind kind;
};

/// Owns device or pinned memory. It must end before its `Device`.
using GpuAllocation = std::unique_ptr<void, std::function<void(void*)>>;

/// What the L2 cache holds when a timed launch starts.
enum class Cache { Warm, Flushed };

class Runner;

/// One GPU and one stream on it, for one thread at a time. Calls return once their work is done,
/// and throw `GpuError`. Times come from events on the stream.
class Device {
 public:
  virtual ~Device() = default;

  virtual const Card& card() const = 0;
  /// False after an error that has ended CUDA for this process. It does not throw.
  virtual bool is_usable() = 0;

  virtual GpuAllocation allocate(std::size_t bytes) = 0;
  virtual GpuAllocation allocate_pinned(std::size_t bytes) = 0;
  virtual void fill(void* memory, unsigned char byte, std::size_t bytes) = 0;
  /// Copies in any direction, and returns the milliseconds taken.
  virtual double copy(void* to, const void* from, std::size_t bytes, Cache cache = Cache::Warm) = 0;

  /// For built-in kernels, which run in this process. Either runner must end before the device.
  virtual std::unique_ptr<Runner> local_runner() = 0;
  /// For users' kernels. The child starts on first use, and again after each failure.
  virtual std::unique_ptr<Runner> child_runner() = 0;
  /// `draw_result` for elements and pixels that are both in device memory.
  virtual Drawn draw(const Buffer& result, const Layout& layout, const void* elements,
                     void* pixels) = 0;

  /// Times a kernel that waits `wait_ms` by the GPU's own clock: the test of the timer.
  virtual double time_wait(double wait_ms) = 0;
  /// Runs nothing but multiply-adds, and returns GFLOP/s.
  virtual double measure_gflops() = 0;
  /// The rate at which the SMs count cycles just now.
  virtual double measure_clock_mhz() = 0;
  /// Aborts a kernel, which ends CUDA for the process as an illegal access does. For testing.
  virtual void crash() = 0;
};

/// Turing. CUDA 13 makes code for nothing older.
constexpr int oldest_arch = 75;

/// Why CUDA works here, or does not.
struct CudaSetup {
  enum class State { Ready, NotBuilt, NoDriver, OldDriver, NoDevice, OldCard, NoCode, Failed };
  State state = State::NotBuilt;
  int driver_version = 0;   ///< as CUDA writes it: 13000 for 13.0
  int toolkit_version = 0;  ///< of the compiler that made the kernels; 0 in a build without CUDA
  std::string detail;       ///< the card that is too old, or what failed

  /// The cause and the cure in plain words; empty when ready.
  std::string explanation() const;
};

/// "13.0" for 13000.
std::string cuda_version_text(int version);

struct OpenedDevice {
  CudaSetup setup;
  std::unique_ptr<Device> device;  ///< null unless the setup is ready
};

OpenedDevice open_device();

}  // namespace wg
