#include "ptx/source_variables.hpp"

#include <array>
#include <utility>

#include "ptx/dwarf.hpp"
#include "ptx/line_table.hpp"

namespace wg::ptx {
namespace {

// DWARF's own numbers.
enum DwarfTag : std::uint64_t {
  ArrayTag = 0x01,
  ClassTag = 0x02,
  EnumTag = 0x04,
  ParameterTag = 0x05,
  MemberTag = 0x0d,
  PointerTag = 0x0f,
  ReferenceTag = 0x10,
  StructTag = 0x13,
  UnionTag = 0x17,
  InheritanceTag = 0x1c,
  BaseTypeTag = 0x24,
  FunctionTag = 0x2e,
  VariableTag = 0x34,
};

enum DwarfAttribute : std::uint64_t {
  AtLocation = 0x02,
  AtName = 0x03,
  AtByteSize = 0x0b,
  AtBitSize = 0x0d,
  AtLowPc = 0x11,
  AtHighPc = 0x12,
  AtConstant = 0x1c,
  AtUpperBound = 0x2f,
  AtOrigin = 0x31,
  AtCount = 0x37,
  AtMemberLocation = 0x38,
  AtFile = 0x3a,
  AtLine = 0x3b,
  AtEncoding = 0x3e,
  AtType = 0x49,
};

constexpr std::uint64_t op_address = 0x03;
constexpr std::uint64_t op_plus_constant = 0x23;
constexpr std::uint64_t op_register = 0x90;

/// Of one struct or array. A longer one is shown up to there.
constexpr std::size_t most_parts = 16;
constexpr int deepest_nesting = 64;
/// A label's address is the id of its instruction plus 1. From here on, addresses number names.
constexpr std::uint64_t first_named_address = std::uint64_t{1} << 32;

class VariableReader {
 public:
  explicit VariableReader(const Program& program)
      : lines_(line_table_of(program.ptx)), own_files_(lines_.own_files(program.files)) {
    dwarf_ = read_dwarf(program.ptx, [&](std::string_view name) -> std::uint64_t {
      if (const std::optional<int> id = lines_.instruction_after(name)) return *id + 1;
      names_.emplace_back(name);
      return first_named_address + names_.size() - 1;
    });
  }

  std::vector<SourceVariable> read() {
    if (!dwarf_.entries.empty()) read_scope(dwarf_.entries.begin()->second, {}, 0);
    return std::move(variables_);
  }

 private:
  const DwarfEntry* entry_at(const DwarfValue* reference) const {
    const auto found = reference ? dwarf_.entries.find(reference->number) : dwarf_.entries.end();
    return found == dwarf_.entries.end() ? nullptr : &found->second;
  }

  /// A variable of an inlined function has its name and its type where that function is defined.
  const DwarfValue* find(const DwarfEntry& entry, DwarfAttribute attribute) const {
    if (const DwarfValue* own = entry.find(attribute)) return own;
    const DwarfEntry* origin = entry_at(entry.find(AtOrigin));
    return origin != nullptr ? origin->find(attribute) : nullptr;
  }

  std::uint64_t number_of(const DwarfEntry& entry, DwarfAttribute attribute) const {
    const DwarfValue* value = find(entry, attribute);
    return value != nullptr ? value->number : 0;
  }

  std::string name_of(const DwarfEntry& entry) const {
    const DwarfValue* value = find(entry, AtName);
    return value != nullptr ? value->bytes.value_or("") : "";
  }

  /// The type of `entry`, without its qualifiers and aliases. Null for `void`.
  const DwarfEntry* type_of(const DwarfEntry& entry) const {
    const DwarfEntry* type = entry_at(find(entry, AtType));
    for (int depth = 0; type != nullptr && depth < deepest_nesting; ++depth) {
      constexpr std::array kept{ArrayTag,     ClassTag,  EnumTag,  PointerTag,
                                ReferenceTag, StructTag, UnionTag, BaseTypeTag};
      if (std::ranges::count(kept, type->tag) > 0) return type;
      type = entry_at(type->find(AtType));
    }
    return nullptr;
  }

  std::vector<std::int64_t> sides_of(const DwarfEntry& array) const {
    std::vector<std::int64_t> sides;
    for (const DwarfEntry* side : array.children) {
      const std::uint64_t count = side->find(AtUpperBound) != nullptr
                                      ? number_of(*side, AtUpperBound) + 1
                                      : number_of(*side, AtCount);
      sides.push_back(static_cast<std::int64_t>(std::min<std::uint64_t>(count, INT32_MAX)));
    }
    return sides;
  }

