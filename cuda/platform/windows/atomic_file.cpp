#include "platform/atomic_file.hpp"

#include <algorithm>
#include <filesystem>
#include <random>

#include "platform/windows/win32.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
  if (succeeded) return;
  const int number = last_failure_number();
  if (number == EBUSY || number == EACCES)
    throw FileError("another program has it open; close it there, or choose another name");
  throw system_failure(number);
}

/// Follows any links in the path of a file that exists.
fs::path final_path(const fs::path& path) {
  const UniqueFd file =
      owned(CreateFileW(path.c_str(), 0, share_all, nullptr, OPEN_EXISTING, 0, nullptr));
  std::wstring name(32768, L'\0');
  name.resize(GetFinalPathNameByHandleW(handle_of(file), name.data(), name.size(), 0));
  // The prefix lifts the limit on a path's length, and the standard library cannot read it.
  if (name.starts_with(LR"(\\?\UNC\)")) return L"\\" + name.substr(7);
  return name.starts_with(LR"(\\?\)") ? fs::path(name.substr(4)) : path;
}

}  // namespace

TemporaryName::TemporaryName(const fs::path& folder) {
  std::random_device random;
  const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random);
  path_ = (folder / (".warpglass-" + std::to_string(number) + ".tmp")).string();
}

TemporaryName::~TemporaryName() {
  DeleteFileA(path());
}

AtomicFile::AtomicFile(const std::string& path) : target_(path) {
  if (path.empty()) throw system_failure(ENOENT);
  // After a colon, the rest would name a hidden stream of some other file.
  if (fs::path(path).relative_path().string().find_first_of("<>:\"|?*") != std::string::npos)
    throw FileError(R"(a name on Windows may not hold any of < > : " | ? *)");
  const DWORD attributes = GetFileAttributesW(fs::path(path).c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES) {
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) throw system_failure(EISDIR);
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0)
      throw FileError("the file is read-only; choose another name or folder");
    target_ = final_path(path).string();
  }
  open_temporary();
}

void AtomicFile::open_temporary() {
  temporary_.emplace(fs::absolute(target_).parent_path());
  file_ = owned(CreateFileW(fs::path(temporary_->path()).c_str(), GENERIC_WRITE, 0, nullptr,
                            CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (file_) return;
  const int number = last_failure_number();
  if (number == ENOENT) throw FileError("its folder does not exist");
  if (number == EACCES) throw FileError("its folder is read-only; choose another");
  throw system_failure(number);
}

void AtomicFile::write(const void* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    DWORD written = 0;
    check(WriteFile(handle_of(file_), static_cast<const char*>(bytes) + done,
                    std::min<std::size_t>(count - done, 1 << 30), &written, nullptr));
    done += written;
  }
}

void AtomicFile::commit() {
  check(FlushFileBuffers(handle_of(file_)));
  file_ = UniqueFd();
  const auto move = [&] {
    return MoveFileExW(fs::path(temporary_->path()).c_str(), fs::path(target_).c_str(),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
  };
  // Virus scanners and indexers hold a file open for a moment after each change.
  for (int tries = 1; !move(); ++tries) {
    check(tries < 20);
    Sleep(25);
  }
  temporary_.reset();
}

}  // namespace wg
