#include <cstdlib>

#include "gpu/cuda_launcher_link.hpp"
#include "gpu/cuda_runners.hpp"

namespace wg {
namespace {

class ChildRunner final : public Runner {
  using Kind = LauncherRequest::Kind;

 public:
  explicit ChildRunner(Stream& stream) : stream_(stream) {}

  RunResult run(const Plan& plan, const RunOptions& options) override {
    const Plan loadable = stream_.builds().loadable(plan, options.stop);
    return with_launcher([&] { return launch(prepared(Kind::Run, loadable, options), options); });
  }

  const void* result() const override { return result_.get(); }

  std::vector<KernelFacts> kernel_facts(const Plan& plan) override {
    const Plan loadable = stream_.builds().loadable(plan);
    return with_launcher(
        [&] { return link_->ask(link_->request_for(Kind::Facts, loadable)).facts; });
  }

  std::vector<BlockStamp> stamp(const Plan& plan, int pass, const RunOptions& options) override {
    const Plan loadable = stream_.builds().loadable(plan, options.stop);
    const KernelFacts timed = kernel_facts(loadable).at(pass);
    const Plan stamped =
        stream_.builds().stamped(loadable, pass, timed.resources.registers, options.stop);
    const std::size_t blocks = plan.launches[pass].grid.count();
    const MemoryFile file(blocks * sizeof(BlockStamp));
    RunOptions twice = options;  // as a warm-up comes first
    twice.patience_ms *= 2;
    with_launcher([&] {
      LauncherRequest request = prepared(Kind::Stamp, stamped, options);
      request.pass = pass;
      request.resident_blocks = timed.resident_blocks;
      return launch(std::move(request), twice, file.descriptor());
    });
    const auto* stamps = reinterpret_cast<const BlockStamp*>(file.bytes().data());
    return {stamps, stamps + blocks};
  }

  void release() override {
    try {
      if (link_) link_->ask({.kind = Kind::Release});
      end_loan();
    } catch (const LaunchError&) {
      end_launcher();  // which frees as much
      end_loan();
    }
  }

  void start_early() override {
    if (!link_) link_.emplace();
  }

  std::optional<int> process_id() const override {
    return link_ ? std::optional(link_->process_id()) : std::nullopt;
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> with_launcher(const Work& work) {
    stream_.context().make_current();
    start_early();
    try {
      return work();
    } catch (...) {
      if (!link_->is_usable()) end_launcher();
      throw;
    }
  }

  void end_launcher() {
    link_.reset();
    is_lent_ = false;
  }

  /// Loads and uploads in a request of their own, so that they count against no launch's patience.
  LauncherRequest prepared(Kind kind, const Plan& plan, const RunOptions& options) {
    lend_result(plan.result_buffer().bytes());
    LauncherRequest request = link_->request_for(Kind::Prepare, plan);
    request.cache = options.cache;
    request.fill = options.fill.value_or(0);
    if (link_->take_news() || kind == Kind::Stamp) link_->ask(request);
    request.kind = kind;
    return request;
  }

  RunResult launch(LauncherRequest request, const RunOptions& options, int descriptor = -1) {
    const std::size_t bytes = request.plan.result_buffer().bytes();
    RunResult result = link_->launch(std::move(request), options, descriptor);
    void* to = options.result_to != nullptr ? options.result_to : result_.get();
    const void* from = on_host_ ? on_host_->bytes().data() : result_.get();
    if (to != from) {
      stream_.copy(to, from, bytes);
      stream_.finish();
    }
    return result;
  }

  void lend_result(std::size_t bytes) {
    // The driver shares whole pages of this size, and smaller allocations have neighbours in
    // theirs.
    constexpr std::size_t page_bytes = std::size_t{2} << 20;
    bytes = divide_up(std::max<std::size_t>(bytes, 1), page_bytes) * page_bytes;
    if (bytes != result_bytes_) {
      end_loan();
      result_ = allocate_result(bytes);
      result_bytes_ = bytes;
    }
    if (is_lent_) return;
    tries_ipc_ = tries_ipc_ && lend_through_ipc();
    if (!tries_ipc_) {
      if (!on_host_) pinned_ = stream_.context().try_to_pin(on_host_.emplace(bytes).bytes());
      link_->ask({.kind = Kind::Lend, .bytes = bytes}, on_host_->descriptor());
    }
    is_lent_ = true;
  }

  GpuAllocation allocate_result(std::size_t bytes) {
    try {
      return stream_.context().allocate(bytes);
    } catch (const GpuError& error) {
      if (error.kind != GpuError::Kind::OutOfMemory) throw;
      link_->ask({.kind = Kind::Release});  // an earlier plan's buffers may be in the way
      return stream_.context().allocate(bytes);
    }
  }

  bool lend_through_ipc() {
    CUipcMemHandle handle{};
    if (driver().cuIpcGetMemHandle(&handle, address_of(result_.get())) != CUDA_SUCCESS)
      return false;
    try {
      link_->ask({.kind = Kind::Lend,
                  .bytes = result_bytes_,
                  .ipc_handle = {handle.reserved, sizeof handle.reserved}});
      return true;
    } catch (const LaunchError&) {
      if (!link_->is_usable()) throw;
      return false;
    }
  }

  /// The launcher must let go of the memory before it is freed.
  void end_loan() {
    if (is_lent_) link_->ask({.kind = Kind::Lend});
    is_lent_ = false;
    pinned_.reset();
    on_host_.reset();
    result_.reset();
    result_bytes_ = 0;
  }

  Stream& stream_;
  bool tries_ipc_ = std::getenv(no_ipc_variable) == nullptr;
  GpuAllocation result_;
  std::size_t result_bytes_ = 0;
  std::optional<MemoryFile> on_host_;  ///< where the launcher cannot write `result_` itself
  GpuAllocation pinned_;
  bool is_lent_ = false;
  std::optional<LauncherLink> link_;  ///< last, so that it ends before the memory that it borrows
};

}  // namespace

std::unique_ptr<Runner> make_child_runner(Stream& stream) {
  return std::make_unique<ChildRunner>(stream);
}

}  // namespace wg
