#include "engine/job.hpp"

#include "compile/source_file.hpp"
#include "course/exercise.hpp"
#include "engine/host.hpp"
#include "filters/registry.hpp"
#include "scene/fields.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

std::string key_of(const Job& job) {
  std::string key = job.family() + " " + job.name();
  if (!job.block_is_fixed || job.is_users()) key += " " + to_text(job.block);
  const std::string& image = job.picture->request().image;
  key += " on " + (image.empty() ? job.picture->name() : image) + " " + to_text(job.problem.size);
  if (job.picture->request().stretch) key += " stretched";
  for (const auto& [name, value] : job.problem.params.values) {
    key += " " + name + "=" + value_text(value);
  }
  if (job.is_users()) {
    // The hash is of the text, which has the file's own lines in it.
    for (const auto& [name, value] : job.setup.kernel.overrides) {
      key.append(" ").append(name).append("=").append(value);
    }
    key += " #" + job.programs.front()->hash.substr(0, 12);
  }
  return job.problem.output == Output::Floats ? key + " floats" : key;
}

/// Square matrices cut from the picture are still that picture, and so is its transpose.
Extent picture_extent(const Job& job) {
  const Buffer& result = job.result_buffer();
  const Extent size = job.problem.size;
  if (result.rows == size.width && result.columns == size.height) return {size.height, size.width};
  const int side = std::min(size.width, size.height);
  return result.rows == side && result.columns == side ? Extent{side, side} : size;
}

bool may_use_gpu(const Job& job) {
  const EngineChoice engine = job.setup.engine;
  return job.options.card && job.refusal.empty() && !job.is_mistake() &&
         (engine == EngineChoice::Auto || engine == EngineChoice::Gpu);
}

}  // namespace

std::int64_t Job::input_bytes() const {
  std::int64_t bytes = 0;
  for (const Buffer& buffer : buffers) {
    const bool is_table = !buffer.symbol.empty() || (!is_users() && buffer.rows == 0);
    if (buffer.contents && !is_table) bytes += buffer.bytes();
  }
  return bytes;
}

double Job::ns_a_pixel(double time_ms) const {
  return time_ms * 1e6 / static_cast<double>(problem.size.area());
}

const Variant& variant_of(const Setup& setup, Purpose purpose) {
  if (const Variant* mistake = find_mistake(setup.mistake).second) return *mistake;
  const Filter& filter = filter_of(setup);
  const std::string& usual =
      purpose == Purpose::Render ? filter.render_variant : filter.window_variant;
  return *find_variant(filter, setup.variant.empty() ? usual : setup.variant);
}

const Variant& fastest_variant(const Setup& setup, const Card& card) {
  const Filter& filter = filter_of(setup);
  return *find_variant(filter, filter.fastest(resolve(filter.params, setup.params), card));
}

KernelFilePtr kernel_file_of(const Setup& setup, Purpose purpose) {
  if (!setup.has_kernel()) return variant_of(setup, purpose).file;
  const auto& [name, text, overrides] = setup.kernel;
  const std::filesystem::path path = name;
  SourceFile source = text ? source_from_bytes(path.filename(), *text) : read_source_file(path);
  std::ranges::replace(source.name, '"', '\'');  // NVRTC would write it into the PTX unescaped
  // An exercise runs as its answer, without the `//@` lines that only its skeleton has.
  if (source.text.find("SKELETON") != std::string::npos && sets_a_goal(name)) {
    source.text = *parse_exercise(name, source.text).answer.text;
  }
  return std::make_shared<KernelFile>(
      kernel_file(std::move(source), path.parent_path(), overrides));
}

JobPtr make_job(const Setup& setup, KernelFilePtr file, PicturePtr picture,
                const JobOptions& options, const std::stop_token& stop) {
  const auto start = Clock::now();
  const Filter* filter = filter_of(*file);
  const Variant* variant = setup.has_kernel() ? nullptr : &variant_of(setup, options.purpose);
  const bool picks = variant != nullptr && setup.variant.empty() && setup.mistake.empty() &&
                     options.purpose == Purpose::Render && options.card &&
                     filter->fastest != nullptr;
  if (picks) {
    variant = &fastest_variant(setup, *options.card);
    file = variant->file;
  }
  const Problem problem{filter != nullptr ? resolve(filter->params, setup.params) : Params{},
                        picture->size(), options.output,
                        options.card ? options.card->sms : Problem{}.sm_count};
  std::optional<KernelPlan> plan = plan_kernel(
      *file, {problem, picture->data(), setup.block, options.card ? &*options.card : nullptr},
      stop);
  if (!plan) return nullptr;
  auto job = std::make_shared<Job>(Job{std::move(*plan), setup, options, std::move(file), filter,
                                       variant, std::move(picture), problem});
  if (job->is_sound_variant()) {
    job->setup.variant = job->variant->name;
    job->cpu_input = job->picture->data().as(filter->cpu_input, problem.params);
    if (!job->refusal.empty() && job->block_is_fixed) {
      job->refusal.insert(0, job->variant->name + " " + job->variant->why_fixed() + ". ");
    }
  }
  job->layout = layout_of(job->result_buffer(), picture_extent(*job));
  if (job->layout.drawing == Drawing::Picture && job->file->directives.note("draw") == "heat-map") {
    job->layout.drawing = Drawing::HeatMap;
  }
  job->is_fastest = picks;
  job->key = key_of(*job);
  if (may_use_gpu(*job)) job->trial = try_sample_blocks(*job, *options.card, job->is_users(), stop);
  job->making_ms = ms_since(start);
  return stop.stop_requested() ? nullptr : job;
}

JobPtr vary(const Job& job, const Setup& setup, std::optional<Output> output,
            const std::stop_token& stop) {
  const bool same_file = job.is_users() && setup.kernel == job.setup.kernel;
  return make_job(setup, same_file ? job.file : kernel_file_of(setup, Purpose::Window), job.picture,
                  {Purpose::Window, output.value_or(job.problem.output), job.options.card}, stop);
}

LumaPlane luma_plane(const Job& job) {
  return {job.picture->rgba(), job.problem.size, exact_luma_weights(job.problem.params)};
}

bool covers_result(const Job& job, int pass) {
  const Launch& launch = job.launches.at(pass);
  const Extent size = job.layout.size;
  return job.layout.drawing != Drawing::Plot && launch.block.z == 1 &&
         launch.grid ==
             Dim3{divide_up(size.width, launch.block.x), divide_up(size.height, launch.block.y)};
}

Extent span_of(const Job& job) {
  const Launch& launch = job.launches.back();
  if (!job.refusal.empty() || !covers_result(job, job.passes() - 1)) return job.layout.size;
  return {launch.grid.x * launch.block.x, launch.grid.y * launch.block.y};
}

void require_legal(const Job& job) {
  if (!job.refusal.empty()) throw std::runtime_error("cannot launch: " + job.refusal);
}

}  // namespace wg
