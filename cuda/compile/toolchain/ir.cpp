#include "compile/toolchain/ir.hpp"

#include <charconv>

#include "compile/source_file.hpp"

namespace wg::toolchain {

std::string_view IrNode::value_of(std::string_view field) const {
  for (std::size_t at = 1; (at = text_.find(field, at)) != npos; ++at) {
    const std::string_view rest = text_.substr(at + field.size());
    if ((text_[at - 1] == '(' || text_[at - 1] == ' ') && rest.starts_with(": "))
      return rest.substr(2);
  }
  return {};
}

IrNode IrNode::named(std::string_view reference) const {
  const bool is_numbered =
      reference.size() > 1 && reference[0] == '!' && std::isdigit(reference[1]) != 0;
  const auto number = static_cast<std::size_t>(is_numbered ? number_at(reference.substr(1)) : -1);
  return {*all_, number < all_->size() ? (*all_)[number] : ""};
}

IrNode IrNode::node(std::string_view field) const {
  return named(value_of(field));
}

std::int64_t IrNode::number(std::string_view field) const {
  return number_at(value_of(field));
}

std::string IrNode::text(std::string_view field) const {
  const std::string_view escaped = between(value_of(field), "\"", "\"");
  std::string text;
  for (std::size_t i = 0; i < escaped.size(); ++i) {
    unsigned char byte = escaped[i];
    if (escaped.substr(i).starts_with("\\\\")) {
      ++i;
    } else if (byte == '\\') {
      const std::string_view digits = escaped.substr(i + 1, 2);
      std::from_chars(digits.begin(), digits.end(), byte, 16);
      i += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

std::vector<IrNode> IrNode::items() const {
  std::vector<IrNode> items;
  for (const std::string& item : split(between(text_, "!{", "}"), ", "))
    items.push_back(named(item));
  return items;
}

IrModule::IrModule(std::string_view text) {
  bool is_in_function = false;
  for (const std::string_view line : lines_of(text)) {
    if (is_in_function) {
      is_in_function = line != "}";
      if (is_in_function) functions_.back().body.push_back(line);
    } else if (line.starts_with("define ")) {
      functions_.push_back({first_global_name(line), line});
      is_in_function = true;
    } else if (!line.empty() && line[0] != ';') {
      other_lines_.push_back(line);
      if (line.size() < 2 || line[0] != '!' || std::isdigit(line[1]) == 0) continue;
      const auto number = static_cast<std::size_t>(number_at(line.substr(1)));
      if (number >= nodes_.size()) nodes_.resize(number + 1);
      nodes_[number] = line;
    }
  }
}

IrNode IrModule::debug_node_of(std::string_view line) const {
  const std::size_t at = line.rfind("!dbg ");
  return IrNode(nodes_, "").named(at == npos ? "" : line.substr(at + 5));
}

std::string_view first_global_name(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == npos) return {};
  text.remove_prefix(at + 1);
  return text.substr(0,
                     text.starts_with('"') ? text.find('"', 1) + 1 : text.find_first_of(" (),]}>"));
}

std::string ir_escaped(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      text += static_cast<char>(byte);
    } else {
      text += {'\\', digits[byte / 16], digits[byte % 16]};
    }
  }
  return text;
}

Words managed_variables(const IrModule& module) {
  std::string_view mark;
  std::string_view notes;
  for (const std::string_view line : module.other_lines()) {
    if (!line.starts_with('@')) continue;
    if (contains(line, R"(c"warpglass_managed\00", section)")) mark = first_global_name(line);
    if (line.starts_with("@llvm.global.annotations ")) notes = line.substr(1);
  }
  // Each note names its variable, its text and its file.
  Words variables;
  std::string_view previous;
  for (std::size_t at = 0; (at = notes.find('@', at)) != npos; ++at) {
    const std::string_view name = first_global_name(notes.substr(at));
    if (name == mark) variables.emplace_back(previous);
    previous = name;
  }
  return variables;
}

}  // namespace wg::toolchain
