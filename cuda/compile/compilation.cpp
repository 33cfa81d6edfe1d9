#include "compile/compilation.hpp"

#include <fmt/core.h>

#include <iomanip>

#include "compile/hash.hpp"
#include "compile/source_file.hpp"
#include "compile/text/prelude.hpp"
#include "compile/type_probe.hpp"
#include "core/archive.hpp"

namespace wg {
namespace {

constexpr std::size_t max_kernels = 256;

bool is_error(const LogEntry& entry) {
  return entry.severity == Diagnostic::Severity::Error;
}

/// Whether the compiler could not make sense of this one of its names.
bool refuses(const LogEntry& entry, const std::string& name) {
  return is_error(entry) && entry.is_about_name && entry.quoted_line.ends_with(" " + name);
}

bool refuses_name(const LogEntry& entry, const WantedKernel& kernel) {
  return refuses(entry, kernel.expression()) || refuses(entry, kernel_probe(kernel.expression()));
}

/// A `.file` line with the file's own name in place of its label.
std::string renamed_file_line(std::string_view line, const DeviceText& text) {
  // The compiler puts its working folder first, which is `/` or one such as `C:\\`.
  std::size_t start = line.find('"') + 1;
  if (line.substr(start).find(':') == 1) start += 2;
  start = std::min(line.find_first_not_of("/\\", start), line.size());
  const std::vector<std::string>& labels = text.file_labels();
  const auto label = std::ranges::find(labels, line.substr(start, line.rfind('"') - start));
  if (label == labels.end()) return std::string(line);
  std::string name = text.source().files[label - labels.begin()].name;
  std::ranges::replace(name, '\n', ' ');
  std::ostringstream renamed;
  renamed << line.substr(0, line.find('"')) << std::quoted(name);
  return renamed.str();
}

/// With the files' own names, and with no probes unless debug information refers to them.
std::string tidied_ptx(const std::string& ptx, const DeviceText& text, bool as_written) {
  std::string tidy;
  for (const std::string_view line : lines_of(ptx)) {
    if (!as_written && declares_probe(line)) continue;
    const bool names_file = line.starts_with("\t.file") && line.ends_with('"');
    tidy += names_file ? renamed_file_line(line, text) : std::string(line);
    tidy += '\n';
  }
  return tidy;
}

std::vector<Parameter> named_parameters(const KernelText& kernel,
                                        std::vector<Parameter> parameters) {
  // A pack of parameters has no name for each.
  const bool match = kernel.parameters.size() == parameters.size();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Declarator written = match ? kernel.parameters[i] : Declarator{};
    parameters[i].name = written.name.empty() ? fmt::format("arg{}", i) : written.name;
    if (!written.type.empty() &&
        std::ranges::count(kernel.template_parameters, written.type, &Declarator::name) == 0) {
      parameters[i].type.name = written.type;
    }
  }
  return parameters;
}

}  // namespace

Compilation::Compilation(const CompileRequest& request, int arch)
    : request_(request),
      arch_(arch),
      deadline_(std::chrono::steady_clock::now() + std::chrono::seconds(request.max_seconds)),
      text_(request, compiler_info(), arch),
      kernels_(kernels_of(text_.outline())),
      variables_(variables_of(text_.outline())) {
  if (kernels_.size() > max_kernels) {
    throw KernelError(request.files[0].name, 0,
                      fmt::format("a file can have at most {} kernels", max_kernels));
  }
  if (!kernels_.empty()) wanted_ = wanted_kernels(request, text_, kernels_);
}

std::string Compilation::hash() const {
  return hash_of(to_archive(compiler_identity(), text_.source().files, request_.defines,
                            request_.kernels, request_.as_written, request_.archs,
                            request_.stamped_registers));
}

NvrtcOutput Compilation::compile_text(const std::stop_token& stop) {
  drop_kernels_without_instance({});
  for (;;) {
    NvrtcOutput output = ask_nvrtc(input_for(arch_), deadline_, stop);
    if (output.compiled) return output;
    const std::vector<LogEntry> log = read_log(output.log, text_.file_labels());
    if (!drop_failed_items(log) && !try_other_instances(log)) fail(output, arch_);
  }
}