  std::int64_t bytes_of_type(const DwarfEntry* type, int depth = 0) const {
    if (type == nullptr || depth > deepest_nesting) return 0;
    if (type->tag == PointerTag || type->tag == ReferenceTag) return sizeof(std::uint64_t);
    if (type->tag != ArrayTag) return static_cast<std::int32_t>(number_of(*type, AtByteSize));
    std::int64_t bytes = bytes_of_type(type_of(*type), depth + 1);
    for (const std::int64_t side : sides_of(*type))
      bytes = std::min<std::int64_t>(bytes * side, INT32_MAX);
    return bytes;
  }

  /// False where the type is no single number or pointer.
  bool take_number_type(const DwarfEntry& type, SourceVariable& variable) const {
    constexpr std::uint64_t boolean = 2, real = 4, signed_number = 5, signed_letter = 6;
    const std::int64_t bytes = bytes_of_type(&type);
    const std::uint64_t encoding =
        type.tag == EnumTag ? signed_number : number_of(type, AtEncoding);
    const std::string name = name_of(type);
    if (type.tag == PointerTag || type.tag == ReferenceTag) {
      variable.scalar = Scalar::U64;
      variable.pointee_bytes =
          static_cast<int>(std::max<std::int64_t>(bytes_of_type(type_of(type)), 1));
    } else if (name == "__half" || name == "__nv_bfloat16") {
      variable.scalar = name == "__half" ? Scalar::F16 : Scalar::BF16;
    } else if ((type.tag != BaseTypeTag && type.tag != EnumTag) || bytes < 1 || bytes > 8) {
      return false;
    } else if (encoding == boolean) {
      variable.scalar = Scalar::Bool;
    } else if (encoding == real) {
      variable.scalar = bytes == 8 ? Scalar::F64 : bytes == 4 ? Scalar::F32 : Scalar::F16;
    } else if (encoding == signed_number || encoding == signed_letter) {
      variable.scalar = bytes == 8   ? Scalar::I64
                        : bytes == 4 ? Scalar::I32
                        : bytes == 2 ? Scalar::I16
                                     : Scalar::I8;
    } else {
      variable.scalar = bytes == 8   ? Scalar::U64
                        : bytes == 4 ? Scalar::U32
                        : bytes == 2 ? Scalar::U16
                                     : Scalar::U8;
    }
    return true;
  }

  /// Adds each number of a variable that is in local memory.
  void add_parts(SourceVariable part, const DwarfEntry* type, std::size_t limit, int depth) {
    if (type == nullptr || depth > deepest_nesting || variables_.size() >= limit) return;
    if (take_number_type(*type, part)) return variables_.push_back(std::move(part));
    if (type->tag == ArrayTag) return add_elements(part, *type, limit, depth);
    for (const DwarfEntry* member : type->children) {
      const DwarfValue* place = member->find(AtMemberLocation);
      if ((member->tag != MemberTag && member->tag != InheritanceTag) || place == nullptr ||
          member->find(AtBitSize) != nullptr) {
        continue;
      }
      SourceVariable inner = part;
      if (const std::string name = name_of(*member); !name.empty()) inner.name += "." + name;
      DwarfCursor expression(place->bytes ? *place->bytes : std::string_view());
      inner.offset += static_cast<std::int32_t>(!expression.at_end() &&
                                                        expression.take_fixed(1) == op_plus_constant
                                                    ? expression.take_unsigned()
                                                    : place->number);
      add_parts(std::move(inner), type_of(*member), limit, depth + 1);
    }
  }

  void add_elements(const SourceVariable& array, const DwarfEntry& type, std::size_t limit,
                    int depth) {
    const std::vector<std::int64_t> sides = sides_of(type);
    const std::int64_t element_bytes = bytes_of_type(type_of(type));
    const std::int64_t count = element_bytes > 0 ? bytes_of_type(&type) / element_bytes : 0;
    for (std::int64_t i = 0; i < std::min<std::int64_t>(count, most_parts); ++i) {
      SourceVariable element = array;
      std::int64_t rest = i;
      for (auto side = sides.rbegin(); side != sides.rend(); rest /= *side++)
        element.name.insert(array.name.size(), "[" + std::to_string(rest % *side) + "]");
      element.offset += i * element_bytes;
      add_parts(std::move(element), type_of(type), limit, depth + 1);
    }
  }

