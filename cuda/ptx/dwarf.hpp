// The debug information that NVRTC writes with -G, as a tree. It is DWARF, spelled out in PTX's
// `.section` lines. Nothing here gives a meaning to any tag or attribute.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wg::ptx {

/// Reads bytes in order. Each function throws `ParseError` at their end.
class DwarfCursor {
 public:
  explicit DwarfCursor(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  std::size_t left() const { return rest_.size(); }
  std::string_view take_bytes(std::uint64_t count);
  std::uint64_t take_fixed(int bytes);
  /// These two read LEB128, which has seven bits in each byte.
  std::uint64_t take_unsigned();
  std::int64_t take_signed();
  std::string_view take_text();

 private:
  std::string_view rest_;
};

struct DwarfValue {
  std::uint64_t number = 0;          ///< a constant, an address, or the offset of another entry
  std::optional<std::string> bytes;  ///< a text or an expression
};

struct DwarfEntry {
  std::uint64_t tag = 0;
  std::map<std::uint64_t, DwarfValue> attributes;
  std::vector<const DwarfEntry*> children;

  /// Null where it has no such attribute.
  const DwarfValue* find(std::uint64_t attribute) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? nullptr : &found->second;
  }
};

struct Dwarf {
  std::map<std::uint64_t, DwarfEntry> entries;  ///< by offset; the first is the root
  std::string location_lists;                   ///< the section `.debug_loc`
};

/// `address_of` gives each label and variable that the sections name a number other than 0. The
/// result has no entries where there is no debug information. Throws `ParseError`.
Dwarf read_dwarf(std::string_view ptx,
                 const std::function<std::uint64_t(std::string_view name)>& address_of);

}  // namespace wg::ptx
