// Parses PTX, and runs a little of each kernel in it.
#include "emulator/emulator.hpp"

namespace {

/// Wants every event, and stops a loop early.
class Watcher final : public wg::Observer {
 public:
  unsigned wants() const override { return ~0U; }
  void on_stretch(const wg::Stretch& /*stretch*/) override {
    if (++stretches_ > 2000) throw std::length_error("long enough");
  }

 private:
  int stretches_ = 0;
};

void run_kernel(const wg::ProgramPtr& program, const wg::ptx::Function& kernel) {
  wg::Plan plan{.programs = {program},
                .buffers = {{.columns = 1000}},
                .launches = {{.kernel = kernel.name, .block = {5, 7}, .shared_bytes = 100}}};
  for (const wg::ptx::Storage& parameter : kernel.parameters) {
    plan.launches[0].arguments.push_back({parameter.bytes == 8 ? 0 : -1, {std::byte{9}}});
  }
  wg::DeviceMemory memory(plan);
  Watcher watcher;
  wg::BlockRunner(wg::PreparedLaunch(plan, 0, memory)).run({0, 0, 0}, watcher);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const auto program = std::make_shared<wg::Program>();
  program->ptx.assign(data, data + size);
  program->files = {{"test.cu", ""}};
  const auto module = wg::ptx::module_of(program);
  for (const wg::ptx::Function& function : module->functions) {
    if (!function.is_kernel || !function.has_body || module->find(function.name) != &function)
      continue;
    program->kernels = {{.name = function.name, .symbol = function.name}};
    run_kernel(program, function);
  }
  return 0;
} catch (const wg::ptx::ParseError&) {
  return 0;
} catch (const wg::Unsupported&) {
  return 0;
} catch (const std::length_error&) {
  return 0;
}
