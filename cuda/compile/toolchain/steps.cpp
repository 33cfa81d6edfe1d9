#include "compile/toolchain/steps.hpp"

#include <algorithm>
#include <thread>

#include "compile/toolchain/back_end.hpp"
#include "compile/toolchain/device_code.hpp"
#include "compile/toolchain/front_end.hpp"
#include "compile/toolchain/host_unit.hpp"
#include "compile/toolchain/linking.hpp"
#include "compile/toolchain/messages.hpp"

namespace wg::toolchain {
namespace {

/// Each takes two runs of clang at once, and each of those may take a gigabyte.
constexpr unsigned max_sources_at_once = 4;

fs::path object_of(const std::string& host_ir, const fs::path& source, Workshop& workshop) {
  Words arguments = {"-x",
                     "ir",
                     "-c",
                     "-O2",
                     "-fPIC",
                     "-ffp-contract=off",
                     "-gdwarf-4",
                     "-mllvm",
                     "-enable-tail-merge=false",
                     workshop.new_file(".ll", host_ir).string()};
  return workshop.new_file(".o", workshop.run_late_step(arguments, source));
}

ObjectFile compile_object(const fs::path& source, Workshop& workshop) {
  Halves halves = compile_halves(source, workshop);
  ObjectFile object;
  std::string binary;
  if (!halves.device_ir.empty()) {
    const DeviceUnit unit =
        make_device_unit(halves.device_ir, std::move(halves.files), workshop.options(),
                         workshop.settings().wants_unoptimized);
    if (!workshop.options().is_relocatable)
      object.device_code = finish_device_code({unit}, workshop);
    binary = object.device_code ? embedded_form(*object.device_code) : embedded_form(unit);
  }
  object.path = object_of(edited_host_ir(halves.host_ir, binary), real_path(source), workshop);
  return object;
}

/// The archives that the `-l` flags name, in the `-L` folders.
Paths named_archives(const Options& options) {
  Paths archives;
  for (const std::string& flag : options.link_flags) {
    for (const fs::path& folder : options.library_folders) {
      const fs::path archive = folder / ("lib" + flag.substr(2) + ".a");
      if (flag.starts_with("-l") && is_file(archive)) archives.push_back(archive);
    }
  }
  return archives;
}

}  // namespace

std::vector<ObjectFile> compile_objects(const Paths& sources, Workshop& workshop) {
  std::vector<ObjectFile> objects(sources.size());
  std::vector<std::optional<BuildFailure>> failures(sources.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < sources.size();) {
      try {
        objects[i] = compile_object(sources[i], workshop);
      } catch (const BuildFailure& failure) {
        failures[i] = failure;
      }
    }
  };
  std::vector<std::future<void>> workers(
      std::clamp(std::thread::hardware_concurrency(), 1U, max_sources_at_once));
  for (std::future<void>& worker : workers) worker = in_parallel(work);
  for (std::future<void>& worker : workers) worker.get();

  std::optional<BuildFailure> all;
  for (const std::optional<BuildFailure>& failure : failures) {
    if (failure) merge_findings((all ? *all : all.emplace()).faults, failure->faults);
  }
  if (all) throw BuildFailure(*all);
  return objects;
}

ObjectFile link_device_code(const Paths& inputs, Workshop& workshop) {
  Paths files = inputs;
  append(files, named_archives(workshop.options()));
  std::vector<DeviceUnit> units;
  bool is_linked = false;
  for (const fs::path& file : files) {
    const std::string bytes = read_file(file);
    std::vector<DeviceUnit> found = embedded_units(bytes);
    is_linked |= contains(bytes, device_link_mark);
    for (DeviceUnit& unit : found) {
      const auto is_same = [&](const DeviceUnit& other) {
        return other.optimized_ir == unit.optimized_ir;
      };
      if (std::ranges::none_of(units, is_same)) units.push_back(std::move(unit));
    }
  }
  if (units.empty() || is_linked) return {};
  ObjectFile object{.device_code = finish_device_code(units, workshop)};
  object.path = object_of(device_link_ir(embedded_form(*object.device_code)),
                          units[0].files[0].name, workshop);
  return object;
}

fs::path link_program(Paths inputs, Workshop& workshop) {
  for (fs::path& input : inputs) input = fs::absolute(input);
  const ObjectFile device_link = link_device_code(inputs, workshop);
  if (!device_link.path.empty()) inputs.push_back(device_link.path);

  fs::path output = workshop.new_path(".program");
  const ProcessResult result = programs_are_for_windows ? link_for_windows(inputs, output, workshop)
                                                        : link_for_linux(inputs, output, workshop);
  if (!result.succeeded()) throw BuildFailure{link_faults(result.errors, workshop)};
  const Words linked = split(result.output, "\n");
  workshop.add_inputs({linked.begin(), linked.end()});
  return output;
}

}  // namespace wg::toolchain
