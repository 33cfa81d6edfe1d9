#include "gpu/device.hpp"

namespace wg {

OpenedDevice open_device() {
  return {};
}

}  // namespace wg
