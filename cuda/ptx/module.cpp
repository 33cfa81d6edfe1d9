#include "ptx/module.hpp"

#include <mutex>
#include <span>

#include "ptx/array_bounds.hpp"
#include "ptx/declarations.hpp"

namespace wg::ptx {
namespace {

std::vector<Storage> read_parameters(Lexer& lexer) {
  std::vector<Storage> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    lexer.expect(Token::Kind::Dotted, "'.param'");
    const DeclaredType type = read_type(lexer);
    parameters.push_back(read_storage(lexer, Space::Param, type));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

/// The directives between a function's parameters and its body.
void read_tuning(Lexer& lexer, Function& function) {
  while (lexer.at(Token::Kind::Dotted)) {
    const std::string_view directive = lexer.take().text;
    if (directive == ".pragma") lexer.skip_statement();
    std::int64_t product = 1;
    while (lexer.at(Token::Kind::Number)) {
      product = std::min<std::int64_t>(product * lexer.take_count(1 << 30), 1 << 30);
      lexer.accept(",");
    }
    if (directive == ".maxntid" || directive == ".reqntid") {
      function.max_threads = static_cast<int>(product);
    }
    if (directive == ".reqnctapercluster") function.cluster_blocks = static_cast<int>(product);
  }
}

void read_function(Lexer& lexer, LineTable& lines, bool is_kernel, Module& module) {
  Function& function = module.functions.emplace_back();
  function.is_kernel = is_kernel;
  function.results = read_parameters(lexer);
  function.name = lexer.expect(Token::Kind::Name, "a function's name");
  function.parameters = read_parameters(lexer);
  read_tuning(lexer, function);
  if (!lexer.accept(";")) read_body(lexer, lines, function, module.instruction_count);
}

void read_module_variables(Lexer& lexer, Space space, bool is_extern, Module& module) {
  const DeclaredType type = read_type(lexer);
  do {
    module.variables.push_back(read_storage(lexer, space, type));
    module.variables.back().is_extern = is_extern;
  } while (lexer.accept(","));
  lexer.expect(";");
}

void read_module_item(Lexer& lexer, LineTable& lines, Module& module) {
  const bool is_extern = lexer.accept(".extern");
  if (lexer.at(".visible") || lexer.at(".weak") || lexer.at(".common")) lexer.take();
  const std::string_view directive = lexer.expect(Token::Kind::Dotted, "a directive");
  if (directive == ".entry" || directive == ".func") {
    read_function(lexer, lines, directive == ".entry", module);
  } else if (const std::optional<Space> space = space_named(directive)) {
    read_module_variables(lexer, *space, is_extern, module);
  } else if (directive == ".file") {
    lines.read_file(lexer);
  } else if (directive == ".section") {
    lexer.take();
    lexer.skip_section();
  } else if (directive == ".version" || directive == ".target" || directive == ".address_size") {
    do {
      lexer.take();
    } while (lexer.accept(","));
  } else {
    lexer.skip_statement();
  }
}

Module read_module(std::string_view text, LineTable& lines) {
  Lexer lexer(text);
  Module module;
  while (!lexer.at(Token::Kind::End)) read_module_item(lexer, lines, module);
  return module;
}

}  // namespace

const Function* Module::find(std::string_view name) const {
  const Function* declared = nullptr;
  for (const Function& function : functions) {
    if (function.name != name) continue;
    if (function.has_body) return &function;
    declared = &function;
  }
  return declared;
}

LineTable line_table_of(std::string_view text) {
  LineTable lines;
  read_module(text, lines);
  return lines;
}

Module parse(std::string_view text, const std::vector<SourceFile>& files) {
  LineTable lines;
  Module module = read_module(text, lines);
  lines.apply(module, files);
  copy_library_functions(module);
  return module;
}

std::shared_ptr<const Module> module_of(const ProgramPtr& program) {
  static std::mutex mutex;
  static std::map<std::weak_ptr<const Program>, std::shared_ptr<const Module>, std::owner_less<>>
      modules;
  {
    const std::scoped_lock lock(mutex);
    if (const auto known = modules.find(program); known != modules.end()) return known->second;
  }
  auto module = std::make_shared<Module>(parse(program->ptx, program->files));
  module->as_written = program->as_written;
  for (Function& function : program->as_written ? module->functions : std::span<Function>()) {
    split_local_depot(function);
    note_rows(function);
  }
  const std::scoped_lock lock(mutex);
  std::erase_if(modules, [](const auto& entry) { return entry.first.expired(); });
  return modules.emplace(program, std::move(module)).first->second;
}

}  // namespace wg::ptx
