#include "measure/recording.hpp"

#include <nlohmann/json.hpp>

#include "compile/hash.hpp"
#include "core/embedded_file.hpp"
#include "measure/sweep_check.hpp"
#include "model/cards.hpp"

namespace wg {

std::span<const EmbeddedFile> recording_files();

namespace {

const nlohmann::json& recording() {
  static const nlohmann::json json = nlohmann::json::parse(recording_files().front().text);
  return json;
}

const nlohmann::json* entry(const char* table, const std::string& key) {
  const nlohmann::json& entries = recording().at(table);
  const auto found = entries.find(key);
  return found == entries.end() ? nullptr : &*found;
}

Summary summary_of(const nlohmann::json& row) {
  return {row.at("median_ms"), row.at("spread_ms"), row.at("samples")};
}

}  // namespace

std::string recorded_label() {
  return "recorded on " + recording().at("gpu").get<std::string>();
}

bool is_recorded_on(const Card& card) {
  return is_model_of(card, recording().at("gpu"));
}

std::string source_hash(const Job& job) {
  std::string text;
  for (const SourceFile& file : job.plan.programs.front()->files) text += file.text;
  return hash_of(text).substr(0, 16);
}

std::map<std::string, std::string> recorded_sources() {
  return recording().value("sources", std::map<std::string, std::string>());
}

std::optional<Times> recorded_times(const Job& job) {
  const nlohmann::json* row = entry("times", job.key);
  if (row == nullptr) return {};
  return Times{
      .engine = EngineKind::Gpu,
      .where = recorded_label(),
      .kernel = summary_of(*row),
      .transfers = Transfers{row->at("upload_pageable_ms"), row->at("download_pageable_ms"),
                             row->at("upload_pinned_ms"), row->at("download_pinned_ms")},
      .copy_gb_s = recording().at("copy_gb_s"),
      .complete = true};
}

std::optional<SweepResult> recorded_sweep(const std::vector<JobPtr>& jobs, bool pair) {
  SweepResult result{.recorded = true, .progress = 1, .finished = true};
  for (const JobPtr& job : jobs) {
    const nlohmann::json* row = entry("times", job->key);
    if (row == nullptr && job->plan.refusal.empty()) return {};
    result.rows.push_back({.job = job,
                           .engine = EngineKind::Gpu,
                           .time = row != nullptr ? summary_of(*row) : Summary{},
                           .skipped = job->plan.refusal});
  }
  result.ceilings = {recording().at("copy_gb_s"), recording().at("gflops")};
  if (pair) {
    const nlohmann::json* verdict = entry("verdicts", jobs.at(0)->key + " | " + jobs.at(1)->key);
    if (verdict == nullptr) return {};
    result.verdict = {verdict->at("ratio"), verdict->at("low"), verdict->at("high"),
                      verdict->at("pairs")};
    result.rows.back().difference = difference_of_built_ins(*jobs[0], *jobs[1]);
  }
  return result;
}

}  // namespace wg
