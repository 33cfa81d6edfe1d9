#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace wg {

/// Notices when any of some files is written, replaced or removed. It polls by name, which also
/// works for a save by rename, through a link, and on a network's file system.
class FileWatch {
 public:
  /// `wake` runs on another thread, once a change has come to rest.
  FileWatch(std::vector<std::string> paths, std::function<void()> wake);

  const std::vector<std::string>& paths() const { return paths_; }
  /// Whether there has been a change since the last call.
  bool take_change() { return changed_.exchange(false); }

 private:
  std::vector<std::string> paths_;
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace wg
