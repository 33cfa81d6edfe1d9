#include "files/recovery.hpp"

#include <fstream>
#include <map>

namespace wg {
namespace {

namespace fs = std::filesystem;

constexpr const char* recovered_text_name = "text.cu";

[[noreturn]] void throw_write_failure(const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

/// With no wait for the disk, since it runs as the user types. A killed program loses nothing so.
void replace_quickly(const fs::path& path, std::string_view bytes) {
  const fs::path draft = path.string() + ".new";
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) throw_write_failure(draft);
  fs::rename(draft, path);
}

}  // namespace

std::optional<std::string> file_bytes(const fs::path& path, std::size_t most_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size > most_bytes) return {};
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return {};
  return bytes;
}

RecoveryCopy::RecoveryCopy(const fs::path& home, const Contents& contents) {
  fs::create_directories(home);
  // Where the file system has no locks, the copy still serves whoever looks in the folder.
  lock(make_unique_folder(home));
  try {
    replace_quickly(folder_ / "path", contents.path);
    if (contents.saved) replace_quickly(folder_ / "saved.cu", *contents.saved);
    write(contents.text);
  } catch (const std::system_error&) {
    remove();
    throw;
  }
}

bool RecoveryCopy::lock(const fs::path& folder) {
  folder_ = folder;
  lock_ = FileLock::try_file(folder / "lock");
  return lock_.is_held();
}

std::vector<RecoveryCopy> RecoveryCopy::take_orphans(const fs::path& home) {
  std::multimap<fs::file_time_type, fs::path> by_age;
  std::error_code error;
  for (fs::directory_iterator at(home, error); at != fs::directory_iterator();
       at.increment(error)) {
    // The text is written last, so a folder that has it is whole, and has been locked.
    std::error_code no_text;
    const auto time = fs::last_write_time(at->path() / recovered_text_name, no_text);
    if (!no_text) by_age.emplace(time, at->path());
  }
  std::vector<RecoveryCopy> orphans;
  for (const auto& [time, folder] : by_age) {
    if (RecoveryCopy copy; copy.lock(folder)) orphans.push_back(std::move(copy));
  }
  return orphans;
}

std::optional<RecoveryCopy::Contents> RecoveryCopy::read() const {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  const auto path = file_bytes(folder_ / "path", most_bytes);
  const auto text = file_bytes(folder_ / recovered_text_name, most_bytes);
  if (!path || !text) return {};
  return Contents{*path, file_bytes(folder_ / "saved.cu", most_bytes), *text};
}

void RecoveryCopy::write(std::string_view text) const {
  replace_quickly(folder_ / recovered_text_name, text);
}

void RecoveryCopy::remove() {
  std::error_code ignored;
  fs::remove(folder_ / recovered_text_name, ignored);
  lock_ = {};  // Windows keeps a folder while a file in it is open
  fs::remove_all(folder_, ignored);
}

}  // namespace wg
