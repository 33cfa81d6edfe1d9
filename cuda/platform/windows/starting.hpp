#pragma once

#include <filesystem>
#include <vector>

#include "platform/windows/win32.hpp"

namespace wg {

struct Start {
  std::filesystem::path executable;
  std::wstring command_line;
  /// The only handles that it inherits. Each must come from `inheritable`.
  std::vector<HANDLE> handles;
  bool are_first_three_standard = false;
  DWORD flags = 0;
  std::wstring environment;      ///< a block of it; empty for ours
  std::filesystem::path folder;  ///< empty for ours
};

/// A copy of a handle, which a new process can be given.
UniqueFd inheritable(HANDLE handle);

/// Starts a process in `job`. Returns none if that fails, and `GetLastError` then says why.
UniqueFd start_in_job(Start start, const UniqueFd& job);

}  // namespace wg
