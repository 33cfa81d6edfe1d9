// warpglass.exe is a program for windows, so that Explorer opens no console for it.
#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "platform/system.hpp"
#include "platform/windows/win32.hpp"

namespace wg {
namespace {

bool has_nowhere_to_print = false;
UINT consoles_code_page = 0;

bool is_console(HANDLE stream) {
  DWORD mode = 0;
  return GetConsoleMode(stream, &mode) != 0;
}

HANDLE handle_of_stream(std::FILE* stream) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));  // NOLINT(*-int-to-ptr)
}

/// The console outlives this process, and is left as it was found.
void restore_console() {
  std::fflush(nullptr);
  SetConsoleOutputCP(consoles_code_page);
}

}  // namespace

void prepare_console() {
  _set_fmode(_O_BINARY);  // a line ends as it does on Linux, in files and in output
  const bool has_console = AttachConsole(ATTACH_PARENT_PROCESS) || GetConsoleOutputCP() != 0;
  for (std::FILE* stream : {stdout, stderr}) {
    const bool is_open = _fileno(stream) >= 0 && GetFileType(handle_of_stream(stream)) != 0;
    if (!is_open) std::freopen(has_console ? "CONOUT$" : "NUL", "w+", stream);
    if (stream == stderr) has_nowhere_to_print = !is_open && !has_console;
    _setmode(_fileno(stream), _O_BINARY);
    if (DWORD mode = 0; GetConsoleMode(handle_of_stream(stream), &mode))
      SetConsoleMode(handle_of_stream(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  if (!has_console) return;
  consoles_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_console);
}

void show_last_words(const std::string& text) {
  if (has_nowhere_to_print) MessageBoxA(nullptr, text.c_str(), "warpglass", MB_ICONERROR);
}

bool is_error_stream_a_terminal() {
  return is_console(handle_of_stream(stderr));
}

bool is_input_redirected() {
  const DWORD type = GetFileType(GetStdHandle(STD_INPUT_HANDLE));
  return type == FILE_TYPE_DISK || type == FILE_TYPE_PIPE;
}

}  // namespace wg
