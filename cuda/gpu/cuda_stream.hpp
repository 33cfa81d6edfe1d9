#pragma once

#include <array>

#include "gpu/cuda_module.hpp"
#include "gpu/machine_code.hpp"

namespace wg {

/// One stream on the card, and the timing of work on it. `fill`, `copy` and `launch` only queue
/// theirs. The calling thread must have made `context()` current.
class Stream {
 public:
  Stream();

  const Context& context() const { return context_; }
  const Card& card() const { return card_; }
  CardBuilds& builds() { return builds_; }
  /// One of the kernels in probes.cu.
  CUfunction probe(const std::string& name) const { return probes_.kernel(name); }

  void fill(void* memory, unsigned char byte, std::size_t bytes);
  void copy(void* to, const void* from, std::size_t bytes);
  void copy_rows(const CUDA_MEMCPY2D& rows);
  /// `arguments` points to a pointer to each.
  void launch(CUfunction kernel, Dim3 grid, Dim3 block, std::int64_t shared_bytes,
              void** arguments);
  /// Likewise, with all its blocks resident at once.
  void launch_cooperative(CUfunction kernel, Dim3 grid, Dim3 block, std::int64_t shared_bytes,
                          void** arguments);
  template <class... Arguments>
  void launch_with(CUfunction kernel, int blocks, int threads, std::int64_t shared_bytes,
                   Arguments... arguments) {
    std::array<void*, sizeof...(Arguments)> pointers{static_cast<void*>(&arguments)...};
    launch(kernel, {blocks}, {threads}, shared_bytes, pointers.data());
  }
  /// Waits for all that is queued.
  void finish();
  /// False after an error that has ended CUDA for this process.
  bool is_usable() const;

  /// Whether the card waits until all of the work is queued, so that the host's share is not timed.
  /// Work that blocks the host, as a copy of pageable memory does, cannot be held.
  enum class Hold : bool { No, Yes };
  /// Runs what `queue_work` queues, and returns its milliseconds.
  double timed(Cache cache, const std::function<void()>& queue_work, Hold hold = Hold::Yes);

 private:
  void flush_l2();
  void open_gate();

  Context context_;
  Card card_ = read_card();
  CardBuilds builds_;
  Module probes_;
  CUfunction gate_ = probes_.kernel("gate");
  Owned<CUstream> stream_ = context_.make_stream();
  Owned<CUevent> start_ = context_.make_event();
  Owned<CUevent> stop_ = context_.make_event();
  GpuAllocation gates_opened_ = context_.allocate_pinned(sizeof(unsigned));
  unsigned gates_queued_ = 0;
  GpuAllocation flush_buffer_;
};

int driver_version();

}  // namespace wg
