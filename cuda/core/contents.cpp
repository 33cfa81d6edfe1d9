#include "core/contents.hpp"

#include <atomic>
#include <map>

namespace wg {

Contents::Contents(std::size_t bytes, Make make) : size_(bytes), make_(std::move(make)) {
  static std::atomic<std::uint64_t> made = 0;
  id_ = ++made;
}

const MemoryFile& Contents::file() const {
  const std::lock_guard lock(mutex_);
  if (!file_) {
    auto file = std::make_unique<MemoryFile>(size_);
    make_(file->bytes());
    make_ = nullptr;
    file_ = std::move(file);
  }
  return *file_;
}

ContentsPtr shared_contents(const std::string& key, std::size_t bytes, Contents::Make make) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::size_t>, std::weak_ptr<const Contents>> held;
  const std::lock_guard lock(mutex);
  std::erase_if(held, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const Contents>& slot = held[{key, bytes}];
  ContentsPtr contents = slot.lock();
  if (!contents) slot = contents = std::make_shared<Contents>(bytes, std::move(make));
  return contents;
}

}  // namespace wg
