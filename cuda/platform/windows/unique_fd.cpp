#include "platform/windows/win32.hpp"

namespace wg {

void close_descriptor(int number) {
  CloseHandle(handle_of(number));
}

}  // namespace wg
