// The compiler's child processes, from both ends.

#include <atomic>
#include <mutex>

#include "compile/compile.hpp"
#include "compile/disk_cache.hpp"
#include "compile/hash.hpp"
#include "compile/nvrtc.hpp"
#include "core/archive.hpp"
#include "platform/child.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

/// Changes with the members of `NvrtcOutput`.
constexpr const char* cache_format = "1";
constexpr int stores_between_trims = 64;

/// Each caller gets a child to itself, and a few stay up for the next.
class IdleCompilers {
 public:
  /// Null where there is none.
  std::unique_ptr<Child> take() {
    const std::scoped_lock lock(mutex_);
    if (children_.empty()) return nullptr;
    std::unique_ptr<Child> child = std::move(children_.back());
    children_.pop_back();
    return child;
  }

  void put_back(std::unique_ptr<Child> child) {
    const std::scoped_lock lock(mutex_);
    if (children_.size() < 4) children_.push_back(std::move(child));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> children_;
};

std::string ask_a_child(const Message& request, std::chrono::steady_clock::time_point deadline,
                        const std::stop_token& stop) {
  static IdleCompilers idle;
  for (;;) {
    std::unique_ptr<Child> child = idle.take();
    const bool is_fresh = !child;
    if (is_fresh) child = std::make_unique<Child>(compiler_role);
    try {
      const auto left = deadline - std::chrono::steady_clock::now();
      Message answer =
          child->ask(request, std::chrono::ceil<std::chrono::milliseconds>(left), stop);
      idle.put_back(std::move(child));
      return std::move(answer.bytes);
    } catch (const ChildError& error) {
      // An old child may have ended for reasons of its own.
      if (is_fresh || error.kind != ChildError::Kind::Ended) throw;
    }
  }
}

}  // namespace

NvrtcOutput ask_nvrtc(const NvrtcInput& input, std::chrono::steady_clock::time_point deadline,
                      const std::stop_token& stop) {
  const Message request{to_archive(input)};
  const std::string key = hash_of(cache_format + compiler_identity() + request.bytes);
  const DiskCache cache = DiskCache::of_user();
  NvrtcOutput output;
  if (std::optional<std::string> kept = cache.find(key)) {
    from_archive(std::move(*kept), output);
    return output;
  }
  const std::string answer = ask_a_child(request, deadline, stop);
  from_archive(answer, output);
  if (output.is_repeatable) {
    cache.store(key, answer);
    static std::atomic<unsigned> stores = 0;
    if (stores++ % stores_between_trims == 0) cache.trim();
  }
  return output;
}

int serve_compiler() {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  limit_own_memory(std::uint64_t{4} << 30);
#endif
  compiler_info();
  // NVRTC looks for headers in the working folder, and puts its name in the PTX.
  std::error_code error;
  std::filesystem::current_path(top_folder(), error);
  if (error) return 1;
  while (std::optional<Message> request = next_request()) {
    NvrtcInput input;
    from_archive(std::move(request->bytes), input);
    answer_request({to_archive(run_nvrtc(input))});
  }
  return 0;
}

}  // namespace wg
