#include "platform/supervisor/shown_files.hpp"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "platform/supervisor/folder_tree.hpp"

namespace wg {

namespace fs = std::filesystem;

namespace {

/// Makes the file `name` in `folder`, with the first `bytes` bytes of `original`.
bool copy_into(int folder, const fs::path& name, const fs::path& original, std::int64_t bytes) {
  const UniqueFd from = open_without_links(original, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (fstat(from.get(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  const UniqueFd to(openat(folder, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           (status.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR));
  if (to.get() < 0) return false;
  while (bytes > 0) {
    const ssize_t count = sendfile(to.get(), from.get(), nullptr, bytes);
    if (count == 0) break;
    if (count < 0) {
      unlinkat(folder, name.c_str(), 0);
      return false;
    }
    bytes -= count;
  }
  const std::array times{status.st_atim, status.st_mtim};
  futimens(to.get(), times.data());
  return true;
}

}  // namespace

ShownFiles::ShownFiles(fs::path shown, fs::path scratch, std::int64_t max_file_bytes)
    : shown_(std::move(shown)),
      scratch_(std::move(scratch)),
      max_file_bytes_(max_file_bytes),
      copy_budget_(std::min<std::int64_t>(32 << 20, max_file_bytes / 8)) {}

void ShownFiles::prepare(const fs::path& path, Use use) {
  if (shown_.empty()) return;
  fs::path place;
  for (const fs::path& part : path) {
    if (part.empty() || part == ".") continue;
    place = part == ".." ? place.parent_path() : place / part;
    if (place != scratch_ && is_within(place, scratch_)) reveal(place);
  }
  if (!is_within(place, scratch_)) return;
  if (use == Use::List) reveal_all_in(place);
  if (use == Use::Change || use == Use::Overwrite) replace_link_by_copy(place, use == Use::Change);
}

/// The canonical path of what `path` in the scratch folder stands for. Empty if there is nothing.
fs::path ShownFiles::original_of(const fs::path& path) const {
  std::error_code error;
  fs::path original = fs::canonical(shown_ / path.lexically_relative(scratch_), error);
  return is_within(original, scratch_.parent_path()) ? fs::path() : original;
}

void ShownFiles::reveal(const fs::path& path) {
  if (revealed_.contains(path)) return;
  const fs::path original = original_of(path);
  struct stat status{};
  if (stat(original.c_str(), &status) != 0) return;
  const UniqueFd folder = open_without_links(path.parent_path(), O_PATH | O_DIRECTORY);
  if (folder.get() < 0) return;
  revealed_.insert(path);
  const fs::path name = path.filename();
  // A link that leads out of the shown folder stays a link, so that Landlock judges its target.
  if (is_within(original, shown_)) {
    if (S_ISDIR(status.st_mode)) {
      mkdirat(folder.get(), name.c_str(), S_IRWXU);
      return;
    }
    constexpr std::int64_t least_cost = 16 << 10;  // making a file takes as long as copying this
    const std::int64_t cost = std::max<std::int64_t>(status.st_size, least_cost);
    if (S_ISREG(status.st_mode) && cost <= copy_budget_ &&
        copy_into(folder.get(), name, original, status.st_size)) {
      copy_budget_ -= cost;
      return;
    }
  }
  // If this fails, the program's own call fails next, and tells it.
  std::ignore = symlinkat(original.c_str(), folder.get(), name.c_str());
}

void ShownFiles::reveal_all_in(const fs::path& folder) {
  const fs::path original = original_of(folder);
  if (!is_within(original, shown_) || !listed_.insert(folder).second) return;
  for (const std::string& name :
       names_in(open_without_links(original, O_PATH | O_DIRECTORY).get())) {
    reveal(folder / name);
  }
}

void ShownFiles::replace_link_by_copy(const fs::path& path, bool keeps_contents) const {
  const UniqueFd folder = open_without_links(path.parent_path(), O_PATH | O_DIRECTORY);
  const fs::path name = path.filename();
  std::array<char, PATH_MAX> target{};
  if (readlinkat(folder.get(), name.c_str(), target.data(), target.size() - 1) <= 0) return;
  // The program can make links too, so this trusts nothing about where one leads.
  const fs::path original = fs::path(target.data()).lexically_normal();
  if (!is_within(original, shown_) || is_within(original, scratch_)) return;
  struct stat status{};
  if (stat(original.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  const std::int64_t bytes = keeps_contents ? status.st_size : 0;
  if (bytes > max_file_bytes_ || unlinkat(folder.get(), name.c_str(), 0) != 0) return;
  if (!copy_into(folder.get(), name, original, bytes)) {
    std::ignore = symlinkat(target.data(), folder.get(), name.c_str());
  }
}

}  // namespace wg
