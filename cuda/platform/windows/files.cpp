#include "platform/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "platform/windows/win32.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_last_failure() {
  throw std::system_error(last_failure_number(), std::generic_category());
}

/// With this flag, a folder can be opened too.
UniqueFd open_existing(const fs::path& path, DWORD access) {
  return owned(CreateFileW(path.c_str(), access, share_all, nullptr, OPEN_EXISTING,
                           FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

UniqueFd locked_file(const fs::path& path, DWORD flags) {
  UniqueFd file =
      owned(CreateFileW(path.c_str(), GENERIC_WRITE, share_all, nullptr, OPEN_ALWAYS, 0, nullptr));
  OVERLAPPED start{};
  const bool is_locked =
      file && LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | flags, 0, 1, 0, &start);
  return is_locked ? std::move(file) : UniqueFd();
}

}  // namespace

InputFile::InputFile(const fs::path& path) : file_(open_existing(path, GENERIC_READ)) {
  if (!file_) throw_last_failure();
}

std::size_t InputFile::read_at(std::int64_t position, void* into, std::size_t count) const {
  std::size_t done = 0;
  while (done < count) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(position + done);
    place.OffsetHigh = static_cast<DWORD>((position + done) >> 32);
    DWORD part = 0;
    if (!ReadFile(handle_of(file_), static_cast<char*>(into) + done,
                  std::min<std::size_t>(count - done, 1 << 30), &part, &place) &&
        GetLastError() != ERROR_HANDLE_EOF) {
      throw_last_failure();
    }
    if (part == 0) break;
    done += part;
  }
  return done;
}

FileLock FileLock::try_file(const fs::path& file) {
  FileLock lock;
  lock.file_ = locked_file(file, LOCKFILE_FAIL_IMMEDIATELY);
  return lock;
}

FileLock FileLock::wait_for_folder(const fs::path& folder) {
  FileLock lock;
  lock.file_ = locked_file(folder / "lock", 0);
  return lock;
}

FileStamp file_stamp(const fs::path& path) {
  const UniqueFd file = open_existing(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  FILE_BASIC_INFO times{};
  if (file) {
    GetFileInformationByHandle(handle_of(file), &facts);
    GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &times, sizeof times);
  }
  const auto joined = [](DWORD high, DWORD low) { return std::int64_t{high} << 32 | low; };
  return {joined(facts.nFileIndexHigh, facts.nFileIndexLow),
          joined(facts.nFileSizeHigh, facts.nFileSizeLow), times.LastWriteTime.QuadPart,
          times.ChangeTime.QuadPart};
}

/// The folders that this is used in belong to the user alone, and pass that on.
fs::path make_unique_folder(const fs::path& parent) {
  for (std::random_device random;;) {
    fs::path folder = parent / fmt::format("{:08x}", random());
    if (CreateDirectoryW(folder.c_str(), nullptr)) return folder;
    if (GetLastError() == ERROR_ALREADY_EXISTS) continue;
    throw std::system_error(last_failure_number(), std::generic_category(),
                            "cannot write " + parent.string());
  }
}

}  // namespace wg
