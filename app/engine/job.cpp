#include "engine/job.hpp"

#include <atomic>

#include "compile/source_file.hpp"
#include "engine/host.hpp"
#include "engine/saved_launch.hpp"
#include "filters/registry.hpp"
#include "planning/skeleton.hpp"
#include "scene/fields.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

std::string key_of(const Job& job) {
  if (job.origin.kind == Origin::Kind::SavedLaunch) {
    // Two launches of one kernel may have any data, so each gets a number of its own.
    static std::atomic<int> launches = 0;
    return job.family() + " " + job.name() + " #" + std::to_string(++launches);
  }
  const bool is_users = job.origin.kind == Origin::Kind::UsersFile;
  std::string key = job.family() + " " + job.name();
  if (!job.plan.block_is_fixed || is_users) key += " " + to_text(job.plan.block);
  const std::string& image = job.picture->request().image;
  key += " on " + (image.empty() ? job.picture->name() : image) + " " + to_text(job.problem.size);
  if (job.picture->request().stretch) key += " stretched";
  for (const auto& [name, value] : job.problem.params.values) {
    key += " " + name + "=" + value_text(value);
  }
  if (is_users) {
    // The hash is of the text, which has the file's own lines in it.
    for (const auto& [name, value] : job.setup.kernel.overrides) {
      key.append(" ").append(name).append("=").append(value);
    }
    key += " #" + job.plan.programs.front()->hash.substr(0, 12);
  }
  return job.problem.output == Output::Floats ? key + " floats" : key;
}

/// Square matrices cut from the picture are still that picture, and so is its transpose.
Extent picture_extent(const Job& job) {
  const Buffer& result = job.plan.result_buffer();
  const Extent size = job.problem.size;
  if (result.rows == size.width && result.columns == size.height) return {size.height, size.width};
  const int side = std::min(size.width, size.height);
  return result.rows == side && result.columns == side ? Extent{side, side} : size;
}

/// Lays out the result, and tries the launch where a GPU may run it.
JobPtr finish(Job job, Clock::time_point start, const std::stop_token& stop) {
  job.layout = layout_of(job.plan.result_buffer(), picture_extent(job));
  const KernelFilePtr& file = job.origin.file;
  if (job.layout.drawing == Drawing::Picture && file && file->directives.note("draw") == "heat-map")
    job.layout.drawing = Drawing::HeatMap;
  job.key = key_of(job);
  if (job.options.card && job.plan.refusal.empty() && job.prefers_gpu())
    job.trial = try_sample_blocks(job.plan, *job.options.card, !job.is_trusted(), stop);
  job.making_ms = ms_since(start);
  return stop.stop_requested() ? nullptr : std::make_shared<Job>(std::move(job));
}

}  // namespace

std::string Job::family() const {
  if (origin.variant != nullptr) return origin.filter->name;
  return origin.file ? origin.file->source.name : plan.programs.front()->files.front().name;
}

std::string Job::name() const {
  return origin.variant != nullptr ? origin.variant->name : plan.launches.back().kernel;
}

const Filter* Job::reference() const {
  return origin.kind == Origin::Kind::Variant ? origin.filter : nullptr;
}

EngineChoice Job::engine_choice() const {
  return origin.kind == Origin::Kind::Mistake ? EngineChoice::Emulator : setup.engine;
}

bool Job::prefers_gpu() const {
  return engine_choice() == EngineChoice::Auto || engine_choice() == EngineChoice::Gpu;
}

std::string Job::why_not_shown() const {
  return origin.kind == Origin::Kind::Mistake ? "" : plan.refusal;
}

std::string Job::why_no_time() const {
  return origin.kind == Origin::Kind::Mistake ? "A faulty kernel has no time." : plan.refusal;
}

std::string Job::why_block_is_fixed() const {
  if (origin.variant != nullptr) return name() + " " + origin.variant->why_fixed() + ".";
  return std::string(origin.file ? "The file" : "The program") + " fixes the block at " +
         to_text(plan.block) + ".";
}

std::int64_t Job::input_bytes() const {
  std::int64_t bytes = 0;
  for (const Buffer& buffer : plan.buffers) {
    const bool is_table = !buffer.symbol.empty() || (origin.variant != nullptr && buffer.rows == 0);
    if (buffer.contents && !is_table) bytes += buffer.bytes();
  }
  return bytes;
}

