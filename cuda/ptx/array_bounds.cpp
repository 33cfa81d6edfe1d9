#include "ptx/array_bounds.hpp"

#include <charconv>
#include <set>

#include "ptx/flow.hpp"

namespace wg::ptx {
namespace {

constexpr int most_sides = 16;

bool is_integer(const Operand& operand) {
  return operand.kind == Operand::Kind::Integer;
}

/// Of one lane's access: 16 for `ld.v4.f32`.
std::int64_t access_bytes(const Instruction& access) {
  std::int64_t bytes = 1;
  for (const std::string& suffix : access.suffixes) {
    int number = 0;
    if (suffix.size() < 2 || suffix.size() > 4) continue;
    std::from_chars(suffix.data() + 1, suffix.data() + suffix.size(), number);
    if (number > 0) bytes *= suffix[0] == 'v' ? number : std::max(number / 8, 1);
  }
  return bytes;
}

std::string depot_part_name(const std::string& depot, std::int64_t start) {
  return depot + unique_mark + "at" + std::to_string(start);
}

/// The compiler takes an array's address as `add %rd1, %SP, 16`, and reaches a variable or a member
/// whose place it knows as `[%SP+20]`.
class DepotSplitter {
 public:
  DepotSplitter(Function& function, Storage depot)
      : function_(function), depot_(std::move(depot)) {}

  void split() {
    if (!find_starts()) return;
    for (auto start = starts_.begin(); start != starts_.end(); ++start) {
      const std::int64_t end = std::next(start) == starts_.end() ? depot_.bytes : *std::next(start);
      function_.variables.push_back(
          {.name = name_of(*start), .space = Space::Local, .bytes = end - *start});
    }
    // The depot stays, since the function still sets its frame pointers, but it takes no room.
    std::ranges::find(function_.variables, depot_.name, &Storage::name)->bytes = 0;
    for (Instruction& instruction : function_.instructions) redirect(instruction);
  }

 private:
  bool is_frame_pointer(const Operand& operand) const {
    if (operand.kind != Operand::Kind::Register) return false;
    const std::string& name = function_.registers[operand.index].name;
    return name == "%SP" || name == "%SPL";
  }

  bool takes_address(const Instruction& instruction) const {
    return instruction.opcode == "add" && instruction.operands.size() == 3 &&
           is_frame_pointer(instruction.operands[1]) && is_integer(instruction.operands[2]);
  }

  bool is_in_frame(const Operand& address) const {
    return address.kind == Operand::Kind::Address && address.parts.size() == 1 &&
           is_frame_pointer(address.parts[0]);
  }

  std::int64_t start_before(std::int64_t offset) const { return *--starts_.upper_bound(offset); }
  std::string name_of(std::int64_t start) const { return depot_part_name(depot_.name, start); }

  /// False if the frame is used in some other way.
  bool find_starts() {
    std::set<std::pair<std::int64_t, std::int64_t>> accesses;  // offset and width
    for (const Instruction& instruction : function_.instructions) {
      if (takes_address(instruction)) {
        starts_.insert(instruction.operands[2].value);
        continue;
      }
      if (instruction.operands.empty() || is_frame_pointer(instruction.operands[0])) continue;
      for (const Operand& operand : instruction.operands) {
        if (is_in_frame(operand)) {
          accesses.emplace(operand.value, access_bytes(instruction));
        } else if (is_frame_pointer(operand) || operand.name == depot_.name ||
                   std::ranges::any_of(operand.parts, [&](const Operand& part) {
                     return is_frame_pointer(part);
                   })) {
          return false;
        }
      }
    }
    if (*starts_.begin() < 0 || *starts_.rbegin() >= depot_.bytes) return false;
    for (const auto& [offset, bytes] : accesses) {
      if (offset < 0 || offset >= depot_.bytes) return false;
      // What is more aligned than the array before it cannot be a part of that.
      if ((offset - start_before(offset)) % bytes != 0) starts_.insert(offset);
    }
    return true;
  }

  Operand symbol_at(std::int64_t start) const {
    return {.kind = Operand::Kind::Symbol, .name = name_of(start)};
  }

  void redirect(Instruction& instruction) const {
    if (takes_address(instruction)) {
      instruction.opcode = "mov";
      instruction.operands = {instruction.operands[0], symbol_at(instruction.operands[2].value)};
      return;
    }
    for (Operand& operand : instruction.operands) {
      if (!is_in_frame(operand)) continue;
      const std::int64_t start = start_before(operand.value);
      operand.parts = {symbol_at(start)};
      operand.value -= start;
    }
  }

