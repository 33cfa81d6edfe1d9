#include "platform/supervisor/folder_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "platform/supervisor/proc_file.hpp"

namespace wg {
namespace {

/// Each level of a walk holds a file open.
constexpr int max_depth = 200;

/// Opens a subfolder, after giving its owner any rights that were taken away.
UniqueFd enter_folder(int parent, const std::string& name) {
  const UniqueFd place(openat(parent, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (fstat(place.get(), &status) != 0) return UniqueFd();
  if ((status.st_mode & S_IRWXU) != S_IRWXU) {
    chmod(proc_path(getpid(), "fd/" + std::to_string(place.get())).c_str(), S_IRWXU);
  }
  return UniqueFd(openat(place.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

void add_tree_bytes(int folder, int depth, std::int64_t limit, std::int64_t& total) {
  // Empty files take no blocks, but they do use up the disk's inodes.
  constexpr std::int64_t least_bytes = 4096;
  if (depth > max_depth) total = limit + 1;  // what cannot be measured counts as too large
  for (const std::string& name : names_in(folder)) {
    if (total > limit) return;
    struct stat status{};
    if (fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    total += std::max<std::int64_t>(status.st_blocks * 512, least_bytes);
    if (S_ISDIR(status.st_mode)) {
      add_tree_bytes(enter_folder(folder, name).get(), depth + 1, limit, total);
    }
  }
}

/// Returns whether anything changed. What lies very deep is moved up to `top` for the next round,
/// so that no depth needs more open files than we have.
bool remove_contents(int folder, int depth, int top, int& moved_count) {
  bool has_changed = false;
  for (const std::string& name : names_in(folder)) {
    const UniqueFd inner = enter_folder(folder, name);
    if (inner.get() >= 0 && depth == max_depth) {
      const std::string new_name = std::to_string(++moved_count);
      has_changed |= renameat(folder, name.c_str(), top, new_name.c_str()) == 0;
      continue;
    }
    if (inner.get() >= 0) has_changed |= remove_contents(inner.get(), depth + 1, top, moved_count);
    has_changed |= unlinkat(folder, name.c_str(), inner.get() >= 0 ? AT_REMOVEDIR : 0) == 0;
  }
  return has_changed;
}

}  // namespace

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

UniqueFd open_without_links(const std::filesystem::path& path, int flags) {
  open_how how{.flags = static_cast<std::uint64_t>(flags | O_CLOEXEC),
               .resolve = RESOLVE_NO_SYMLINKS};
  return UniqueFd(static_cast<int>(syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how)));
}

std::vector<std::string> names_in(int folder) {
  std::vector<std::string> names;
  const int reopened = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR* listing = reopened >= 0 ? fdopendir(reopened) : nullptr;
  if (listing == nullptr) return names;
  while (const dirent* entry = readdir(listing)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  closedir(listing);
  return names;
}

std::int64_t tree_bytes(const std::filesystem::path& folder, std::int64_t limit) {
  std::int64_t total = 0;
  add_tree_bytes(enter_folder(AT_FDCWD, folder).get(), 0, limit, total);
  return total;
}

void remove_tree(const std::filesystem::path& folder) {
  // If warpglass was killed, a program may go on writing here for a moment.
  constexpr int max_failures = 200;
  const UniqueFd top = enter_folder(AT_FDCWD, folder);
  int moved_count = 0;
  for (int failures = 0; failures < max_failures;) {
    if (rmdir(folder.c_str()) == 0 || errno == ENOENT) return;
    if (remove_contents(top.get(), 0, top.get(), moved_count)) continue;
    ++failures;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace wg
