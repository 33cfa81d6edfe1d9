#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/program.hpp"
#include "cli/progress_bar.hpp"
#include "core/text.hpp"
#include "measure/estimates.hpp"
#include "model/cards.hpp"
#include "observers/estimator.hpp"

namespace wg {
namespace {

/// Generating a large picture takes longer than the estimate, and few kernels' times depend on it.
/// But the check of a pair or of a sweep needs real data.
JobPtr load_job_to_estimate(const Setup& setup, Purpose purpose, bool needs_data) {
  const KernelFilePtr file = kernel_file_of(setup, purpose);
  const PictureRequest request = picture_request(setup, *file, purpose);
  if (request.pattern && !needs_data) {
    const Inputs blank{file, make_picture({.size = request.size}, {machine_limits()})};
    if (!time_depends_on_data(make_job(setup, file, blank.picture, {purpose})->plan))
      return load_job(setup, blank, {purpose});
  }
  return load_job(setup, load_inputs(setup, purpose), {purpose});
}

std::vector<JobPtr> jobs_to_estimate(const Arguments& arguments) {
  const Scene& scene = arguments.scene;
  const Purpose purpose = arguments.sweep == Sweep::Blocks ? Purpose::Window : Purpose::Render;
  if (arguments.sweep == Sweep::Variants) {
    const Inputs inputs = load_inputs(arguments, purpose);
    return sweep_of(*load_job(scene.setup, inputs, {purpose}), Sweep::Variants);
  }
  const bool has_users_kernel = scene.setup.has_kernel() || (scene.a && scene.a->has_kernel());
  const bool needs_data = has_users_kernel && (scene.a || arguments.sweep != Sweep::None);
  const JobPtr job = arguments.saved_launch
                         ? job_of_launch(*arguments.saved_launch, scene.setup, {purpose})
                         : load_job_to_estimate(scene.setup, purpose, needs_data);
  if (arguments.sweep == Sweep::Blocks) {
    require_free_block(*job);
    return sweep_of(*job, Sweep::Blocks);
  }
  require_legal(*job);
  if (!scene.a) return {job};
  return {load_job_to_estimate(*scene.a, purpose, needs_data), job};
}

std::string place_of(const Job& job, const LineShare& line) {
  return job.plan.program(line.pass).files.at(line.place.file).name + ":" +
         std::to_string(line.place.line);
}

nlohmann::ordered_json figures_json(const Job& job, const TimeEstimate& estimate) {
  using Json = nlohmann::ordered_json;
  Json json{{"time_ms", estimate.time_ms},
            {"bound", name_of(estimate.bound).key},
            {"reason", estimate.reason}};
  for (const LimitName& name : limit_names) {
    json["limits_ms"][name.key] = estimate.limits[name.limit].time_ms;
  }
  json["lines"] = Json::array();
  for (const LineShare& line : estimate.limits[estimate.bound].lines) {
    json["lines"].push_back({{"file", job.plan.program(line.pass).files.at(line.place.file).name},
                             {"line", line.place.line},
                             {"share", line.share}});
  }
  json["requested_bytes"] = std::round(estimate.traffic.requested_bytes);
  json["l2_bytes"] = std::round(estimate.traffic.l2_bytes);
  json["dram_bytes"] = std::round(estimate.traffic.dram_bytes);
  json["flops"] = std::round(estimate.traffic.flops);
  return json;
}

nlohmann::ordered_json estimated_row_json(const SweepRow& row) {
  const Job& job = *row.job;
  nlohmann::ordered_json json{{"filter", job.family()},
                              {"variant", job.name()},
                              {"block", to_text(job.plan.launches.front().block)},
                              {"width", job.problem.size.width},
                              {"height", job.problem.size.height},
                              {"time_ms", nullptr},
                              {"bound", nullptr},
                              {"skipped", nullptr},
                              {"difference", nullptr},
                              {"unchecked", nullptr}};
  if (!row.difference.empty()) json["difference"] = row.difference;
  if (!row.why_unchecked.empty()) json["unchecked"] = row.why_unchecked;
  if (!row.estimate) {
    json["skipped"] = row.skipped;
    return json;
  }
  json.update(figures_json(job, *row.estimate));
  json["caveats"] = row.estimate->caveats;
  for (const PassEstimate& pass : row.estimate->passes) {
    auto& added = json["passes"].emplace_back(figures_json(job, pass));
    added["kernel"] = pass.kernel;
    added["blocks"] = pass.blocks;
    added["sampled_blocks"] = pass.sampled_blocks;
  }
  return json;
}

std::string estimates_json(const SweepResult& result, bool is_pair) {
  nlohmann::ordered_json json{{"card", result.estimated_for->name},
                              {"card_rates", origin_name(result.estimated_for->origin)}};
  for (const SweepRow& row : result.rows) json["results"].push_back(estimated_row_json(row));
  if (is_pair) json["verdict"] = nullptr;
  if (const auto& verdict = result.verdict) {
    json["verdict"] = {{"ratio", verdict->ratio}, {"text", verdict->text()}};
  }
  return json_text(json) + "\n";
}

std::string limits_table(const Job& job, const Estimate& estimate) {
  std::vector<std::vector<std::string>> rows{{"limit", "mostly at", "alone"}};
  for (const LimitName& name : limit_names) {
    const auto& [time_ms, lines] = estimate.limits[name.limit];
    if (time_ms == 0) continue;
    rows.push_back(
        {name.title, lines.empty() ? "" : place_of(job, lines.front()), duration_text(time_ms)});
  }
  return table_text(rows, 2);
}

std::string estimates_table(const SweepResult& result, bool is_pair) {
  const Card& card = *result.estimated_for;
  std::vector<std::vector<std::string>> rows{{"filter", "variant", "block", "limit", "estimate"}};
  std::vector<std::string> notes;
  for (const SweepRow& row : result.rows) {
    const Job& job = *row.job;
    rows.push_back({job.family(), job.name(), to_text(job.plan.launches.front().block),
                    row.estimate ? name_of(row.estimate->bound).key : "",
                    row.estimate ? estimate_text(row.estimate->time_ms) : "skipped"});
    for (const std::string& note :
         row.estimate
             ? row.estimate->caveats
             : std::vector{"skipped " + job.name() + " " + rows.back()[2] + ": " + row.skipped}) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
    const std::string name = !is_pair           ? job.name() + " " + rows.back()[2]
                             : rows.size() == 2 ? "A"
                                                : "B";
    std::ranges::move(notes_on_check(row, name), std::back_inserter(notes));
  }
  const SweepRow& last = result.rows.back();
  std::string text = to_text(last.job->problem.size) + ", " + estimated_label(card) +
                     "; nothing was timed. The card's rates are " + origin_text(card) + ".\n\n" +
                     table_text(rows, 4);
  if (result.rows.size() == 1) {
    text += "\n" + last.estimate->reason + ".\n\n" + limits_table(*last.job, *last.estimate);
  }
  if (result.verdict) notes.push_back("A is the first row: " + result.verdict->text());
  if (is_pair && !result.verdict) {
    const bool is_unchecked = !why_pair_is_unchecked(result.rows.front(), last).empty();
    notes.emplace_back(is_unchecked
                           ? "There is no verdict. To get one without the check, add --unchecked."
                           : "There is no verdict, because one of the two kernels has no time.");
  }
  if (const SweepRow* best = fastest_row(result);
      best != nullptr && !is_pair && result.rows.size() > 1) {
    notes.push_back("The fastest is " + best->job->name() + " " +
                    to_text(best->job->plan.launches.front().block) + ".");
  }
  if (!notes.empty()) text += "\n";
  for (const std::string& note : notes) text += note + "\n";
  return text;
}

}  // namespace

void run_estimate(const Arguments& arguments) {
  const auto card = std::make_shared<Card>(card_of(arguments));
  const bool is_pair = arguments.scene.a && arguments.sweep == Sweep::None;
  SweepResult result;
  {
    ProgressBar bar;
    const auto keep = [&](SweepResult latest) {
      bar.show(latest.progress);
      result = std::move(latest);
    };
    estimate_jobs({jobs_to_estimate(arguments), card, {is_pair, arguments.unchecked}}, nullptr,
                  keep, {});
  }
  if (std::ranges::all_of(result.rows, [](const SweepRow& row) { return !row.estimate; })) {
    throw std::runtime_error("cannot estimate: " + result.rows.back().skipped);
  }
  std::cout << (arguments.json ? estimates_json(result, is_pair)
                               : estimates_table(result, is_pair));
}

}  // namespace wg