  Function& function_;
  Storage depot_;
  std::set<std::int64_t> starts_{0};
};

/// The compiler adds each index to the address in turn, times the size of what it counts.
class RowFinder {
 public:
  explicit RowFinder(const Function& function) : writers_(function.registers.size()) {
    std::vector<int> writes(function.registers.size());
    for (const Instruction& instruction : function.instructions) {
      for (const int index : registers_written(instruction)) {
        writers_[index] = ++writes[index] == 1 && !instruction.guard ? &instruction : nullptr;
      }
    }
  }

  void note(const Instruction& access, Operand& address) const {
    std::int64_t constant = address.value;
    std::int64_t column_bytes = constant != 0 ? access_bytes(access) : 0;
    for (Operand sum = address.parts[0];;) {
      const Instruction* add = writer_of(sum);
      // A pointer that an earlier line made may well be meant to cross rows.
      if (add == nullptr || add->opcode != "add" || add->operands.size() != 3 ||
          add->place.line != access.place.line) {
        return;
      }
      const bool is_swapped = scale_of(add->operands[1]) != 0;
      const Operand& term = add->operands[is_swapped ? 1 : 2];
      const std::int64_t scale = scale_of(term);
      if (column_bytes != 0 && scale > column_bytes) {
        // A large constant may stand for whole rows, as the first index of `planes[1][y][x]` does.
        // It is a column only if every side but the last has an index of its own.
        const int sides = 2 * std::abs(constant) < scale ? 0 : indices_in(sum) + 1;
        address.parts.push_back(sum);
        address.parts.push_back({.kind = Operand::Kind::Integer, .value = scale});
        address.parts.push_back({.kind = Operand::Kind::Integer, .value = sides});
        return;
      }
      if (scale == 0 && !is_integer(term)) return;
      constant += term.value;
      column_bytes = std::max({column_bytes, scale, access_bytes(access)});
      sum = add->operands[is_swapped ? 2 : 1];
    }
  }

 private:
  const Instruction* writer_of(const Operand& operand) const {
    return operand.kind == Operand::Kind::Register ? writers_[operand.index] : nullptr;
  }

  /// How many scaled indices an address is the sum of.
  int indices_in(Operand sum) const {
    for (int count = 0;; ++count) {
      const Instruction* add = writer_of(sum);
      if (add == nullptr || add->opcode != "add" || add->operands.size() != 3) return count;
      const bool is_swapped = scale_of(add->operands[1]) != 0;
      if (count == most_sides || (!is_swapped && scale_of(add->operands[2]) == 0)) return count;
      sum = add->operands[is_swapped ? 2 : 1];
    }
  }

  /// 0 where the term is no index times a constant.
  std::int64_t scale_of(const Operand& term) const {
    const Instruction* product = writer_of(term);
    if (product != nullptr && product->opcode == "cvt" &&
        (product->has("s32") || product->has("u32")))
      return 1;
    if (product == nullptr || product->operands.size() != 3 || !is_integer(product->operands[2])) {
      return 0;
    }
    const std::int64_t factor = product->operands[2].value;
    if (product->opcode == "shl") return factor >= 0 && factor < 31 ? std::int64_t{1} << factor : 0;
    return product->opcode == "mul" ? factor : 0;
  }

  std::vector<const Instruction*> writers_;  ///< by register, where it has just one
};

}  // namespace

void split_local_depot(Function& function) {
  const auto depot = std::ranges::find_if(function.variables, [](const Storage& variable) {
    return variable.space == Space::Local && variable.name.starts_with("__local_depot");
  });
  if (depot != function.variables.end()) DepotSplitter(function, *depot).split();
}

std::optional<Operand> address_in_depot(const Function& function, const std::string& depot,
                                        std::int64_t offset) {
  // The parts follow the depot in the order of their starts, and leave no gaps.
  std::int64_t start = 0;
  for (const Storage& part : function.variables) {
    if (part.name != depot && part.name != depot_part_name(depot, start)) continue;
    if (offset >= start && offset < start + part.bytes) {
      return Operand{.kind = Operand::Kind::Address,
                     .value = offset - start,
                     .parts = {{.kind = Operand::Kind::Symbol, .name = part.name}}};
    }
    start += part.bytes;
  }
  return std::nullopt;
}

void note_rows(Function& function) {
  const RowFinder finder(function);
  for (Instruction& access : function.instructions) {
    const bool loads = access.opcode == "ld";
    if ((!loads && access.opcode != "st") || access.operands.size() != 2 || access.has("shared") ||
        access.has("global") || access.has("local")) {
      continue;
    }
    Operand& address = access.operands[loads ? 1 : 0];
    if (address.kind == Operand::Kind::Address && address.parts.size() == 1) {
      finder.note(access, address);
    }
  }
}

}  // namespace wg::ptx
