// Runs plans in this process: all of the local runner, and the launcher's half of the child runner.
#pragma once

#include "core/stored_pointers.hpp"
#include "gpu/cuda_loaded_program.hpp"
#include "gpu/cuda_textures.hpp"

namespace wg {

/// A plan whose programs are loadable. Its buffers' own `contents` are not read.
struct Workload {
  Plan plan;
  std::vector<Upload> uploads;  ///< one for each buffer
};

/// Of `RunOptions`, it heeds `cache`, `result_to` and `fill`.
class Executor {
 public:
  explicit Executor(Stream& stream);

  /// Loads, allocates and uploads. `run` and `stamp` do so too where they must.
  void prepare(const Workload& work, const RunOptions& options);
  /// Returns the launches' milliseconds.
  double run(const Workload& work, const RunOptions& options);
  const void* result() const { return result_.get(); }
  std::vector<KernelFacts> kernel_facts(const Plan& plan);
  /// `pass` is a stamped build, and is held to `resident` blocks per SM. Fills `stamps`, which has
  /// one for each block.
  void stamp(const Workload& work, const RunOptions& options, int pass, int resident,
             std::span<BlockStamp> stamps);
  void release();

 private:
  /// A launch as the driver takes it.
  struct Call {
    LoadedProgram* program = nullptr;
    CUfunction kernel = nullptr;
    std::int64_t shared_bytes = 0;
    std::vector<void*> addresses;
    std::vector<std::vector<std::byte>> values;
    std::vector<void*> arguments;  ///< which point into those two
  };
  /// Where a workload is on the card.
  struct Placement {
    std::vector<LoadedProgram*> programs;
    std::vector<void*> memory;    ///< for each buffer, but null for a variable that is no result
    std::vector<Upload> sources;  ///< for each buffer, what it is set back from
    std::vector<Call> calls;
    TextureObjects textures;
  };

  std::vector<LoadedProgram*> load(const Plan& plan);
  Placement place(const Workload& work, const RunOptions& options);
  void place_buffers(const Workload& work, void* result_to, Placement& placed);
  /// Has the buffers that hold pointers set back from copies in which those point to the card's.
  PointerMap move_stored_pointers(const Workload& work, Placement& placed);
  Call make_call(const Plan& plan, const Launch& launch, const PointerMap& pointers,
                 Placement& placed) const;
  void set_back(const Plan& plan, const RunOptions& options, const Placement& placed);
  void queue_launches(const Plan& plan, Placement& placed);
  void collect_result(const Plan& plan, const Placement& placed);

  Stream& stream_;
  std::list<LoadedProgram> programs_;  ///< the latest used first
  BufferPool pool_;
  GpuAllocation result_;
  std::int64_t result_bytes_ = 0;
  std::uint64_t moved_id_ = UINT64_MAX;  ///< counts down, so that no `Contents` has the same
};

}  // namespace wg