std::vector<Diagnostic> Job::warnings() const {
  if (origin.kind != Origin::Kind::UsersFile) return {};
  std::vector<Diagnostic> all = origin.file->directives.warnings;
  const std::vector<Diagnostic>& of_compiler = plan.programs.front()->warnings;
  all.insert(all.end(), of_compiler.begin(), of_compiler.end());
  return all;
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
  SourceFile source =
      text ? source_from_bytes(path.filename().string(), *text) : read_source_file(path);
  std::ranges::replace(source.name, '"', '\'');  // NVRTC would write it into the PTX unescaped
  // An exercise runs as its answer, without the `//@` lines that only its skeleton has.
  if (sets_a_goal(source)) source.text = answer_text(source);
  KernelFile file = kernel_file(std::move(source), path.parent_path(), overrides);
  file.reads_nearby = true;
  return std::make_shared<KernelFile>(std::move(file));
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
  const Origin::Kind kind = variant == nullptr        ? Origin::Kind::UsersFile
                            : variant->spoils.empty() ? Origin::Kind::Variant
                                                      : Origin::Kind::Mistake;
  Job job{std::move(*plan),
          {kind, std::move(file), filter, variant},
          setup,
          options,
          std::move(picture),
          problem};
  job.is_fastest = picks;
  if (kind == Origin::Kind::Variant) {
    job.setup.variant = variant->name;
    job.cpu_input = job.picture->data().as(filter->cpu_input, problem.params);
    if (!job.plan.refusal.empty() && job.plan.block_is_fixed)
      job.plan.refusal.insert(0, job.why_block_is_fixed() + " ");
  }
  return finish(std::move(job), start, stop);
}

JobPtr job_of_launch(Plan plan, const Setup& setup, const JobOptions& options) {
  const auto start = Clock::now();
  Job job{plan_of_saved_launch(std::move(plan), setup.source.size), {}, setup, options};
  const Buffer& result = job.plan.result_buffer();
  job.problem.size = {static_cast<int>(result.columns), std::max(static_cast<int>(result.rows), 1)};
  job.picture =
      std::make_shared<Picture>(PictureRequest{.size = job.problem.size}, Image{job.problem.size});
  return finish(std::move(job), start, {});
}

JobPtr vary(const Job& job, const Setup& setup, std::optional<Output> output,
            const std::stop_token& stop) {
  if (!job.origin.file) return std::make_shared<Job>(job);
  const bool same_file = setup.has_kernel() && setup.kernel == job.setup.kernel;
  return make_job(setup, same_file ? job.origin.file : kernel_file_of(setup, Purpose::Window),
                  job.picture,
                  {Purpose::Window, output.value_or(job.problem.output), job.options.card}, stop);
}

void choose_variant_of(const Job& job, Setup& setup) {
  if (job.origin.variant != nullptr) return choose_variant(setup, job.name());
  setup.kernel.overrides = job.setup.kernel.overrides;
}

LumaPlane luma_plane(const Job& job) {
  return {job.picture->rgba(), job.problem.size, exact_luma_weights(job.problem.params)};
}

bool covers_result(const Job& job, int pass) {
  const Launch& launch = job.plan.launches.at(pass);
  const Extent size = job.layout.size;
  return job.layout.drawing != Drawing::Plot && launch.block.z == 1 &&
         launch.grid ==
             Dim3{divide_up(size.width, launch.block.x), divide_up(size.height, launch.block.y)};
}

Extent span_of(const Job& job) {
  const Launch& launch = job.plan.launches.back();
  if (!job.plan.refusal.empty() || !covers_result(job, job.plan.passes() - 1))
    return job.layout.size;
  return {launch.grid.x * launch.block.x, launch.grid.y * launch.block.y};
}

void require_legal(const Job& job) {
  if (!job.plan.refusal.empty()) throw std::runtime_error("cannot launch: " + job.plan.refusal);
}

void require_shown(const Job& job) {
  if (!job.why_not_shown().empty()) require_legal(job);
}

}  // namespace wg
