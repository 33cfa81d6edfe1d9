#include <iostream>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "engine/gpu_engine.hpp"
#include "engine/injection.hpp"
#include "gpu/calibration.hpp"
#include "model/cards.hpp"
#include "platform/atomic_file.hpp"
#include "platform/system.hpp"

namespace wg {

void run_calibrate(const Arguments& arguments) {
  if (!arguments.output.empty()) require_extension("-o", arguments.output, {".json"});
  const OpenedDevice opened = open_machine_device();
  if (!opened.device) {
    throw std::runtime_error("calibrate needs a GPU. " + opened.setup.explanation());
  }
  Device& device = *opened.device;
  const Card card = calibrate(device.card(), *device.local_runner());
  const ClockReading clock{device.measure_clock_mhz(), card.clock_mhz};
  if (clock.is_low()) warn("warning: " + clock.warning());
  const std::string path = arguments.output.empty() ? card_file_name(card) : arguments.output;
  write_file_atomically(path, card_file_text(card));
  if (arguments.json) {
    std::cout << card_file_text(card);
  } else {
    std::cout << "Measured the " << card.name << ", and saved its rates. On any machine:\n"
              << "  warpglass --card " << shell_quoted(path) << '\n';
  }
}

}  // namespace wg
