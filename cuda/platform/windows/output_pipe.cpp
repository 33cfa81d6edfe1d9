#include "platform/output_pipe.hpp"

#include <io.h>

#include <cstdio>

#include "platform/windows/win32.hpp"

namespace wg {

UniqueFd OutputPipe::open(std::size_t capacity) {
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  if (!CreatePipe(&reading, &writing, nullptr, capacity)) return UniqueFd();
  reading_end_ = owned(reading);
  DWORD mode = PIPE_NOWAIT;
  SetNamedPipeHandleState(writing, &mode, nullptr, nullptr);
  return owned(writing);
}

std::string OutputPipe::take() const {
  DWORD count = 0;
  PeekNamedPipe(handle_of(reading_end_), nullptr, 0, nullptr, &count, nullptr);
  std::string text(count, '\0');
  if (count > 0) ReadFile(handle_of(reading_end_), text.data(), count, &count, nullptr);
  return text.erase(count);
}

void print_to(int descriptor) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle_of(descriptor), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  // The driver has a C library of its own, which goes by the process's handles.
  SetStdHandle(STD_OUTPUT_HANDLE, copy);
  SetStdHandle(STD_ERROR_HANDLE, copy);
  const int number = _open_osfhandle(reinterpret_cast<std::intptr_t>(copy), 0);
  for (std::FILE* stream : {stdout, stderr}) _dup2(number, _fileno(stream));
}

}  // namespace wg
