#include "cli/common.hpp"

#include <fmt/core.h>
#include <algorithm>

#include <iostream>
#include <nlohmann/json.hpp>

#include "engine/injection.hpp"
#include "filters/registry.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

std::size_t letters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string csv_cell(const nlohmann::ordered_json& value) {
  if (!value.is_string()) return value.is_null() ? "" : json_text(value, -1);
  // Through JSON and back, bytes that are no UTF-8 are replaced.
  auto text = nlohmann::ordered_json::parse(json_text(value, -1)).get<std::string>();
  // A spreadsheet would run a file's name that starts like a formula.
  if (!text.empty() && text.find_first_of("=+-@\t\r\n") == text.find_first_not_of(' '))
    text.insert(0, "'");
  // Some part cells at semicolons or tabs too.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

}  // namespace

void warn(const std::string& text) {
  std::cerr << "warpglass: " << text << '\n';
}

std::string joined_words(const std::vector<std::string>& words) {
  std::string bytes;
  for (const std::string& word : words) bytes.append(word).push_back('\0');
  return bytes;
}

std::vector<std::string> split_words(const std::string& bytes) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < bytes.size(); at += words.back().size() + 1)
    words.emplace_back(&bytes[at]);
  return words;
}

std::string counts_text(std::size_t faults, std::size_t advice) {
  const auto counted = [](std::size_t count, const char* one, const char* several) {
    return (count == 0 ? "no" : std::to_string(count)) + " " + (count == 1 ? one : several);
  };
  return counted(faults, "fault", "faults") + ", " +
         counted(advice, "piece of advice", advice == 0 ? "advice" : "pieces of advice");
}

void require_extension(const std::string& flag, const std::string& path,
                       const std::vector<std::string>& extensions) {
  const auto fits = [&](const std::string& ending) { return lower_case(path).ends_with(ending); };
  if (std::ranges::none_of(extensions, fits)) {
    throw UsageError(flag + ": \"" + path + "\" must end in " + either(extensions));
  }
}

OpenedDevice open_device_for(const Scene& scene) {
  const auto may_use_gpu = [](const Setup& setup) {
    return setup.engine == EngineChoice::Auto || setup.engine == EngineChoice::Gpu;
  };
  const bool needed = may_use_gpu(scene.setup) || (scene.a && may_use_gpu(*scene.a));
  return needed ? open_machine_device() : OpenedDevice{};
}

void say_remark_on(const Picture& picture) {
  if (const auto& [text, offers_stretch] = picture.remark(); !text.empty()) {
    warn(picture.name() + ": " + text +
         (offers_stretch ? " --stretch on spreads that from black to white." : ""));
  }
}

Inputs load_inputs(const Setup& setup, Purpose purpose, const PicturePtr& other) {
  KernelFilePtr file = kernel_file_of(setup, purpose);
  const PictureRequest request = picture_request(setup, *file, purpose);
  if (other && other->request() == request) return {std::move(file), other};
  PicturePtr picture = make_picture(request, {machine_limits()});
  say_remark_on(*picture);
  return {std::move(file), std::move(picture)};
}

Inputs load_inputs(const Arguments& arguments, Purpose purpose) {
  if (arguments.saved_launch) return {.saved_launch = arguments.saved_launch};
  return load_inputs(arguments.scene.setup, purpose);
}

const Filter* filter_named_by(const Arguments& arguments, Purpose purpose) {
  if (arguments.saved_launch) return nullptr;
  return filter_of(*kernel_file_of(arguments.scene.setup, purpose));
}

