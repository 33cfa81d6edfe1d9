// Windows's own header, and what the files of this folder share.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "platform/unique_fd.hpp"

namespace wg {

// Only the low 32 bits of a handle count.
inline HANDLE handle_of(int descriptor) {
  return LongToHandle(descriptor);
}

inline HANDLE handle_of(const UniqueFd& file) {
  return handle_of(file.get());
}

/// Calls differ in whether they fail with a null handle or with -1.
inline UniqueFd owned(HANDLE handle) {
  return UniqueFd(handle != nullptr ? HandleToLong(handle) : -1);
}

/// Lets other programs read, write, rename and remove a file that is open here, as on Linux.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Windows's own words for the last failure, with no full stop.
inline std::string last_failure_text() {
  std::string text = std::system_category().message(static_cast<int>(GetLastError()));
  return text.erase(text.find_last_not_of(". \r\n") + 1);
}

/// The last failure as an `errno` value.
inline int last_failure_number() {
  switch (const DWORD code = GetLastError()) {
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
      return ENOENT;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return EBUSY;
    case ERROR_WRITE_PROTECT:
      return EROFS;
    default:
      const std::error_condition known =
          std::system_category().default_error_condition(static_cast<int>(code));
      return known.category() == std::generic_category() ? known.value() : EIO;
  }
}

/// A view of a file starts at a multiple of this, in the file and in memory.
constexpr std::size_t view_alignment = 64 << 10;

/// One that stays set.
inline UniqueFd make_event() {
  return owned(CreateEventW(nullptr, TRUE, FALSE, nullptr));
}

/// Has the numbers of the handles that stand for `ProcessRequest::descriptors`.
constexpr const char* descriptors_variable = "WARPGLASS_FILES";
/// What a program exits with where it calls `abort`.
constexpr DWORD aborted_status = 0xc0000409;

/// A job whose processes end when its last handle is closed, and show no box if they crash.
inline UniqueFd make_job(DWORD more_limits = 0, std::size_t process_bytes = 0) {
  UniqueFd job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                            more_limits;
  limits.ProcessMemoryLimit = process_bytes;
  SetInformationJobObject(handle_of(job), JobObjectExtendedLimitInformation, &limits,
                          sizeof limits);
  return job;
}

}  // namespace wg