Program Compilation::run(const std::stop_token& stop) {
  NvrtcOutput output = compile_text(stop);
  if (wanted_.empty()) {
    std::vector<Diagnostic> diagnostics = empty_header_notes(text_);
    diagnostics.insert(
        diagnostics.begin(),
        text_.source().diagnostic_at({}, "there is no kernel: no function here is __global__"));
    throw KernelError(diagnostics);
  }

  Program program = program_from(output);
  if (request_.as_written) return program;
  program.machine_code[reference_arch] = std::move(output.cubin);
  for (const int arch : request_.archs) {
    if (program.machine_code.contains(arch) ||
        std::ranges::count(compiler_info().archs, arch) == 0) {
      continue;
    }
    if (text_.source().may_include_more) {
      output = Compilation(request_, arch).compile_text(stop);
    } else {
      output = ask_nvrtc(input_for(arch), deadline_, stop);
      if (!output.compiled) fail(output, arch);
    }
    program.machine_code[arch] = std::move(output.cubin);
  }
  return program;
}

/// Each kernel and each variable has two names: its own, and its probe's.
NvrtcInput Compilation::input_for(int arch) const {
  NvrtcInput input{.text = text_.text(probe_templates),
                   .options = {"-std=c++20", "-default-device"}};
  std::vector<std::string>& options = input.options;
  if (request_.as_written) {
    options.insert(options.end(), {fmt::format("-arch=compute_{}", arch), "-G"});
  } else {
    options.insert(options.end(),
                   {fmt::format("-arch=sm_{}", arch), "-lineinfo", "--ptxas-options=-v"});
  }
  if (request_.stamped_registers > 0) {
    options.push_back(fmt::format("--maxrregcount={}", request_.stamped_registers));
    if (can_override_launch_bounds(compiler_info().version)) {
      options.emplace_back("--ptxas-options=--override-directive-values");
    }
  }
  // The driver's cache would start the GPU, and it keeps no log.
  if (compiler_info().version >= 12090) options.emplace_back("--no-cache");
  for (const std::string& folder : compiler_info().include_folders)
    options.push_back("-I" + folder);

  for (const WantedKernel& kernel : wanted_) {
    input.names.insert(input.names.end(), {kernel.expression(), kernel_probe(kernel.expression())});
  }
  for (const Variable& variable : variables_) {
    input.names.insert(input.names.end(),
                       {"&" + variable.name, variable_probe("&" + variable.name)});
  }
  return input;
}

/// A template that no one asked for may be left out, unless no kernel would be left.
void Compilation::drop_kernels_without_instance(std::vector<Diagnostic> causes) {
  for (auto kernel = wanted_.begin(); kernel != wanted_.end();) {
    if (!kernel->instances.empty()) {
      ++kernel;
      continue;
    }
    Diagnostic advice = text_.source().diagnostic_at(text_.outline()[kernel->text.item.name].place,
                                                     how_to_name_instance(kernel->text));
    if (wanted_.size() == 1 || !kernel->asked_name.empty()) {
      // After an error, the guessed type is only one possible cause of it.
      if (!causes.empty()) advice.severity = Diagnostic::Severity::Note;
      causes.push_back(advice);
      throw KernelError(causes);
    }
    advice.severity = Diagnostic::Severity::Warning;
    warnings_.push_back(advice);
    kernel = wanted_.erase(kernel);
  }
}

/// Blanks what has an error and is not device code: a class that holds a `std::vector`, say.
bool Compilation::drop_failed_items(const std::vector<LogEntry>& log) {
  const std::size_t before = dropped_.size();
  for (const LogEntry& entry : log) {
    const Item* item = is_error(entry) ? text_.item_at(entry.place) : nullptr;
    if (item == nullptr || item->side != Item::Side::Either ||
        entry.message.starts_with("static assertion failed") ||
        std::ranges::count(dropped_, item, &DroppedItem::item) != 0) {
      continue;
    }
    dropped_.push_back({item, entry});
  }
  for (std::size_t i = before; i < dropped_.size(); ++i) text_.blank(*dropped_[i].item);
  return dropped_.size() > before;
}

