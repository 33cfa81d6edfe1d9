#include "ptx/dwarf.hpp"

#include "ptx/lexer.hpp"

namespace wg::ptx {
namespace {

using AddressOf = std::function<std::uint64_t(std::string_view)>;

/// A number, a label, or a section's name, which stands for the offset 0 in that section.
std::uint64_t take_section_term(Lexer& lexer, const AddressOf& address_of) {
  if (lexer.at(Token::Kind::Name)) return address_of(lexer.take().text);
  if (!lexer.at(Token::Kind::Dotted)) return lexer.take_literal().value;
  lexer.take();
  return 0;
}

/// Empty where the text has no such section.
std::string section_bytes(std::string_view ptx, std::string_view name,
                          const AddressOf& address_of) {
  for (std::size_t at = 0; (at = ptx.find(".section", at)) != std::string_view::npos; ++at) {
    Lexer lexer(ptx.substr(at));
    lexer.take();
    if (!lexer.accept(name)) continue;
    lexer.expect("{");
    std::string bytes;
    while (!lexer.accept("}")) {
      const std::string_view size = lexer.expect(Token::Kind::Dotted, "a size such as '.b8'");
      const int count = size == ".b8" ? 1 : size == ".b16" ? 2 : size == ".b32" ? 4 : 8;
      do {
        std::uint64_t value = take_section_term(lexer, address_of);
        while (lexer.at("+") || lexer.at("-")) {
          const bool adds = lexer.take().text == "+";
          const std::uint64_t term = take_section_term(lexer, address_of);
          value = adds ? value + term : value - term;
        }
        for (int byte = 0; byte < count; ++byte) bytes += static_cast<char>(value >> 8 * byte);
      } while (lexer.accept(","));
    }
    return bytes;
  }
  return "";
}

/// How the entries of one kind are laid out.
struct Abbreviation {
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  ///< each with its form
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(DwarfCursor cursor) {
  std::map<std::uint64_t, Abbreviation> all;
  while (const std::uint64_t code = cursor.take_unsigned()) {
    Abbreviation& kind = all[code] = {cursor.take_unsigned(), cursor.take_fixed(1) != 0};
    for (;;) {
      const std::uint64_t attribute = cursor.take_unsigned();
      const std::uint64_t form = cursor.take_unsigned();
      if (attribute == 0) break;
      kind.attributes.emplace_back(attribute, form);
    }
  }
  return all;
}

DwarfValue read_dwarf_value(DwarfCursor& cursor, std::uint64_t form) {
  const auto block = [&](std::uint64_t count) {
    return DwarfValue{.bytes = std::string(cursor.take_bytes(count))};
  };
  switch (form) {
    case 0x0b:  // data1
    case 0x0c:  // flag
    case 0x11:  // ref1
      return {cursor.take_fixed(1)};
    case 0x05:  // data2
    case 0x12:  // ref2
      return {cursor.take_fixed(2)};
    case 0x06:  // data4
    case 0x0e:  // strp
    case 0x13:  // ref4
    case 0x17:  // sec_offset
      return {cursor.take_fixed(4)};
    case 0x01:  // addr
    case 0x07:  // data8
    case 0x10:  // ref_addr
    case 0x14:  // ref8
      return {cursor.take_fixed(8)};
    case 0x0d:  // sdata
      return {static_cast<std::uint64_t>(cursor.take_signed())};
    case 0x0f:  // udata
    case 0x15:  // ref_udata
      return {cursor.take_unsigned()};
    case 0x19:  // flag_present
      return {1};
    case 0x08:  // string
      return {.bytes = std::string(cursor.take_text())};
    case 0x0a:  // block1
      return block(cursor.take_fixed(1));
    case 0x03:  // block2
      return block(cursor.take_fixed(2));
    case 0x04:  // block4
      return block(cursor.take_fixed(4));
    case 0x09:  // block
    case 0x18:  // exprloc
      return block(cursor.take_unsigned());
    default:
      throw ParseError("the debug information has the unknown form " + std::to_string(form));
  }
}

}  // namespace

std::string_view DwarfCursor::take_bytes(std::uint64_t count) {
  if (count > rest_.size()) throw ParseError("the debug information ends too early");
  const std::string_view bytes = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return bytes;
}

std::uint64_t DwarfCursor::take_fixed(int bytes) {
  std::uint64_t value = 0;
  int shift = 0;
  for (const unsigned char byte : take_bytes(bytes)) {
    value |= std::uint64_t{byte} << shift;
    shift += 8;
  }
  return value;
}

std::uint64_t DwarfCursor::take_unsigned() {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t byte = take_fixed(1);
    if (shift < 64) value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

std::int64_t DwarfCursor::take_signed() {
  const std::size_t before = left();
  std::uint64_t value = take_unsigned();
  const std::size_t bits = 7 * (before - left());
  if (bits < 64 && (value >> (bits - 1) & 1) != 0) value |= ~std::uint64_t{0} << bits;
  return static_cast<std::int64_t>(value);
}

std::string_view DwarfCursor::take_text() {
  const std::string_view text = take_bytes(rest_.find('\0'));
  take_bytes(1);
  return text;
}

Dwarf read_dwarf(std::string_view ptx, const AddressOf& address_of) {
  const std::string info = section_bytes(ptx, ".debug_info", address_of);
  if (info.empty()) return {};
  const std::string layouts = section_bytes(ptx, ".debug_abbrev", address_of);
  const std::map<std::uint64_t, Abbreviation> kinds = read_abbreviations(DwarfCursor(layouts));
  Dwarf dwarf{.location_lists = section_bytes(ptx, ".debug_loc", address_of)};

  DwarfCursor cursor(info);
  constexpr int header_bytes = 11;  // the unit's length, version, abbreviations and address size
  cursor.take_bytes(header_bytes);
  std::vector<DwarfEntry*> open;
  do {
    const std::uint64_t offset = info.size() - cursor.left();
    const std::uint64_t code = cursor.take_unsigned();
    if (code == 0 && !open.empty()) {
      open.pop_back();
      continue;
    }
    const auto kind = kinds.find(code);
    if (kind == kinds.end()) throw ParseError("the debug information has an unknown entry");
    DwarfEntry& entry = dwarf.entries[offset] = {kind->second.tag};
    for (const auto& [attribute, form] : kind->second.attributes)
      entry.attributes[attribute] = read_dwarf_value(cursor, form);
    if (!open.empty()) open.back()->children.push_back(&entry);
    if (kind->second.has_children) open.push_back(&entry);
  } while (!open.empty() && !cursor.at_end());
  return dwarf;
}

}  // namespace wg::ptx
