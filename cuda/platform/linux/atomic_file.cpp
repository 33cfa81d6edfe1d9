#include "platform/atomic_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "platform/file_error.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
  if (!succeeded) throw system_failure(errno);
}

/// Unlike canonical(), this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int link = 0; link < most_links; ++link) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
  throw system_failure(ELOOP);
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// Best effort: FAT has no modes, and only root may give a file away.
void copy_permissions(const struct stat& from, int to) {
  [[maybe_unused]] const bool kept =
      fchown(to, from.st_uid, from.st_gid) == 0 || fchown(to, -1, from.st_gid) == 0;
  fchmod(to, from.st_mode & ACCESSPERMS);
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  check(exists || (errno == ENOENT && !path.empty()));
  if (exists && !S_ISREG(old.st_mode)) {
    open_directly(path);
    return;
  }
  // rename() would replace a write-protected file without complaint.
  if (exists && faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) {
    throw FileError("the file is read-only; choose another name or folder");
  }
  target_ = follow_links(path);
  open_temporary();
  if (exists) copy_permissions(old, file_.get());
}

void AtomicFile::open_directly(const std::string& path) {
  // A blocking open would wait for ever on a pipe with no reader.
  file_ = UniqueFd(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file_ && errno == ENXIO) throw FileError("it is a pipe or device that nothing reads");
  check(file_ && fcntl(file_.get(), F_SETFL, 0) == 0);
}

void AtomicFile::open_temporary() {
  temporary_.emplace(folder_of(target_));
  // Not even SIGKILL can leave a nameless file behind, but FAT and NFS have none.
  file_ = UniqueFd(open(folder_of(target_).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  is_nameless_ = static_cast<bool>(file_);
  if (!file_)
    file_ = UniqueFd(open(temporary_->path(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_ && errno == ENOENT) throw FileError("its folder does not exist");
  if (!file_ && errno == EACCES) throw FileError("its folder is read-only; choose another");
  check(static_cast<bool>(file_));
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0) allowed_bytes_ = limit.rlim_cur;
}

void AtomicFile::write(const void* bytes, std::size_t count) {
  // Passing RLIMIT_FSIZE would raise SIGXFSZ, which ends the process.
  if (count > allowed_bytes_) throw system_failure(EFBIG);
  allowed_bytes_ -= count;
  for (std::size_t done = 0; done < count;) {
    const ssize_t written =
        ::write(file_.get(), static_cast<const char*>(bytes) + done, count - done);
    check(written >= 0 || errno == EINTR);
    if (written > 0) done += written;
  }
}

void AtomicFile::commit() {
  if (!temporary_) return;
  check(fsync(file_.get()) == 0 || errno == EINVAL);
  if (is_nameless_) {
    const std::string own = "/proc/self/fd/" + std::to_string(file_.get());
    check(linkat(AT_FDCWD, own.c_str(), AT_FDCWD, temporary_->path(), AT_SYMLINK_FOLLOW) == 0);
  }
  check(close(file_.release()) == 0);
  check(std::rename(temporary_->path(), target_.c_str()) == 0);
  temporary_.reset();
  const UniqueFd folder(open(folder_of(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder) fsync(folder.get());
}

}  // namespace wg