/// Gives up each instance that was not asked for in full and that the compiler cannot name, or that
/// has a guessed type and does not compile. A variable that it cannot name goes unlisted.
bool Compilation::try_other_instances(const std::vector<LogEntry>& log) {
  const std::vector<Diagnostic> causes = explain_errors(text_, log, dropped_);
  bool changed = false;
  for (WantedKernel& kernel : wanted_) {
    if (!kernel.text.is_template || kernel.asked_name.find('<') != std::string::npos) continue;
    const auto blames_it = [&](const LogEntry& entry) {
      if (causes.empty()) return refuses_name(entry, kernel);
      const Item* item = is_error(entry) ? text_.item_at(entry.place) : nullptr;
      return kernel.instances[0].is_guess && entry.is_in_instance && item != nullptr &&
             item->begin == kernel.text.item.begin;
    };
    if (std::ranges::none_of(log, blames_it)) continue;
    kernel.instances.erase(kernel.instances.begin());
    changed = true;
  }
  drop_kernels_without_instance(causes);
  if (changed || !causes.empty()) return changed;
  const auto is_refused = [&](const Variable& variable) {
    const std::string address = "&" + variable.name;
    return std::ranges::any_of(log, [&](const LogEntry& entry) {
      return refuses(entry, address) || refuses(entry, variable_probe(address));
    });
  };
  return std::erase_if(variables_, is_refused) > 0;
}

void Compilation::fail(const NvrtcOutput& output, int arch) const {
  const std::vector<LogEntry> log = read_log(output.log, text_.file_labels());
  std::vector<Diagnostic> diagnostics = explain_errors(text_, log, dropped_);
  const bool text_is_sound = diagnostics.empty();
  for (const WantedKernel& kernel : wanted_) {
    const Place place = text_.outline()[kernel.text.item.name].place;
    const auto refusal =
        std::ranges::find_if(log, [&](auto& entry) { return refuses_name(entry, kernel); });
    if (text_is_sound && refusal != log.end()) {
      diagnostics.push_back(text_.source().diagnostic_at(
          place, fmt::format("cannot make {}: {}", kernel.name(), refusal->message)));
    }
  }
  // ptxas refuses this with no word.
  if (const int bytes = most_shared_bytes_in_log(output.log);
      bytes > 48 * 1024 && diagnostics.empty()) {
    diagnostics.push_back(text_.source().diagnostic_at(
        {}, fmt::format("a kernel has {} bytes of __shared__ variables, and the most is 49152",
                        bytes)));
  }
  if (diagnostics.empty())
    diagnostics.push_back(text_.source().diagnostic_at({}, "the compiler failed: " + output.log));
  if (arch != reference_arch) {
    diagnostics.push_back(text_.source().diagnostic_at(
        {}, fmt::format("it compiles for sm_{}, but not for sm_{}", reference_arch, arch),
        Diagnostic::Severity::Note));
  }
  throw KernelError(diagnostics);
}

Program Compilation::program_from(const NvrtcOutput& output) const {
  const Outline& code = text_.outline();
  Program program{.hash = hash(),
                  .files = text_.source().files,
                  .defines = request_.defines,
                  .macros = text_.source().number_macros,
                  .as_written = request_.as_written,
                  .ptx = tidied_ptx(output.ptx, text_, request_.as_written),
                  .warnings = device_warnings(text_, read_log(output.log, text_.file_labels()))};
  program.warnings.insert(program.warnings.end(), warnings_.begin(), warnings_.end());
  std::ranges::move(text_warnings(text_), std::back_inserter(program.warnings));
  for (const KernelText& kernel : kernels_) {
    if (std::ranges::count(program.kernel_names, kernel.name) == 0)
      program.kernel_names.push_back(kernel.name);
  }
  auto symbol = output.symbols.begin();
  for (const WantedKernel& kernel : wanted_) {
    const Item& item = kernel.text.item;
    program.kernels.push_back(
        {.name = kernel.name(),
         .symbol = symbol[0],
         .parameters = named_parameters(kernel.text, probed_parameters(symbol[1])),
         .start = code[item.begin].place,
         .last_line = text_.source().source[code[item.end - 1].last_source].place.line,
         .resources = resources_in_log(output.log, symbol[0]),
         .launched_block = kernel.launched_block});
    symbol += 2;
  }
  for (Variable variable : variables_) {
    const Variable probed = probed_variable(symbol[1]);
    variable.symbol = symbol[0];
    variable.type = {variable.type.name, probed.type.scalar, probed.type.channels};
    variable.sides = probed.sides;
    program.variables.push_back(std::move(variable));
    symbol += 2;
  }
  return program;
}

}  // namespace wg
