#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "core/text.hpp"
#include "display/gl_screen.hpp"
#include "display/window.hpp"
#include "engine/host.hpp"
#include "engine/injection.hpp"
#include "filters/registry.hpp"

namespace wg {
namespace {

using Json = nlohmann::ordered_json;

struct Graphics {
  std::string renderer;
  std::string route;
  std::string problem;
  ImageLimits limits = machine_limits();
};

/// Tries the window's own way to the screen, in a hidden window.
Graphics try_graphics(bool has_gpu) {
  Graphics graphics;
  try {
    const Window window(Window::Visibility::Hidden);
    GlScreen screen(injection_from_environment());
    graphics.renderer = gl_renderer();
    graphics.limits = screen.limits();
    if (!has_gpu) return graphics;
    graphics.route = screen.lend({16, 16}, true).on_device ? "interop" : "host-copy";
    screen.take_back({});
    graphics.problem = screen.why_no_interop();
  } catch (const DisplayError& error) {
    graphics.problem = error.what();
  }
  return graphics;
}

Json kernel_registers(Machine& machine) {
  Json registers = Json::object();
  const auto add = [&](const Setup& setup, const PicturePtr& picture) {
    const JobPtr job = make_job(setup, kernel_file_of(setup, Purpose::Window), picture);
    const auto facts =
        machine.on_gpu(nullptr, [&](GpuEngine& gpu) { return gpu.kernel_facts(*job); });
    for (std::size_t i = 0; i < facts.size(); ++i)
      registers[job->plan.texts[i].kernel] = facts[i].resources.registers;
  };
  // A kernel may be picked by any choice, by the kernel size and by whether rows are aligned.
  for (const int width : {256, 255}) {
    const PicturePtr picture = make_picture({.pattern = Pattern::Gradient, .size = {width, 256}});
    for (const Filter& filter : all_filters()) {
      for (const Variant& variant : filter.variants) {
        add({filter.name, variant.name}, picture);
        for (const ParamSpec& spec : filter.params) {
          std::vector<Value> values(spec.choices.begin(), spec.choices.end());
          for (auto k = static_cast<int>(spec.min); spec.name == filter.size_param && k <= spec.max;
               k += 2) {
            values.emplace_back(k);
          }
          for (const Value& value : values) {
            add({.filter = filter.name, .variant = variant.name, .params = {{{spec.name, value}}}},
                picture);
          }
        }
      }
    }
  }
  return registers;
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

std::string version_or_empty(int version) {
  return version == 0 ? "" : cuda_version_text(version);
}

void print_json(Machine& machine, const Graphics& graphics) {
  const CudaSetup& cuda = machine.cuda();
  Json json{{"version", WG_VERSION},
            {"engine", machine.card() ? "gpu" : "cpu"},
            {"driver", text_or_null(version_or_empty(cuda.driver_version))},
            {"toolkit", text_or_null(version_or_empty(cuda.toolkit_version))},
            {"compiler", text_or_null(version_or_empty(compiler_info().version))},
            {"device", nullptr},
            {"gpu_problem", text_or_null(cuda.explanation())},
            {"cpu", cpu_name()},
            {"cpu_threads", cpu_threads()},
            {"gl_renderer", text_or_null(graphics.renderer)},
            {"route", text_or_null(graphics.route)},
            {"display_problem", text_or_null(graphics.problem)},
            {"max_side", graphics.limits.max_side},
            {"max_pixels", graphics.limits.max_pixels}};
  if (const auto& card = machine.card()) {
    json["device"] = {{"name", card->name},
                      {"compute_capability", {card->major, card->minor}},
                      {"sms", card->sms},
                      {"registers", kernel_registers(machine)}};
  }
  std::cout << json_text(json) << '\n';
}

void print_text(const Machine& machine, const Graphics& graphics) {
  const CudaSetup& cuda = machine.cuda();
  const std::optional<Card>& card = machine.card();
  const auto or_else = [](const std::string& text, const char* other) {
    return text.empty() ? other : text;
  };
  const std::string driver = version_or_empty(cuda.driver_version);
  const CompilerInfo& compiler = compiler_info();
  const bool built = cuda.toolkit_version != 0;
  std::cout << table_text(
      {{"warpglass", WG_VERSION},
       {"Toolkit", built ? "built with CUDA " + cuda_version_text(cuda.toolkit_version)
                         : "built without CUDA"},
       {"Compiler", compiler.version != 0
                        ? "NVRTC " + cuda_version_text(compiler.version) + ", " + compiler.library
                        : "none"},
       {"Driver", !built           ? "not looked for"
                  : driver.empty() ? "none found"
                                   : "supports CUDA " + driver},
       {"Device", card ? card->name + ", sm_" + std::to_string(card->major * 10 + card->minor) +
                             ", " + std::to_string(card->sms) + " SMs"
                       : "none"},
       {"CPU", machine.where(EngineKind::Cpu)},
       {"Engine", card ? "gpu" : "cpu for pictures and times; the emulator for overlays"},
       {"GL renderer", or_else(graphics.renderer, "none")},
       {"Route", or_else(graphics.route, card ? "unknown without a window" : "CPU to OpenGL")},
       {"Largest picture", grouped(graphics.limits.max_side) + " pixels a side, " +
                               grouped(graphics.limits.max_pixels) + " in all"}},
      2);
  for (const std::string& problem : {cuda.explanation(), compiler.problem, graphics.problem}) {
    if (!problem.empty()) std::cout << '\n' << problem << '\n';
  }
  if (graphics.route == "interop") return;
  std::cout << "\nIf you expected the GPU, or the interop route:\n"
            << table_text({{"  Hybrid laptop", std::string("start with ") + prime_offload},
                           {"  WSL2", "install the Windows driver only; the route is host-copy"},
                           {"  Old driver",
                            "update it until nvidia-smi shows the toolkit's CUDA version"}},
                          2);
}

}  // namespace

void run_info(const Arguments& arguments) {
  Machine machine(open_machine_device());
  const Graphics graphics = try_graphics(machine.card().has_value());
  arguments.json ? print_json(machine, graphics) : print_text(machine, graphics);
}

}  // namespace wg
