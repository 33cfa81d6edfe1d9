#include <deque>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/progress_bar.hpp"
#include "core/text.hpp"
#include "observers/counter.hpp"
#include "trace/inspection.hpp"

namespace wg {
namespace {

using Json = nlohmann::ordered_json;
using Rows = std::vector<std::vector<std::string>>;

struct Pass {
  const Launch* launch;
  const Program* program;
  std::string kernel;
  std::string file;
  Counts counts;
};

constexpr std::array<std::pair<Action, const char*>, 6> accesses{
    {{Action::GlobalLoad, "global_loads"},
     {Action::GlobalStore, "global_stores"},
     {Action::SharedLoad, "shared_loads"},
     {Action::SharedStore, "shared_stores"},
     {Action::GlobalAtomic, "global_atomics"},
     {Action::SharedAtomic, "shared_atomics"}}};

/// x and y, and z where the launch has a third side.
Json sides_json(Dim3 sides, const Launch& launch) {
  if (launch.grid.z == 1 && launch.block.z == 1) return {sides.x, sides.y};
  return {sides.x, sides.y, sides.z};
}

Json access_json(Action action, const SiteCounts& counts) {
  const std::string unit = is_global(action) ? "sectors" : "wavefronts";
  return {{"requests", counts.requests},
          {unit, counts.cost},
          {"least_" + unit, counts.least},
          {"lanes", counts.lanes}};
}

/// The sums over `passes`, with the geometry of the last.
Json passes_json(std::span<const Pass> passes) {
  const Launch& launch = *passes.back().launch;
  const Counts& last = passes.back().counts;
  Json json{{"kernel", passes.back().kernel},
            {"grid", sides_json(launch.grid, launch)},
            {"block", sides_json(launch.block, launch)},
            {"shared_bytes", launch.shared_bytes},
            {"threads", last.threads},
            {"idle_threads", last.idle_threads},
            {"warps", last.warps}};
  for (const auto& [action, name] : accesses) {
    SiteCounts sum;
    for (const Pass& pass : passes) sum += pass.counts.total(action);
    json[name] = access_json(action, sum);
  }
  json["branches"] = json["accesses"] = Json::array();
  for (const Pass& pass : passes) {
    for (const auto& [site, counts] : pass.counts.sites) {
      Json entry{{"file", pass.program->files.at(site.place.file).name}, {"line", site.place.line}};
      if (site.action == Action::Branch) {
        entry["warps_taking"] = counts.warps_taking;
        entry["warps_divergent"] = counts.warps_divergent;
        json["branches"].push_back(entry);
      } else {
        entry["kind"] = action_name(site.action);
        entry["buffer"] = counts.buffer;
        entry.update(access_json(site.action, counts));
        json["accesses"].push_back(entry);
      }
    }
  }
  return json;
}

Inspection find_thread(const JobPtr& job, Point pixel) {
  Inspection found;
  inspect({job, job->pass_index(0), pixel}, nullptr,
          [&](Inspection result) { found = std::move(result); }, {});
  if (found.thread) return found;
  const Extent size = job->layout.size;
  if (size.contains(pixel)) throw std::runtime_error("no thread writes pixel " + to_text(pixel));
  throw UsageError("--pixel: " + to_text(pixel) + " is outside the picture; use 0,0 to " +
                   std::to_string(size.width - 1) + "," + std::to_string(size.height - 1));
}

void print_json(const Job& job, const std::vector<Pass>& passes,
                const std::optional<Inspection>& pixel) {
  Json json{{"filter", job.family()},
            {"variant",
             job.origin.kind == Origin::Kind::Mistake ? job.origin.variant->spoils : job.name()},
            {"size", {job.problem.size.width, job.problem.size.height}}};
  json.update(passes_json(passes));
  for (const Pass& pass : passes) json["passes"].push_back(passes_json({&pass, 1}));
  if (pixel) {
    json["pixel"] = {{"block", sides_json(pixel->trace->block, pixel->launch())},
                     {"thread", sides_json(pixel->thread_index(), pixel->launch())},
                     {"warp", *pixel->thread / warp_size},
                     {"lane", *pixel->thread % warp_size}};
  }
  std::cout << json_text(json) << '\n';
}

void print_pass(const Pass& pass) {
  const Launch& shape = *pass.launch;
  const Counts& all = pass.counts;
  std::cout << '\n'
            << pass.kernel << " in " << pass.file << ": grid " << to_text(shape.grid) << ", block "
            << to_text(shape.block) << ", " << grouped(all.threads) << " threads ("
            << grouped(all.idle_threads) << " idle), " << grouped(all.warps) << " warps\n\n";
  Rows memory{
      {"line", "access", "of", "requests", "sectors or wavefronts", "per request", "fewest"}};
  Rows branches{{"line", "warps taking", "share", "divergent", "share"}};
  const auto add = [&](const std::string& line, Action action, const std::string& buffer,
                       const SiteCounts& counts) {
    memory.push_back({line, action_name(action), buffer, grouped(counts.requests),
                      grouped(counts.cost), fixed(counts.per_request(counts.cost), 2),
                      fixed(counts.per_request(counts.least), 2)});
  };
  for (const auto& [site, counts] : all.sites) {
    if (site.action != Action::Branch) {
      add(line_text(*pass.program, site.place), site.action, counts.buffer, counts);
      continue;
    }
    branches.push_back({line_text(*pass.program, site.place), grouped(counts.warps_taking),
                        percent(all.share_of_warps(counts.warps_taking)),
                        grouped(counts.warps_divergent),
                        percent(all.share_of_warps(counts.warps_divergent))});
  }
  for (const auto& [action, name] : accesses) {
    if (all.total(action).requests > 0) add("all", action, "", all.total(action));
  }
  std::cout << table_text(memory, 3);
  if (branches.size() > 1) std::cout << '\n' << table_text(branches, 1);
}

std::vector<Pass> count_passes(const Job& job) {
  std::vector<Pass> passes;
  std::deque<Counter> counters;
  const auto watch = [&](const PreparedLaunch& launch, int threads) {
    std::vector<Observer*> observers(threads);
    for (Observer*& observer : observers) observer = &counters.emplace_back(launch);
    return observers;
  };
  const auto sum_up = [&] {
    const auto index = static_cast<int>(passes.size());
    const Program& program = job.plan.program(index);
    passes.push_back({&job.plan.launches[index], &program, job.plan.texts[index].kernel,
                      program.files.at(job.plan.signature(index).start.file).name});
    for (const Counter& counter : counters) passes.back().counts += counter.counts();
    counters.clear();
  };
  DeviceMemory memory(job.plan);
  const Rendered run = emulate(job.plan, job.plan.passes(), memory,
                               {.progress = ProgressBar().listener()}, watch, sum_up);
  report_run(run, std::cerr);
  return passes;
}

}  // namespace

void run_trace(const Arguments& arguments) {
  const Setup& setup = arguments.scene.setup;
  const JobPtr job = load_job(setup, load_inputs(arguments, Purpose::Trace), {Purpose::Trace});
  require_legal(*job);
  const std::vector<Pass> passes = count_passes(*job);
  std::optional<Inspection> pixel;
  if (arguments.scene.view.pixel) pixel = find_thread(job, *arguments.scene.view.pixel);
  if (arguments.json) return print_json(*job, passes, pixel);

  std::cout << job->family() << ", " << job->name() << ", " << to_text(job->problem.size)
            << ", counted in the emulator\n";
  for (const Pass& pass : passes) print_pass(pass);
  if (!pixel) return;
  std::cout << "\npixel " << to_text(pixel->pixel) << ": block " << place_text(pixel->trace->block)
            << ", thread " << place_text(pixel->thread_index()) << ", warp "
            << *pixel->thread / warp_size << ", lane " << *pixel->thread % warp_size << '\n';
}

}  // namespace wg
