#include "compile/toolchain/device_unit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "compile/hash.hpp"
#include "compile/toolchain/debug_types.hpp"
#include "compile/toolchain/local_registers.hpp"

namespace wg::toolchain {
namespace {

/// Removes `, name: !12` or `, !name !12`, given all but the number.
void erase_reference(std::string& line, std::string_view start) {
  const std::size_t at = line.rfind(start);
  if (at != npos) line.erase(at, line.find_first_not_of("0123456789", at + start.size()) - at);
}

class UnitMaker {
 public:
  UnitMaker(std::string_view ir, std::vector<SourceFile> files, const Options& options)
      : module_(ir), options_(options) {
    unit_.files = std::move(files);
    for (const std::string_view line : module_.other_lines()) {
      if (line.starts_with('!') && contains(line, R"(, !"kernel", i32 1)")) {
        annotated_kernels_.insert(first_global_name(line));
      }
      if (!line.starts_with('@')) continue;
      const std::string_view text = between(line, " c\"__CUDA_", "\\00");
      if (text == "PREC_SQRT") answers_[first_global_name(line)] = options.has_precise_root;
      if (text == "PREC_DIV") answers_[first_global_name(line)] = options.has_precise_division;
    }
  }

  DeviceUnit make(bool wants_unoptimized) {
    for (const IrFunction& function : module_.functions()) {
      if (is_kernel(function)) unit_.kernels.push_back(signature_of(function));
    }
    list_variables();
    unit_.managed_symbols = managed_variables(module_);
    std::string rest;
    for (const std::string_view line : module_.other_lines())
      rest += edited_other_line(line) + '\n';
    // LLVM wants a type to be defined before an instruction uses it, so the functions go last.
    unit_.optimized_ir = rest;
    for (const IrFunction& function : module_.functions()) {
      unit_.optimized_ir += text_of(function, edited_body(function));
    }
    if (wants_unoptimized) unit_.unoptimized_ir = rest + unoptimized_functions(rest);
    return std::move(unit_);
  }

 private:
  /// clang 19 lists its kernels in metadata, and later versions mark each one.
  bool is_kernel(const IrFunction& function) const {
    return annotated_kernels_.contains(function.name) || contains(function.header, " ptx_kernel ");
  }

  /// In `unit_.files`, or -1 for a file that is not the user's.
  int own_file(const std::string& path) {
    const auto [known, is_new] = own_files_.emplace(path, -1);
    if (is_new) {
      const auto found =
          std::ranges::find(unit_.files, real_path(path).string(), &SourceFile::name);
      if (found != unit_.files.end()) known->second = static_cast<int>(found - unit_.files.begin());
    }
    return known->second;
  }

  int own_file(const IrNode& file) {
    return own_file((fs::path(file.text("directory")) / file.text("filename")).string());
  }

  int own_file(const IrFunction& function) {
    return own_file(module_.debug_node_of(function.header).node("file"));
  }

  Signature signature_of(const IrFunction& function) {
    const IrNode node = module_.debug_node_of(function.header);
    Signature kernel{.name = qualified_name(node),
                     .symbol = std::string(function.name),
                     .parameters = parameters_of(node)};
    if (own_file(function) < 0) {
      // A library's template arguments fill pages.
      kernel.name = node.text("name").substr(0, node.text("name").find('<'));
      return kernel;
    }
    kernel.start = {own_file(function), static_cast<int>(node.number("line")), 1};
    for (const std::string_view line : function.body) {
      const auto number = static_cast<int>(module_.debug_node_of(line).number("line"));
      kernel.last_line = std::max(kernel.last_line, number);
    }
    return kernel;
  }

  void list_variables() {
    for (const std::string_view line : module_.other_lines()) {
      if (!line.starts_with('@')) continue;
      const std::string_view space = between(line, " addrspace(", ")");
      const IrNode node = module_.debug_node_of(line).node("var");
      if ((space != "1" && space != "4") || node.text("name").empty() ||
          own_file(node.node("file")) < 0)
        continue;
      Variable variable = variable_of(node);
      variable.symbol = first_global_name(line);
      variable.is_constant_memory = space == "4";
      variable.has_initialiser = !contains(line, " zeroinitializer,") &&
                                 !contains(line, " undef,") && !contains(line, " 0, align") &&
                                 !contains(line, " null,") &&
                                 !contains(line, " 0.000000e+00, align");
      unit_.variables.push_back(std::move(variable));
    }
  }

