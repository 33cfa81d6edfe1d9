#include "compile/text/device_text.hpp"

#include <fmt/core.h>

#include <cctype>

#include "compile/text/includes.hpp"
#include "compile/text/prelude.hpp"

namespace wg {
namespace {

std::vector<std::string> labels_for(const std::vector<SourceFile>& files) {
  std::vector<std::string> labels;
  for (const SourceFile& file : files) {
    std::string label = file.name;
    for (char& letter : label) {
      const bool is_plain =
          (letter > 0 && std::isalnum(letter) != 0) || letter == '.' || letter == '-';
      if (!is_plain) letter = '_';
    }
    while (label.empty() || std::ranges::count(labels, label) != 0) label += '_';
    labels.push_back(label);
  }
  return labels;
}

/// Puts each token back at its place, or as soon after as those before it allow.
std::string laid_out(const Tokens& tokens, const std::vector<std::string>& file_labels) {
  std::string text;
  Place at{.file = -1};
  bool in_directive = false;
  bool follows_gap = false;
  for (const Token& token : tokens) {
    follows_gap |= token.text.empty();
    if (token.text.empty()) continue;
    const Place place = token.place;
    const bool continues = token.part == Token::Part::Directive;
    const bool needs_own_line = !continues && (in_directive || token.part != Token::Part::Code);
    if (!continues && (place.file != at.file || place.line < at.line ||
                       (needs_own_line && place.line == at.line))) {
      text += fmt::format("\n#line {} \"{}\"\n", place.line, file_labels[place.file]);
      at = {place.file, place.line, 1};
    }
    // Tokens that touch stay together, even where a line splice parted them.
    if (token.spaced || follows_gap || at.column == 1) {
      for (; at.line < place.line; ++at.line, at.column = 1) text += continues ? " \\\n" : "\n";
      const int spaces = std::max(place.column - at.column, at.column > 1 ? 1 : 0);
      text.append(spaces, ' ');
      at.column += spaces;
    }
    text += token.text;
    at.column += static_cast<int>(token.text.size());
    if (token.text.find('\n') != std::string::npos) at.file = -1;
    in_directive = token.part != Token::Part::Code;
    follows_gap = false;
  }
  return text + "\n";
}

/// "cub/block/block_reduce.cuh" for "BlockReduce".
std::string cub_header_of(std::string_view name) {
  std::string file;
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && !file.empty()) file += '_';
    file += static_cast<char>(std::tolower(letter));
  }
  return fmt::format("cub/{}/{}.cuh", file.substr(0, file.find('_')), file);
}

}  // namespace

DeviceText::DeviceText(const CompileRequest& request, const CompilerInfo& compiler, int arch)
    : request_(request), compiler_(compiler) {
  const std::string predefined =
      compiler_macros(compiler.version, arch) + standard_macros(compiler.version);
  read(predefined);
  const std::set<std::string> constants = replace_constants();
  for (const auto& [name, value] : request.defines) {
    const Tokens words = tokens_of_setting(request, name);
    if (words.size() != 1 || !words[0].is_name() || words[0] != name) {
      throw KernelError(request.files[0].name, 0,
                        fmt::format("\"{}\" is no name for a macro", name));
    }
    if (source_.replaced.contains(name) || constants.contains(name)) continue;
    added_macros_ +=
        fmt::format("#define {} {}\n", name, spelling_of(tokens_of_setting(request, value)));
  }
  if (!added_macros_.empty()) {
    read(predefined + added_macros_);
    replace_constants();
  }
  file_labels_ = labels_for(source_.files);
  is_blank_.resize(source_.code.size());
  for (const Item& item : outline().items()) {
    if (item.side == Item::Side::Host) blank(item);
    if (request.stamped_registers > 0 && item.body >= 0 && outline().says(item, {"__global__"})) {
      edits_[item.body] = fmt::format("{{ {}", stamp_statement);
    }
  }
}

void DeviceText::read(const std::string& predefined) {
  source_ = preprocess(request_, compiler_, predefined);
  outline_.emplace(source_);
  edits_.clear();
}

/// Gives each constant outside a function the value of the define of its name, if there is one.
std::set<std::string> DeviceText::replace_constants() {
  const Outline& code = outline();
  std::set<std::string> replaced;
  for (const Item& item : code.items()) {
    if (item.is_function() || item.body >= 0 || !code.says(item, {"const", "constexpr"})) continue;
    for (int at = item.head; at < item.end; at = code.closer(at) + 1) {
      const auto wanted = request_.defines.find(code[at].text);
      if (wanted == request_.defines.end() || code[at + 1] != "=" || at + 3 >= item.end) continue;
      replaced.insert(wanted->first);
      at += 2;
      int end = code.closer(at) + 1;
      while (end < item.end && !code[end].is_any({",", ";"})) end = code.closer(end) + 1;
      // The expanded code is changed too, since hints are read from it.
      const Tokens value = tokens_of_setting(request_, wanted->second);
      edits_[at] = source_.code[at].text = spelling_of(value);
      source_.code[at].kind = value.size() == 1 ? value[0].kind : Token::Kind::Literal;
      while (++at < end) edits_[at] = "";
      --at;
    }
  }
  return replaced;
}

