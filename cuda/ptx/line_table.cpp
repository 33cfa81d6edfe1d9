#include "ptx/line_table.hpp"

#include <charconv>
#include <filesystem>
#include <limits>
#include <utility>

namespace wg::ptx {
namespace {

/// Past this many copied instructions, calls share the original.
constexpr std::size_t max_copied_instructions = 200'000;

int take_int(Lexer& lexer) {
  return static_cast<int>(lexer.take_count(std::numeric_limits<int>::max()));
}

Place take_place(Lexer& lexer) {
  return {.file = take_int(lexer), .line = take_int(lexer), .column = take_int(lexer)};
}

std::string normal_path(std::string_view path) {
  return std::filesystem::path(path).lexically_normal().generic_string();
}

/// Reads "path:line:column ] ]", where the column may be missing, and returns the path.
std::string_view split_commented_place(std::string_view text, Place& place) {
  text = text.substr(0, text.find(" ]"));
  for (int field = 0; field < 2; ++field) {
    const std::size_t colon = text.find_last_not_of("0123456789");
    if (colon == std::string_view::npos || text[colon] != ':') break;
    place.column = std::exchange(place.line, 0);
    std::from_chars(text.data() + colon + 1, text.data() + text.size(), place.line);
    text = text.substr(0, colon);
  }
  return text;
}

bool is_library_function(const Function& function) {
  const auto is_shared = [](const Storage& variable) { return variable.space == Space::Shared; };
  return !function.is_kernel && !function.instructions.empty() &&
         function.instructions[0].place.line == 0 &&
         std::ranges::none_of(function.variables, is_shared);
}

Operand* called_symbol(Instruction& instruction) {
  if (instruction.opcode != "call") return nullptr;
  for (Operand& operand : instruction.operands) {
    if (operand.kind == Operand::Kind::List) continue;
    return operand.kind == Operand::Kind::Symbol ? &operand : nullptr;
  }
  return nullptr;
}

}  // namespace

void LineTable::read_file(Lexer& lexer) {
  const int number = take_int(lexer);
  paths_[number] = normal_path(lexer.expect(Token::Kind::String, "a file's name"));
  while (lexer.accept(",")) lexer.take_literal();
}

int LineTable::add(Place place, int inlined_at) {
  locs_.push_back({place, inlined_at});
  return latest_[place] = static_cast<int>(locs_.size()) - 1;
}

int LineTable::read_commented_callers(std::string_view comment) {
  constexpr std::string_view mark = " @[ ";
  comment = comment.substr(0, comment.find('\n'));
  int caller = -1;
  for (std::size_t at = comment.rfind(mark); at != std::string_view::npos;
       at = comment.rfind(mark)) {
    const std::string_view text = comment.substr(at + mark.size());
    comment = comment.substr(0, at);
    const auto [known, is_new] = commented_locs_.try_emplace({text, caller}, caller);
    if (is_new) {
      Place place;
      const std::string_view path = split_commented_place(text, place);
      const int number = -1 - static_cast<int>(commented_files_.size());
      place.file = commented_files_.try_emplace(path, number).first->second;
      known->second = add(place, caller);
    }
    caller = known->second;
  }
  return caller;
}

void LineTable::read_loc(Lexer& lexer) {
  const Place place = take_place(lexer);
  int inlined_at = read_commented_callers(lexer.passed());
  while (lexer.accept(",")) {
    if (lexer.accept("inlined_at")) {
      const Place caller = take_place(lexer);
      const auto known = latest_.find(caller);
      inlined_at = known != latest_.end() ? known->second : add(caller, -1);
    } else {
      lexer.expect("function_name");
      lexer.take();
      if (lexer.at("+")) lexer.take_literal();
    }
  }
  current_ = add(place, inlined_at);
}

std::optional<int> LineTable::instruction_after(std::string_view label) const {
  const auto found = labels_.find(label);
  return found == labels_.end() ? std::nullopt : std::optional(found->second);
}

std::map<int, int> LineTable::own_files(const std::vector<SourceFile>& files) const {
  if (files.empty()) return {};
  // The compiler may put a folder before the names. A header of CUDA's that has the name of one of
  // the program's is in another folder.
  std::optional<std::string> folder;
  for (const auto& [number, path] : paths_) {
    if (path != files[0].name && !path.ends_with("/" + files[0].name)) continue;
    const std::size_t length = path.size() - files[0].name.size();
    if (!folder || length < folder->size()) folder = path.substr(0, length);
  }
  std::map<int, int> own;
  for (int i = 0; i < std::ssize(files); ++i) {
    const std::string name = normal_path(files[i].name);
    for (const auto& [number, path] : paths_) {
      if (path == name || path == folder.value_or("") + name) own.emplace(number, i);
    }
  }
  // A comment may leave out the folder that the compiler ran in.
  for (const auto& [commented, commented_number] : commented_files_) {
    std::string name = normal_path(commented);
    while (name.starts_with("../")) name.erase(0, 3);
    for (const auto& [number, path] : paths_) {
      if (!own.contains(number) || (path != name && !path.ends_with("/" + name))) continue;
      own.emplace(commented_number, own.at(number));
    }
  }
  return own;
}

void LineTable::apply(Module& module, const std::vector<SourceFile>& files) const {
  struct Places {
    Place inner;
    Place outer;
  };
  const std::map<int, int> own = own_files(files);
  std::vector<Places> places;
  places.reserve(locs_.size());
  for (const Loc& loc : locs_) {
    Places found = loc.inlined_at < 0 ? Places{} : places[loc.inlined_at];
    if (const auto file = own.find(loc.place.file); file != own.end() && loc.place.line != 0) {
      found.inner = {file->second, loc.place.line, loc.place.column};
      if (found.outer.line == 0) found.outer = found.inner;
    }
    places.push_back(found);
  }

  const auto places_of = [&](const Instruction& instruction) {
    const int loc = loc_of_instruction_[instruction.id];
    return loc < 0 ? Places{} : places[loc];
  };
  const auto has_place = [&](const Instruction& each) { return places_of(each).inner.line != 0; };
  for (Function& function : module.functions) {
    const auto first = std::ranges::find_if(function.instructions, has_place);
    if (first == function.instructions.end()) continue;
    Places latest = places_of(*first);
    for (Instruction& instruction : function.instructions) {
      if (has_place(instruction)) latest = places_of(instruction);
      instruction.place = latest.inner;
      instruction.outer_place = latest.outer;
    }
  }
}

void copy_library_functions(Module& module) {
  std::vector<Function>& functions = module.functions;
  std::map<std::string, std::size_t> library;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    if (is_library_function(functions[i])) library.emplace(functions[i].name, i);
  }
  std::map<std::pair<std::size_t, Place>, std::string> copies;
  std::size_t copied = 0;
  // The copies are appended, so their own calls are seen to in turn.
  for (std::size_t caller = 0; caller < functions.size() && !library.empty(); ++caller) {
    std::vector<Function> added;
    for (Instruction& call : functions[caller].instructions) {
      Operand* symbol = called_symbol(call);
      const auto original = symbol != nullptr ? library.find(symbol->name) : library.end();
      if (original == library.end() || call.place.line == 0) continue;
      std::string& name = copies[{original->second, call.place}];
      if (name.empty()) {
        if (copied > max_copied_instructions) continue;
        Function& copy = added.emplace_back(functions[original->second]);
        copy.name = name = copy.name + unique_mark + std::to_string(copies.size());
        copied += copy.instructions.size();
        for (Instruction& instruction : copy.instructions) {
          instruction.place = call.place;
          instruction.outer_place = call.outer_place;
          instruction.id = module.instruction_count++;
        }
      }
      symbol->name = name;
    }
    std::ranges::move(added, std::back_inserter(functions));
  }
}

}  // namespace wg::ptx