  std::string edited_other_line(std::string_view original) {
    std::string line(original);
    if (line.starts_with('@')) erase_reference(line, ", !dbg !");
    if (!line.starts_with('!')) return line;
    if (contains(line, "!DICompileUnit(")) {
      replace_all(line, "emissionKind: FullDebug", "emissionKind: DebugDirectivesOnly");
      for (const char* list :
           {", enums: !", ", retainedTypes: !", ", globals: !", ", imports: !"}) {
        erase_reference(line, list);
      }
    } else if (const std::size_t at = line.find(" = !DIFile("); at != npos) {
      const int file = own_file(module_.debug_node_of("!dbg " + line));
      line.resize(at);
      line += fmt::format(R"( = !DIFile(filename: "{}", directory: ""))",
                          file < 0 ? "/library" : file_label(unit_.files[file]));
    }
    return line;
  }

  /// A library's kernel keeps its lines, or else the user's functors in it would lose theirs.
  bool keeps_lines(const IrFunction& function) {
    return is_kernel(function) || own_file(function) >= 0;
  }

  Words edited_body(const IrFunction& function) {
    const bool keeps = keeps_lines(function);
    Words body;
    for (const std::string_view original : function.body) {
      if (original.starts_with("    #dbg_")) continue;
      std::string& line = body.emplace_back(original);
      if (!keeps) erase_reference(line, ", !dbg !");
      // libdevice asks how it was compiled, and clang would answer "imprecisely".
      const std::size_t question = line.find(" @__nvvm_reflect(");
      if (question == npos) continue;
      const auto answer = answers_.find(first_global_name(original.substr(original.rfind('@'))));
      if (answer != answers_.end()) {
        line = fmt::format("{} = add i32 0, {}", line.substr(0, line.find(" = ")),
                           answer->second ? 1 : 0);
      }
    }
    return body;
  }

  std::string text_of(const IrFunction& function, const Words& body) {
    std::string text(function.header);
    if (!keeps_lines(function)) erase_reference(text, " !dbg !");
    for (const std::string& line : body) (text += '\n') += line;
    return text + "\n}\n";
  }

  /// Only those that the user's own code needs, since with no optimizer none would be dropped.
  std::string unoptimized_functions(std::string_view rest) {
    std::map<std::string_view, const IrFunction*> unused;
    std::vector<const IrFunction*> used;
    for (const IrFunction& function : module_.functions()) {
      const bool is_exported = options_.is_relocatable && own_file(function) >= 0;
      if (is_kernel(function) || is_exported) {
        used.push_back(&function);
      } else {
        unused[function.name] = &function;
      }
    }
    const auto use_names_in = [&](std::string_view text) {
      for (std::size_t at = 0; (at = text.find('@', at)) != npos; ++at) {
        if (auto found = unused.extract(first_global_name(text.substr(at))))
          used.push_back(found.mapped());
      }
    };
    use_names_in(rest);
    std::string text;
    for (std::size_t i = 0; i < used.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
      const IrFunction& function = *used[i];
      const bool is_left_out = is_kernel(function) && own_file(function) < 0;
      Words body = is_left_out ? Words{"  ret void"} : edited_body(function);
      for (const std::string& line : body) use_names_in(line);
      keep_locals_in_registers(body, hash_of(function.name).substr(0, 8));
      text += text_of(function, body);
    }
    return text;
  }

  IrModule module_;
  const Options& options_;
  DeviceUnit unit_;
  std::set<std::string_view> annotated_kernels_;
  std::map<std::string_view, bool> answers_;  ///< by the name of the question's text
  std::map<std::string, int> own_files_;
};

}  // namespace

DeviceUnit make_device_unit(std::string_view ir, std::vector<SourceFile> files,
                            const Options& options, bool wants_unoptimized) {
  return UnitMaker(ir, std::move(files), options).make(wants_unoptimized);
}

std::string file_label(const SourceFile& file) {
  return "/own-" + hash_of(file.name);
}

}  // namespace wg::toolchain
