#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace wg {

InputFile::InputFile(const std::filesystem::path& path)
    : file_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) {
  if (!file_) throw std::system_error(errno, std::generic_category());
}

std::size_t InputFile::read_at(std::int64_t position, void* into, std::size_t count) const {
  std::size_t done = 0;
  while (done < count) {
    const ssize_t part =
        pread(file_.get(), static_cast<char*>(into) + done, count - done, position + done);
    if (part == 0) break;
    if (part < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category());
    if (part > 0) done += part;
  }
  return done;
}

FileLock FileLock::try_file(const std::filesystem::path& file) {
  FileLock lock;
  // NFS locks only files that are open for writing.
  lock.file_ = UniqueFd(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  return flock(lock.file_.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : FileLock();
}

FileLock FileLock::wait_for_folder(const std::filesystem::path& folder) {
  FileLock lock;
  lock.file_ = UniqueFd(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return flock(lock.file_.get(), LOCK_EX) == 0 ? std::move(lock) : FileLock();
}

FileStamp file_stamp(const std::filesystem::path& path) {
  struct stat facts{};
  stat(path.c_str(), &facts);  // a missing file's are all 0
  return {static_cast<std::int64_t>(facts.st_ino), facts.st_size, facts.st_ctim.tv_sec,
          facts.st_ctim.tv_nsec};
}

std::filesystem::path make_unique_folder(const std::filesystem::path& parent) {
  std::string folder = parent / "XXXXXX";
  if (mkdtemp(folder.data()) != nullptr) return folder;
  throw std::system_error(errno, std::generic_category(), "cannot write " + parent.string());
}

}  // namespace wg
