#include "compile/toolchain/back_end.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "compile/source_file.hpp"
#include "compile/toolchain/local_registers.hpp"
#include "compile/toolchain/messages.hpp"
#include "compile/toolchain/resources.hpp"
#include "platform/system.hpp"

namespace wg::toolchain {
namespace {

/// The name that a line such as `.global .align 4 .b8 m[12] = {1};` declares.
std::string declared_name(std::string_view line) {
  const Words words = split(line.substr(0, line.find_first_of("[=;/")), " \t");
  return words.empty() ? "" : words.back();
}

class BackEnd {
 public:
  BackEnd(const std::vector<DeviceUnit>& units, Workshop& workshop)
      : units_(units), workshop_(workshop) {
    for (const DeviceUnit& unit : units) add(unit);
    name_kernels();
  }

  DeviceCode finish() {
    const auto has_unoptimized = [](const DeviceUnit& unit) {
      return !unit.unoptimized_ir.empty();
    };
    std::future<std::string> unoptimized;
    if (std::ranges::all_of(units_, has_unoptimized) && !program_.kernels.empty()) {
      unoptimized = in_parallel([&] {
        return with_local_registers_declared(ptx_of(&DeviceUnit::unoptimized_ir, "-O0"));
      });
    }
    DeviceCode code{program_};
    code.optimized.ptx = ptx_of(&DeviceUnit::optimized_ir, "-O3");
    refuse_undefined_names(code.optimized.ptx);
    find_resources(code.optimized, paths_, workshop_);
    if (unoptimized.valid()) {
      code.unoptimized = code.optimized;
      code.unoptimized->as_written = true;
      code.unoptimized->ptx = unoptimized.get();
    }
    return code;
  }

 private:
  int add_file(const SourceFile& file) {
    const fs::path path = file.name;
    const auto known = std::ranges::find(paths_, path);
    if (known != paths_.end()) return static_cast<int>(known - paths_.begin());
    paths_.push_back(path);
    std::string name = path.lexically_proximate(paths_[0].parent_path()).string();
    std::ranges::replace(name, '\n', ' ');
    program_.files.push_back({name, file.text});
    names_by_label_[file_label(file)] = name;
    return static_cast<int>(paths_.size()) - 1;
  }

  void add(const DeviceUnit& unit) {
    std::vector<int> file_numbers;
    file_numbers.reserve(unit.files.size());
    for (const SourceFile& file : unit.files) file_numbers.push_back(add_file(file));
    for (Signature kernel : unit.kernels) {
      kernel.start.file = file_numbers.at(kernel.start.file);
      if (std::ranges::count(program_.kernels, kernel.symbol, &Signature::symbol) == 0) {
        program_.kernels.push_back(std::move(kernel));
      }
    }
    for (const Variable& variable : unit.variables) {
      if (std::ranges::count(program_.variables, variable.symbol, &Variable::symbol) == 0) {
        program_.variables.push_back(variable);
      }
    }
    append(managed_, unit.managed_symbols);
  }

  /// Overloads get their parameters' types, and any that still share a name get a number.
  void name_kernels() {
    std::vector<Signature>& kernels = program_.kernels;
    std::map<std::string, int> uses;
    for (const Signature& kernel : kernels) ++uses[kernel.name];
    std::map<std::string, int> taken;
    for (Signature& kernel : kernels) {
      const std::string plain = kernel.name.substr(0, kernel.name.find('<'));
      if (std::ranges::count(program_.kernel_names, plain) == 0)
        program_.kernel_names.push_back(plain);
      if (uses[kernel.name] > 1 && kernel.start.line > 0) {
        std::string types;
        for (const Parameter& parameter : kernel.parameters) {
          types +=
              (types.empty() ? "" : ", ") + parameter.type.name + (parameter.is_pointer ? "*" : "");
        }
        kernel.name += "(" + types + ")";
      }
      if (const int number = ++taken[kernel.name]; number > 1)
        kernel.name += fmt::format(" #{}", number);
    }
  }

