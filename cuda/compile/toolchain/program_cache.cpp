#include "compile/toolchain/program_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

#include "compile/disk_cache.hpp"
#include "compile/hash.hpp"
#include "compile/toolchain/tools.hpp"
#include "core/archive.hpp"
#include "platform/folders.hpp"
#include "platform/scratch_folder.hpp"

namespace wg::toolchain {
namespace {

constexpr std::uintmax_t max_record_bytes = std::uintmax_t{32} << 20;
constexpr std::uintmax_t max_executable_bytes = std::uintmax_t{512} << 20;
/// A younger executable may be about to start, and is never removed.
constexpr std::chrono::minutes time_to_start{1};

struct KeptWarning {
  Finding finding;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(finding.file, finding.line, finding.column, finding.message);
    finding.kind = FindingKind::Warning;
  }
};

struct BuildRecord {
  std::string executable;
  std::string executable_hash;
  Words inputs;
  std::string stamp;
  std::vector<KeptWarning> warnings;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(executable, executable_hash, inputs, stamp, warnings);
  }
};

DiskCache build_records() {
  return {cache_folder().empty() ? "" : cache_folder() / "builds", max_record_bytes};
}

/// Each executable has a folder there, so that it can have its source's name.
void trim_executables(const fs::path& home) {
  std::vector<std::pair<fs::file_time_type, fs::path>> folders;
  std::error_code error;
  for (const fs::path& folder : fs::directory_iterator(home, error)) {
    folders.emplace_back(fs::last_write_time(folder, error), folder);
  }
  std::ranges::sort(folders, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, folder] : folders) {
    for (const fs::directory_entry& file : fs::directory_iterator(folder, error)) {
      const std::uintmax_t bytes = file.file_size(error);
      if (!error) total += bytes;
    }
    if (total > max_executable_bytes && used + time_to_start < fs::file_time_type::clock::now()) {
      fs::remove_all(folder, error);
    }
  }
}

/// Returns whether it could.
bool copy_whole(const fs::path& from, const fs::path& to) {
  std::error_code error;
  const fs::path draft = to.parent_path() / fmt::format("draft-{}", std::random_device()());
  fs::create_directories(to.parent_path(), error);
  if (fs::copy_file(from, draft, error)) fs::rename(draft, to, error);
  const bool is_done = !error;
  fs::remove(draft, error);
  return is_done;
}

}  // namespace

ProgramCache::ProgramCache(std::string key, Paths folders)
    : key_(std::move(key)), folders_(std::move(folders)) {}

std::string ProgramCache::stamp_of(const Words& inputs) const {
  Paths of_system = {"/usr", "/lib", "/lib64"};
  append(of_system, tools().readable());
  std::string stamp;
  std::set<std::string> names;
  std::set<fs::path> folders(folders_.begin(), folders_.end());
  for (const fs::path input : inputs) {
    std::error_code error;
    stamp += fmt::format("{} {} ", fs::file_size(input, error),
                         fs::last_write_time(input, error).time_since_epoch().count());
    for (const fs::path& part : input) names.insert(part.string());
    if (is_within(input, of_system) && !is_within(input, folders_)) continue;
    // Submissions that come out of one archive may have the same size and time.
    stamp += hash_of(read_file(input));
    folders.insert(input.parent_path());
  }
  for (const fs::path& folder : folders) {
    std::set<std::string> rivals;
    std::error_code error;
    for (const fs::path& file : fs::directory_iterator(folder, error)) {
      const std::string ending = file.extension().string() + " ";
      if (names.contains(file.filename().string()) ||
          (ending.size() > 1 && contains(".h .hpp .cuh .a .so ", ending)))
        rivals.insert(file.string());
    }
    for (const std::string& rival : rivals) stamp += rival + '\n';
  }
  return hash_of(stamp);
}

std::optional<BuiltProgram> ProgramCache::find() const {
  std::optional<std::string> bytes = build_records().find(key_);
  if (!bytes) return std::nullopt;
  BuildRecord record;
  from_archive(std::move(*bytes), record);
  if (record.stamp != stamp_of(record.inputs) ||
      record.executable_hash != hash_of(read_file(record.executable))) {
    return std::nullopt;
  }
  BuiltProgram built{record.executable};
  std::error_code error;
  fs::last_write_time(built.executable.parent_path(), fs::file_time_type::clock::now(), error);
  for (const KeptWarning& warning : record.warnings) built.warnings.push_back(warning.finding);
  return built;
}

BuiltProgram ProgramCache::store(BuiltProgram built, const std::string& name, Paths inputs) const {
  BuildRecord record{.executable_hash = hash_of(read_file(built.executable))};
  const fs::path place = fs::path(record.executable_hash) / name;
  const fs::path home = cache_folder() / "programs";
  if (cache_folder().empty() || !copy_whole(built.executable, home / place)) {
    static const ScratchFolder until_exit;
    if (!copy_whole(built.executable, until_exit.path() / place)) {
      throw std::runtime_error("There is no room on the disk for the program.");
    }
    built.executable = until_exit.path() / place;
    return built;
  }
  built.executable = home / place;
  trim_executables(home);

  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  for (const fs::path& input : inputs) append(record.inputs, {input});
  record.executable = built.executable.string();
  record.stamp = stamp_of(record.inputs);
  for (const Finding& warning : built.warnings) record.warnings.push_back({warning});
  // The compiler may have read the older text of a file that was saved meanwhile.
  const auto was_saved_meanwhile = [&](const std::string& input) {
    std::error_code error;
    const fs::file_time_type saved = fs::last_write_time(input, error);
    return saved >= started_ && saved <= fs::file_time_type::clock::now();
  };
  if (std::ranges::none_of(record.inputs, was_saved_meanwhile)) {
    build_records().store(key_, to_archive(record));
    build_records().trim();
  }
  return built;
}

}  // namespace wg::toolchain
