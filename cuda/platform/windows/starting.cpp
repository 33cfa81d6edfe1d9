#include "platform/windows/starting.hpp"

namespace wg {

UniqueFd inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE,
                  DUPLICATE_SAME_ACCESS);
  return owned(copy);
}

UniqueFd start_in_job(Start start, const UniqueFd& job) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW startup{{.cb = sizeof startup, .dwFlags = STARTF_FORCEOFFFEEDBACK},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            static_cast<void*>(start.handles.data()),
                            start.handles.size() * sizeof(HANDLE), nullptr, nullptr);
  if (start.are_first_three_standard) {
    startup.StartupInfo.dwFlags |= STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = start.handles.at(0);
    startup.StartupInfo.hStdOutput = start.handles.at(1);
    startup.StartupInfo.hStdError = start.handles.at(2);
  }
  PROCESS_INFORMATION started{};
  const bool has_started = CreateProcessW(
      start.executable.c_str(), start.command_line.data(), nullptr, nullptr, TRUE,
      start.flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
      start.environment.empty() ? nullptr : start.environment.data(),
      start.folder.empty() ? nullptr : start.folder.c_str(), &startup.StartupInfo, &started);
  const DWORD failure = GetLastError();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  SetLastError(failure);
  if (!has_started) return UniqueFd();
  AssignProcessToJobObject(handle_of(job), started.hProcess);
  ResumeThread(handle_of(owned(started.hThread)));
  return owned(started.hProcess);
}

}  // namespace wg
