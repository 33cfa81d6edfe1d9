#include "compile/disk_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include "compile/packing.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace wg {

namespace fs = std::filesystem;

DiskCache DiskCache::of_user() {
  constexpr std::uintmax_t max_bytes = std::uintmax_t{256} << 20;
  const fs::path cache = cache_folder();
  return {cache.empty() ? cache : cache / "kernels", max_bytes};
}

std::optional<std::string> DiskCache::find(const std::string& key) const {
  std::error_code error;
  if (folder_.empty() || !fs::is_regular_file(folder_ / key, error)) return std::nullopt;
  fs::last_write_time(folder_ / key, fs::file_time_type::clock::now(), error);
  std::ostringstream bytes;
  bytes << std::ifstream(folder_ / key, std::ios::binary).rdbuf();
  return unpacked(bytes.view());
}

void DiskCache::store(const std::string& key, std::string_view bytes) const {
  if (folder_.empty()) return;
  std::error_code error;
  fs::create_directories(folder_, error);
  const fs::path draft = folder_ / fmt::format("{}.{}", key, thread_number());
  std::ofstream file(draft, std::ios::binary);
  if (!file) return;
  file << packed(bytes);
  file.close();
  if (file) fs::rename(draft, folder_ / key, error);
  fs::remove(draft, error);
}

void DiskCache::trim() const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder_, error), end; at != end; at.increment(error)) {
    const std::uintmax_t bytes = at->file_size(error);
    if (!error) entries.push_back({at->last_write_time(error), bytes, at->path()});
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > max_bytes_) fs::remove(entry.path, error);
  }
}

}  // namespace wg
