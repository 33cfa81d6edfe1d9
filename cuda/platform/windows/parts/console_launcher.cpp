// warpglass.com, which a console prefers to warpglass.exe. It starts that and waits for it, as a
// console does not wait for a program that has windows.
#include <cstdio>

#include "platform/windows/win32.hpp"

int main() {
  std::wstring program(32768, L'\0');
  program.resize(GetModuleFileNameW(nullptr, program.data(), program.size()));
  program.replace(program.size() - 3, 3, L"exe");
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(program.c_str(), GetCommandLineW(), nullptr, nullptr, TRUE, 0, nullptr,
                      nullptr, &startup, &started)) {
    std::fputs("warpglass.exe did not start. Unpack the whole zip file, and try again.\n", stderr);
    return 1;
  }
  SetConsoleCtrlHandler(nullptr, TRUE);  // Ctrl+C is for the other process to answer
  WaitForSingleObject(started.hProcess, INFINITE);
  DWORD code = 1;
  GetExitCodeProcess(started.hProcess, &code);
  return static_cast<int>(code);
}
