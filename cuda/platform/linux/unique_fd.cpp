#include "platform/unique_fd.hpp"

#include <unistd.h>

namespace wg {

void close_descriptor(int number) {
  close(number);
}

}  // namespace wg