  std::string ptx_of(std::string DeviceUnit::* ir, const char* level) const {
    const Options& options = workshop_.options();
    const Words target = {"-x",
                          "ir",
                          "--target=nvptx64-nvidia-cuda",
                          "-march=" + gpu_name(workshop_),
                          "--cuda-path=/nonexistent",
                          "-Xclang",
                          "-target-feature",
                          "-Xclang",
                          ptx_feature};
    Words arguments = target;
    append(arguments, {"-S", level, "-fno-vectorize", "-fno-slp-vectorize", "-mllvm",
                       options.fuses_multiply_add ? "-nvptx-fma-level=2" : "-nvptx-fma-level=0",
                       workshop_.new_file(".ll", units_[0].*ir)});

    if (!options.has_precise_division) append(arguments, {"-mllvm", "-nvptx-prec-divf32=1"});
    for (std::size_t i = 1; i < units_.size(); ++i) {
      Words to_bitcode = target;
      append(to_bitcode, {"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                          workshop_.new_file(".ll", units_[i].*ir)});
      const std::string bitcode = workshop_.run_late_step(to_bitcode, units_[i].files[0].name);
      append(arguments,
             {"-Xclang", "-mlink-bitcode-file", "-Xclang", workshop_.new_file(".bc", bitcode)});
    }
    return tidied(workshop_.run_late_step(arguments, paths_[0]));
  }

  /// With the files' own names, and with the managed variables marked.
  std::string tidied(std::string_view ptx) const {
    std::string text;
    for (const std::string_view original : lines_of(ptx)) {
      if (original.starts_with("$L__tmp") || original.starts_with("$L__func_") ||
          original.starts_with("\t//"))
        continue;
      std::string line(original);
      if (line.starts_with("\t.file")) {
        const auto name = names_by_label_.find(std::string(between(line, "\"", "\"")));
        std::ostringstream renamed;
        if (name != names_by_label_.end()) {
          renamed << line.substr(0, line.find('"')) << std::quoted(name->second);
          line = renamed.str();
        }
      } else if (line.starts_with("\t.loc") && contains(line, " @[ ")) {
        // From version 22, clang says in a comment where the code was inlined.
        for (const auto& [label, name] : names_by_label_) replace_all(line, label, name);
      } else if (line.starts_with("\t.loc")) {
        line.erase(line.find_last_not_of(' ', line.find("//") - 1) + 1);
      } else if (line.starts_with('.') && contains(line, ".global ") &&
                 std::ranges::count(managed_, declared_name(line)) > 0) {
        line.insert(line.find(".global ") + 8, ".attribute(.managed) ");
      }
      (text += line) += '\n';
    }
    return text;
  }

  /// As nvcc does, for device code that uses what only another file defines.
  void refuse_undefined_names(std::string_view ptx) const {
    const Words built_in = {"vprintf", "malloc", "free", "__assertfail"};
    const std::vector<std::string_view> lines = lines_of(ptx);
    for (const std::string_view line : lines) {
      if (!line.starts_with(".extern ") || contains(line, ".shared ")) continue;
      std::string symbol = declared_name(line.substr(line.rfind(") ") + 1));
      symbol = symbol.substr(0, symbol.find('('));
      if (std::ranges::count(built_in, symbol) > 0) continue;
      const auto is_use = [&](std::string_view each) {
        return each.starts_with('\t') && contains(each, symbol) &&
               !contains(each, symbol + "_param");
      };
      const Place place =
          place_in_ptx(program_, lines, std::ranges::find_if(lines, is_use) - lines.begin());
      std::string name = demangled_symbol(symbol);
      replace_all(name, "__cudaCDP2", "cuda");
      if (symbol.starts_with("cuda") || symbol.starts_with("__cuda")) {
        workshop_.fail(paths_[place.file], place.line,
                       fmt::format("This calls `{}` from a kernel (dynamic parallelism), which "
                                   "warpglass does not emulate. Call it from host code.",
                                   name),
                       FindingKind::Unsupported);
      }
      workshop_.fail(paths_[place.file], place.line,
                     workshop_.options().is_relocatable || units_.size() > 1
                         ? fmt::format("Device code uses `{}`, which no file defines.", name)
                         : fmt::format("Device code uses `{}`, which this file does not define. If "
                                       "another file does, build with -rdc=true.",
                                       name));
    }
  }

  const std::vector<DeviceUnit>& units_;
  Workshop& workshop_;
  Program program_;
  Paths paths_;  ///< of the program's files
  std::map<std::string, std::string> names_by_label_;
  Words managed_;
};

}  // namespace

std::string gpu_name(const Workshop& workshop) {
  int known = 70;
  for (const int arch : {75, 80, 86, 89, reference_arch}) {
    if (arch <= workshop.settings().arch) known = arch;
  }
  return fmt::format("sm_{}", known);
}

DeviceCode finish_device_code(const std::vector<DeviceUnit>& units, Workshop& workshop) {
  return BackEnd(units, workshop).finish();
}

}  // namespace wg::toolchain
