#include <cstring>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/output_guard.hpp"
#include "cli/progress_bar.hpp"
#include "core/npy.hpp"
#include "core/text.hpp"
#include "course/sizes.hpp"
#include "image/save.hpp"
#include "platform/atomic_file.hpp"
#include "trace/checking.hpp"

namespace wg {
namespace {

/// Says a mistake's faults, and puts its marked picture into `image` where that is given.
void explain_mistake(const JobPtr& job, Image* image) {
  Checked checked;
  const std::stop_source enough;
  const auto keep = [&](Checked first) {
    checked = std::move(first);
    enough.request_stop();  // its faults are in the optimised build too
  };
  check_kernel(job, keep, {enough.get_token(), ProgressBar().listener()});
  for (const Finding& fault : checked.faults) warn(to_text(fault));
  for (std::size_t i = 0; i < damage_kinds.size(); ++i) {
    if (checked.damage.at(i) == 0) continue;
    warn(grouped(checked.damage.at(i)) + " pixels " + damage_kinds.at(i).name);
  }
  if (!checked.faults.empty())
    warn("what CUDA would report: " + checked.faults.front().cuda_reports);
  if (image != nullptr && !checked.pixels.empty()) {
    std::memcpy(image->rgba.data(), checked.pixels.data(), image->rgba.size());
  }
}

void save_npy(const std::string& path, const Buffer& result, const Elements& elements) {
  std::vector<std::int64_t> shape{result.columns};
  if (result.rows > 0) shape.insert(shape.begin(), result.rows);
  if (result.element.channels > 1) shape.push_back(result.element.channels);
  write_file_atomically(path, npy_bytes(result.element.scalar, shape, elements));
}

void save_floats(const std::string& path, const Buffer& result, const Elements& elements) {
  std::vector<float> values(result.count());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(
        read_scalar(result.element.scalar, &elements[i * result.element.bytes()]));
  }
  const auto columns = static_cast<int>(result.columns);
  save_pfm(path, {columns, static_cast<int>(result.count() / columns)}, values);
}

}  // namespace

void run_render(const Arguments& arguments) {
  const Setup& setup = arguments.scene.setup;
  const std::string& path = arguments.output;
  require_extension("--output", path, {".png", ".ppm", ".pgm", ".pfm", ".npy"});
  refuse_to_replace_an_input(arguments);
  const bool pfm = lower_case(path).ends_with(".pfm");
  const bool raw = pfm || lower_case(path).ends_with(".npy");
  const Filter* filter = filter_named_by(arguments, Purpose::Render);
  const bool floats = raw && filter != nullptr && filter->has_floats;
  if (pfm && !floats && !setup.has_kernel() && !arguments.saved_launch) {
    throw UsageError("--output: a .pfm holds the raw response of the filter log; " + setup.filter +
                     " writes .png, .ppm, .pgm or .npy");
  }
  const Inputs inputs = load_inputs(arguments, Purpose::Render);
  Machine machine(open_device_for({setup}));
  const JobPtr job = load_job(
      setup, inputs, {Purpose::Render, floats ? Output::Floats : Output::Pixels, machine.card()});
  const Buffer& result = job->plan.result_buffer();
  if (pfm && result.element.channels > 1) {
    throw UsageError("--output: a .pfm holds one number for each pixel, and " + result.name +
                     " has " + std::to_string(result.element.channels) + "; use .npy or .png");
  }
  require_shown(*job);
  if (inputs.saved_launch && !job->plan.has_result)
    throw std::runtime_error("`" + job->name() +
                             "` writes no buffer, so there is nothing to save.");
  if (arguments.unchecked) machine.allow_unchecked(*job);

  const Extent size = job->layout.size;
  Image image{size, std::vector<std::uint8_t>(raw ? 0 : size.area() * sizeof(Texel))};
  Rendered rendered;
  with_fallback(machine, *job, [&] {
    ProgressBar bar;
    const RunControl control{.progress = bar.listener()};
    rendered =
        raw ? machine.compute(*job, control) : machine.render(*job, {image.rgba.data()}, control);
  });
  const bool is_mistake = job->origin.kind == Origin::Kind::Mistake;
  is_mistake ? explain_mistake(job, raw ? nullptr : &image) : report_run(rendered, std::cout);
  if (!raw && rendered.drawn.drawing == Drawing::HeatMap) {
    warn("drawn as a heat map from " + significant(rendered.drawn.least) + " to " +
         significant(rendered.drawn.greatest));
  }
  raw ? (pfm ? save_floats : save_npy)(path, result, *rendered.elements) : save_image(path, image);
  if (!is_mistake && !rendered.faults.empty()) {
    throw std::runtime_error("the kernel has faults, so " + path + " is not what a GPU would give");
  }
}

}  // namespace wg