  /// The number of a register is its name in ASCII. Empty for any other expression.
  static std::string register_in(std::string_view bytes) {
    DwarfCursor expression(bytes);
    if (expression.at_end() || expression.take_fixed(1) != op_register) return "";
    std::string name;
    for (std::uint64_t letters = expression.take_unsigned(); letters != 0; letters >>= 8)
      name.insert(name.begin(), static_cast<char>(letters));
    return expression.at_end() ? name : "";
  }

  static IdRange range_of(std::uint64_t low, std::uint64_t high) {
    const bool are_labels = low < first_named_address && high < first_named_address;
    return are_labels ? IdRange{static_cast<int>(low - 1), static_cast<int>(high - 1)} : IdRange{};
  }

  void read_location_list(std::uint64_t offset, SourceVariable& variable) const {
    DwarfCursor list(dwarf_.location_lists);
    list.take_bytes(offset);
    for (;;) {
      const std::uint64_t low = list.take_fixed(8);
      const std::uint64_t high = list.take_fixed(8);
      if (low == 0 && high == 0) return;
      std::string name = register_in(list.take_bytes(list.take_fixed(2)));
      if (!name.empty()) variable.registers.push_back({range_of(low, high), std::move(name)});
    }
  }

  /// False for a variable that is not the thread's own, such as a `__shared__` array.
  bool read_location(const DwarfValue& location, IdRange function, SourceVariable& variable) const {
    if (!location.bytes) {
      read_location_list(location.number, variable);
      return true;
    }
    if (std::string name = register_in(*location.bytes); !name.empty()) {
      variable.registers.push_back({function, std::move(name)});
      return true;
    }
    DwarfCursor expression(*location.bytes);
    if (expression.at_end() || expression.take_fixed(1) != op_address) return true;
    const std::uint64_t name = expression.take_fixed(8) - first_named_address;
    if (name >= names_.size() || !names_[name].starts_with("__local_depot")) return false;
    variable.local_array = names_[name];
    if (!expression.at_end() && expression.take_fixed(1) == op_plus_constant)
      variable.offset = static_cast<std::int32_t>(expression.take_unsigned());
    return true;
  }

  void read_variable(const DwarfEntry& entry, IdRange scope) {
    const auto file = own_files_.find(static_cast<int>(number_of(entry, AtFile)));
    const DwarfEntry* type = type_of(entry);
    SourceVariable variable{
        .name = name_of(entry), .scope = scope, .is_parameter = entry.tag == ParameterTag};
    if (file == own_files_.end() || type == nullptr || variable.name.empty()) return;
    variable.declared = {file->second, static_cast<int>(number_of(entry, AtLine))};
    const DwarfValue* location = entry.find(AtLocation);
    if (location != nullptr && !read_location(*location, function_, variable)) return;
    if (!variable.local_array.empty())
      return add_parts(std::move(variable), type, variables_.size() + most_parts, 0);
    if (!take_number_type(*type, variable)) {
      variable.registers.clear();
    } else if (const DwarfValue* constant = entry.find(AtConstant)) {
      variable.constant =
          constant->bytes
              ? DwarfCursor(*constant->bytes).take_fixed(std::min<int>(constant->bytes->size(), 8))
              : constant->number;
    }
    variables_.push_back(std::move(variable));
  }

  void read_scope(const DwarfEntry& entry, IdRange scope, int depth) {
    if (depth > deepest_nesting) return;
    if (entry.tag == FunctionTag) scope = {};
    if (entry.find(AtLowPc) != nullptr && entry.find(AtHighPc) != nullptr && depth > 0)
      scope = range_of(entry.find(AtLowPc)->number, entry.find(AtHighPc)->number);
    const IdRange outer_function =
        entry.tag == FunctionTag ? std::exchange(function_, scope) : function_;
    for (const DwarfEntry* child : entry.children) {
      if ((child->tag == VariableTag || child->tag == ParameterTag) && scope.end > scope.first)
        read_variable(*child, scope);
    }
    for (const DwarfEntry* child : entry.children) {
      if (!child->children.empty()) read_scope(*child, scope, depth + 1);
    }
    function_ = outer_function;
  }

  LineTable lines_;
  std::map<int, int> own_files_;
  std::vector<std::string> names_;
  Dwarf dwarf_;
  IdRange function_;  ///< of the one that is being read
  std::vector<SourceVariable> variables_;
};

}  // namespace

std::vector<SourceVariable> source_variables(const Program& program) {
  return VariableReader(program).read();
}

}  // namespace wg::ptx