void say_guesses(const Job& job, bool says_warnings) {
  if (job.origin.kind != Origin::Kind::UsersFile) return;
  if (says_warnings) {
    for (const Diagnostic& warning : job.warnings())
      std::cerr << printable(to_text(warning)) << '\n';
  }
  for (const auto& [name, value] : job.setup.params.values) {
    if (!job.problem.params.values.contains(name)) {
      warn(fmt::format(
          "warning: --{0} changes nothing: it is a built-in filter's; use --set 'arg {0}: ...'",
          name));
    }
  }
  const Directives& lines = job.origin.file->directives;
  const std::vector<std::string>& kernels = job.plan.programs.front()->kernel_names;
  if (lines.kernels.empty() && kernels.size() > 1) {
    warn("running " + job.name() + "; --kernel picks " + either(kernels));
  }
  if (std::ranges::any_of(job.plan.bindings, &Binding::is_guessed)) {
    warn("guessed these for " + job.family() + "; --set or a line in the file corrects one:");
    for (const Binding& binding : job.plan.bindings) {
      if (binding.is_guessed) std::cerr << "  //@ " << binding.key << ": " << binding.value << '\n';
    }
    const LaunchText& launch = job.plan.texts.front();
    if (job.plan.passes() == 1) {
      std::cerr << "  //@ block: " << launch.block << "\n  //@ blocks: " << launch.blocks << '\n';
    }
  }
  if (!job.plan.has_result) warn("the kernel stores nothing, so its result is the picture");
}

JobPtr load_job(const Setup& setup, const Inputs& inputs, const JobOptions& options) {
  if (inputs.saved_launch) return job_of_launch(*inputs.saved_launch, setup, options);
  JobPtr job = make_job(setup, inputs.file, inputs.picture, options);
  say_guesses(*job, true);
  return job;
}

void report_run(const Rendered& rendered, std::ostream& printed_to) {
  printed_to << rendered.printed << std::flush;
  if (rendered.printed_too_much) {
    warn("printf's output is cut off at " + std::to_string(max_printed_bytes >> 10) + " KiB");
  }
  for (const Finding& fault : rendered.faults) std::cerr << to_text(fault) << '\n';
  if (rendered.cut_short) throw std::runtime_error("the kernel did not run to its end");
}

std::vector<std::string> notes_on_check(const SweepRow& row, const std::string& name) {
  std::vector<std::string> notes;
  if (!row.difference.empty()) notes.push_back(name + ": " + row.difference);
  if (!row.why_unchecked.empty()) {
    notes.push_back(name + " was not checked for faults, since " + row.why_unchecked + ".");
  }
  return notes;
}

std::string json_text(const nlohmann::ordered_json& json, int indent) {
  return json.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::string csv_text(const nlohmann::ordered_json& rows) {
  std::string header;
  std::string lines;
  for (const auto& row : rows) {
    header.clear();
    for (const auto& item : row.items()) {
      header += item.key() + ",";
      lines += csv_cell(item.value()) + ",";
    }
    header.back() = lines.back() = '\n';
  }
  return header + lines;
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return text;
}

void require_free_block(const Job& job) {
  if (!job.plan.block_is_fixed) return;
  throw UsageError("--sweep: " + job.why_block_is_fixed() +
                   " Sweep a kernel whose block is not fixed.");
}

void with_fallback(Machine& machine, const Job& job, const std::function<void()>& run) {
  while (true) {
    const EngineKind tried = machine.engine_for(job);
    const EngineChoice choice = job.engine_choice();
    if (tried != EngineKind::Gpu && choice != EngineChoice::Emulator) {
      std::string why = choice == EngineChoice::Cpu ? "" : machine.why_no_gpu(job);
      if (job.trial.is_unsupported()) why += " To go on anyway, add --unchecked.";
      if (choice == EngineChoice::Gpu)
        throw std::runtime_error("the gpu engine is not available. " + why);
      if (choice == EngineChoice::Auto) {
        warn(std::string(tried == EngineKind::Cpu ? "using the cpu engine. "
                                                  : "using the emulator. ") +
             why);
      } else if (tried == EngineKind::Emulator) {
        warn("using the emulator, since this kernel has no CPU loop");
      }
    }
    try {
      return run();
    } catch (const GpuError&) {
      if (machine.engine_for(job) == tried) throw;
    }
  }
}

std::string table_text(const std::vector<std::vector<std::string>>& rows,
                       std::size_t text_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], letters_in(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - letters_in(row[i]), ' ');
      line += (i < text_columns ? row[i] + padding : padding + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace wg
