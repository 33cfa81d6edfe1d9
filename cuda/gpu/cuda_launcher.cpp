// The child process that launches users' kernels.
#include <fmt/core.h>

#include <cstdio>
#include <cstring>

#include "gpu/cuda_executor.hpp"
#include "gpu/cuda_launcher_messages.hpp"
#include "platform/child.hpp"
#include "platform/output_pipe.hpp"

namespace wg {
namespace {

std::string explain_failure(const DriverError& error) {
  switch (error.status) {
    case CUDA_ERROR_ASSERT:
      return "An assert in the kernel failed on the GPU.";
    case CUDA_ERROR_ILLEGAL_ADDRESS:
      return "The kernel read or wrote memory outside its buffers on the GPU. Check each index "
             "against its buffer's size.";
    case CUDA_ERROR_MISALIGNED_ADDRESS:
      return "The kernel used a misaligned address on the GPU. A value's address must be a "
             "multiple of its size: 16 bytes for a float4.";
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
      return "The kernel overflowed its stack on the GPU. Look for deep recursion.";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
      return "The kernel ran so long that the display's watchdog stopped it.";
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
      return fmt::format("The kernel crashed on the GPU, as a call of __trap() makes it do: {}.",
                         error.what());
    default:
      return fmt::format("The GPU could not run the kernel: {}.", error.what());
  }
}

class Launcher {
 public:
  bool is_usable() const { return stream_.is_usable(); }

  LauncherAnswer serve(LauncherRequest request, int descriptor) {
    using Kind = LauncherRequest::Kind;
    for (const std::uint64_t id : request.ended_contents) contents_.erase(id);
    for (const std::string& hash : request.ended_programs) programs_.erase(hash);
    const RunOptions options{
        .cache = request.cache, .result_to = lent_on_device_.get(), .fill = request.fill};
    LauncherAnswer answer;
    switch (request.kind) {
      case Kind::Begin:
        print_to(descriptor);
        break;
      case Kind::AddProgram:
        add_program(std::make_shared<Program>(std::move(*request.program)));
        break;
      case Kind::AddContents:
        add_contents(request.contents_ids.at(0), descriptor, request.bytes);
        break;
      case Kind::Lend:
        borrow(request, descriptor);
        break;
      case Kind::Prepare:
        executor_.prepare(workload_of(request), options);
        stream_.finish();
        break;
      case Kind::Run:
        answer.kernel_ms = executor_.run(workload_of(request), options);
        deliver(request.plan.result_buffer().bytes());
        break;
      case Kind::Facts:
        answer.facts = executor_.kernel_facts(workload_of(request).plan);
        break;
      case Kind::Stamp:
        stamp(request, options, descriptor);
        break;
      case Kind::Release:
        executor_.release();
        break;
    }
    return answer;
  }

 private:
  void add_program(const ProgramPtr& program) { programs_[program->hash] = program; }

  void add_contents(std::uint64_t id, int descriptor, std::size_t bytes) {
    const auto mapping = std::make_shared<Mapping>(Mapping::copy_on_write(descriptor, bytes));
    contents_[id] = {id, mapping->bytes(), mapping};
  }

  Workload workload_of(const LauncherRequest& request) const {
    Workload work{request.plan};
    for (const std::string& hash : request.program_hashes) {
      work.plan.programs.push_back(programs_.at(hash));
    }
    for (const std::uint64_t id : request.contents_ids) {
      work.uploads.push_back(id == 0 ? Upload{} : contents_.at(id));
    }
    return work;
  }

  void borrow(const LauncherRequest& request, int descriptor) {
    lent_on_device_.reset();
    pinned_.reset();
    lent_on_host_ = {};
    if (request.bytes == 0) return;
    if (request.ipc_handle.empty()) {
      lent_on_host_ = Mapping::shared(descriptor, request.bytes);
      pinned_ = stream_.context().try_to_pin(lent_on_host_.bytes());
      return;
    }
    CUipcMemHandle handle{};
    request.ipc_handle.copy(handle.reserved, sizeof handle.reserved);
    CUdeviceptr address = 0;
    WG_CUDA(cuIpcOpenMemHandle(&address, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    lent_on_device_ = stream_.context().own(
        pointer_to(address), [](void* lent) { driver().cuIpcCloseMemHandle(address_of(lent)); });
  }

  void deliver(std::size_t bytes) {
    if (lent_on_device_) return;
    stream_.copy(lent_on_host_.bytes().data(), executor_.result(), bytes);
    stream_.finish();
  }

  void stamp(const LauncherRequest& request, const RunOptions& options, int descriptor) {
    const std::size_t blocks = request.plan.launches.at(request.pass).grid.count();
    const Mapping stamps = Mapping::shared(descriptor, blocks * sizeof(BlockStamp));
    executor_.stamp(workload_of(request), options, request.pass, request.resident_blocks,
                    {reinterpret_cast<BlockStamp*>(stamps.bytes().data()), blocks});
    deliver(request.plan.result_buffer().bytes());
  }

  Stream stream_;
  Executor executor_{stream_};
  std::map<std::string, ProgramPtr> programs_;
  std::map<std::uint64_t, Upload> contents_;
  GpuAllocation lent_on_device_;
  Mapping lent_on_host_;
  GpuAllocation pinned_;
};

LauncherAnswer answer_or_failure(const std::function<LauncherAnswer()>& work) {
  using Outcome = LauncherAnswer::Outcome;
  try {
    return work();
  } catch (const DriverError& error) {
    if (error.kind == GpuError::Kind::OutOfMemory) return {Outcome::OutOfMemory, error.what()};
    return {Outcome::Failed, explain_failure(error)};
  } catch (const std::bad_alloc&) {
    return {Outcome::OutOfMemory, "out of host memory"};
  } catch (const std::exception& error) {
    return {Outcome::Failed, error.what()};
  }
}

}  // namespace

int serve_launcher() {
  std::optional<Launcher> launcher;
  const LauncherAnswer started = answer_or_failure([&] {
    launcher.emplace();
    return LauncherAnswer{};
  });
  while (std::optional<Message> message = next_request()) {
    const UniqueFd file(message->descriptors.empty() ? -1 : message->descriptors.front());
    LauncherAnswer answer = !launcher ? started : answer_or_failure([&] {
      return launcher->serve(request_from(std::move(message->bytes)), file.get());
    });
    if (answer.outcome != LauncherAnswer::Outcome::Done) {
      answer.is_usable = launcher && launcher->is_usable();
    }
    // A full pipe drops the rest, and that must not hold for the next run.
    std::fflush(stdout);
    std::clearerr(stdout);
    answer_request({to_bytes(answer)});
  }
  return 0;
}

}  // namespace wg