std::string DeviceText::expanded(const std::string& setting) {
  try {
    return spelling_of(source_.macros.expand(tokens_of_setting(request_, setting)));
  } catch (const Macros::TooLarge&) {
    throw KernelError(source_.files[0].name, 0, setting + " expands to too much code");
  }
}

const Item* DeviceText::item_at(Place place) const {
  const Item* found = nullptr;
  for (const Item& item : outline().items()) {
    const Place first = outline()[item.begin].place;
    const Place last = source_.source[outline()[item.end - 1].last_source].place;
    if (!is_blank_[item.begin] && first.file == last.file && first <= place && place <= last) {
      found = &item;
    }
  }
  return found;
}

void DeviceText::blank(const Item& item) {
  std::fill(is_blank_.begin() + item.begin, is_blank_.begin() + item.end, true);
}

std::set<std::string> DeviceText::names_in_use() const {
  const Outline& code = outline();
  std::set<std::string> names;
  for (int at = 0; at < std::ssize(is_blank_); ++at) {
    if (is_blank_[at] || !code[at].is_name()) continue;
    names.insert(code[at].text);
    if (code[at - 1] == "::" && code[at - 3] != "::") {
      names.insert(code[at - 2].text + "::" + code[at].text);
    }
  }
  return names;
}

/// The slowest headers are read only as far as device code uses them.
std::string DeviceText::include_lines(const std::string& header,
                                      const std::set<std::string>& names) const {
  const auto line_for = [&](const std::string& name) {
    return is_device_header(name, compiler_.include_folders) ? "#include <" + name + ">\n" : "";
  };
  if (header == "cub/cub.cuh") {
    std::string lines;
    for (const std::string& name : names) {
      if (name.starts_with("cub::")) lines += line_for(cub_header_of(name.substr(5)));
    }
    return lines;
  }
  // The headers of NVIDIA's host libraries bring the 16-bit types with them.
  if (header.starts_with("cublas") || header.starts_with("cudnn")) {
    return line_for("cuda_fp16.h") + line_for("cuda_bf16.h");
  }
  const auto curand = names.lower_bound("curand");
  const bool uses_curand = curand != names.end() && curand->starts_with("curand");
  return header.starts_with("curand") && !uses_curand ? "" : line_for(header);
}

std::vector<Preprocessed::Header> DeviceText::empty_headers() const {
  std::vector<Preprocessed::Header> headers = source_.headers;
  std::erase_if(headers, [&](const Preprocessed::Header& header) {
    return is_implied_header(header.name) ||
           is_device_header(header.name, compiler_.include_folders);
  });
  return headers;
}

Tokens DeviceText::edited_source(const std::set<std::string>& names) const {
  const Tokens& code = source_.code;
  Tokens tokens = source_.source;
  // Macros and conditions outlast the code around them; its pragmas go with it.
  const auto erase = [&](int first, int last) {
    bool in_pragma = false;
    for (int at = first; at <= last; ++at) {
      if (tokens[at].part == Token::Part::DirectiveStart) {
        in_pragma = at < last && tokens[at + 1] == "pragma";
      }
      if (tokens[at].part == Token::Part::Code || in_pragma) tokens[at].text.clear();
    }
  };
  // A run is one token of the source, or all that a call of a macro made. A call that has been
  // changed in part is replaced with what is left of its expansion.
  for (int begin = 0, end = 0; begin < std::ssize(code); begin = end) {
    int last = code[begin].last_source;
    bool is_changed = false;
    std::string left;
    for (; end < std::ssize(code) && code[end].first_source <= last; ++end) {
      last = std::max(last, code[end].last_source);
      const auto edit = edits_.find(end);
      is_changed |= is_blank_[end] || edit != edits_.end();
      if (!is_blank_[end]) left += (edit != edits_.end() ? edit->second : code[end].text) + " ";
    }
    if (!is_changed) continue;
    erase(code[begin].first_source, last);
    tokens[code[begin].first_source].text = left;
  }
  // What lies between two tokens of a blank item is blank too: skipped groups, for one.
  for (const Item& item : outline().items()) {
    if (!is_blank_[item.begin] || item.end - item.begin < 2) continue;
    erase(code[item.begin].last_source + 1, code[item.end - 1].first_source - 1);
  }
  for (const Preprocessed::Header& header : source_.headers) {
    tokens[header.source].text = with_own_integer_types(include_lines(header.name, names), names);
  }
  return tokens;
}

std::string DeviceText::text(std::string_view declarations) const {
  const std::set<std::string> names = names_in_use();
  return fmt::format("{}{}{}{}{}{}", standard_macros(compiler_.version), prelude_for(names),
                     declarations,
                     request_.stamped_registers > 0 ? stamp_prelude(compiler_.version) : "",
                     added_macros_, laid_out(edited_source(names), file_labels_));
}

}  // namespace wg
