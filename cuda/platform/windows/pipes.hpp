// Each function here throws `std::system_error` if it fails.
#pragma once

#include <random>

#include "platform/windows/win32.hpp"

namespace wg {

constexpr DWORD pipe_buffer_bytes = 1 << 20;

[[noreturn]] inline void throw_for_pipe() {
  throw std::system_error(static_cast<int>(GetLastError()), std::system_category(),
                          "cannot make a pipe");
}

/// The end to read, and the end to write.
inline std::pair<UniqueFd, UniqueFd> plain_pipe() {
  HANDLE to_read = nullptr;
  HANDLE to_write = nullptr;
  if (!CreatePipe(&to_read, &to_write, nullptr, pipe_buffer_bytes)) throw_for_pipe();
  return {owned(to_read), owned(to_write)};
}

/// Both ends read and write, and each such call needs an `OVERLAPPED`.
inline std::pair<UniqueFd, UniqueFd> overlapped_pipe() {
  const std::string name = R"(\\.\pipe\warpglass-)" + std::to_string(GetCurrentProcessId()) + "-" +
                           std::to_string(std::random_device()());
  UniqueFd first = owned(CreateNamedPipeA(
      name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_buffer_bytes, pipe_buffer_bytes, 0, nullptr));
  if (!first) throw_for_pipe();
  UniqueFd second = owned(CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                      OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr));
  if (!second) throw_for_pipe();
  return {std::move(first), std::move(second)};
}

}  // namespace wg
