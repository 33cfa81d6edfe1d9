#include "files/file_watch.hpp"

#include <condition_variable>
#include <utility>
#include "platform/files.hpp"

namespace wg {
namespace {

std::vector<FileStamp> stamps_of(const std::vector<std::string>& paths) {
  std::vector<FileStamp> stamps;
  stamps.reserve(paths.size());
  for (const std::string& path : paths) stamps.push_back(file_stamp(path));
  return stamps;
}

}  // namespace

FileWatch::FileWatch(std::vector<std::string> paths, std::function<void()> wake)
    : paths_(std::move(paths)) {
  thread_ = std::jthread([this, wake = std::move(wake),
                          told = stamps_of(paths_)](const std::stop_token& stop) mutable {
    constexpr std::chrono::milliseconds period{60};
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    for (auto last = told;
         !sleep.wait_for(lock, stop, period, [&] { return stop.stop_requested(); });) {
      // Two looks must agree, so that a file is not read while it is being written.
      try {
        const auto before = std::exchange(last, stamps_of(paths_));
        if (before != last || last == told) continue;
        told = last;
      } catch (const std::bad_alloc&) {
        continue;  // the next look will do
      }
      changed_ = true;
      wake();
    }
  });
}

}  // namespace wg
