#include "planning/number_uses.hpp"

#include <bit>

#include "ptx/kernel_code.hpp"

namespace wg {

namespace {

/// What a register's value is made of, over all the instructions that set it.
struct Makeup {
  enum Part : unsigned {
    BlockX = 1U << 0,
    BlockY = 1U << 1,
    Split = 1U << 2,    ///< it is part of an index that has been divided
    Varying = 1U << 3,  ///< `threadIdx`, or data from memory
    Product = 1U << 4,  ///< two parameters have been multiplied
  };
  unsigned parts = 0;
  std::uint64_t parameters = 0;

  unsigned axes() const { return parts & (BlockX | BlockY); }
  bool is_uniform() const { return (parts & (BlockX | BlockY | Varying)) == 0; }
  /// The one parameter that it is made of, as `width - 1` is; -1 for anything else.
  int lone_parameter() const {
    return is_uniform() && std::has_single_bit(parameters) ? std::countr_zero(parameters) : -1;
  }
  Makeup operator|(Makeup other) const {
    return {parts | other.parts, parameters | other.parameters};
  }
  bool operator==(const Makeup&) const = default;
};

class UseFinder {
 public:
  UseFinder(const ptx::Function& kernel, KernelUses& uses)
      : kernel_(kernel), uses_(uses), registers_(kernel.registers.size()) {}

  void find() {
    for (const ptx::Instruction& instruction : kernel_.instructions) {
      ptx::for_each_operand(instruction.operands, [&](const ptx::Operand& operand) {
        uses_.is_2d |= operand.name == "%ctaid.y";
        uses_.reads_block_size |= operand.name.starts_with("%ntid");
      });
    }
    // Values go round loops, so one pass is not enough.
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (const ptx::Instruction& instruction : kernel_.instructions)
        has_changed |= follow(instruction);
    }
    for (const ptx::Instruction& instruction : kernel_.instructions) {
      if (instruction.operands.size() < 3) continue;
      const Makeup first = makeup_of(instruction.operands[1]);
      const Makeup second = makeup_of(instruction.operands[2]);
      note(instruction, first, second);
      if (!divides(instruction)) note(instruction, second, first);
    }
  }

 private:
  static bool divides(const ptx::Instruction& instruction) {
    return instruction.opcode == "div" || instruction.opcode == "rem";
  }
  static bool multiplies(const ptx::Instruction& instruction) {
    return instruction.opcode == "mul" || instruction.opcode == "mad";
  }
  bool is_index(Makeup value) const {
    const unsigned axes = Makeup::BlockX | (uses_.is_2d ? Makeup::BlockY : 0U);
    return value.axes() == axes && (value.parts & Makeup::Split) == 0;
  }

  Makeup makeup_of(const ptx::Operand& operand) const {
    if (operand.kind == ptx::Operand::Kind::Register) return registers_.at(operand.index);
    if (operand.name == "%ctaid.x") return {Makeup::BlockX};
    if (operand.name == "%ctaid.y") return {Makeup::BlockY};
    return {operand.name.starts_with("%tid") ? Makeup::Varying : 0U};
  }

  Makeup loaded_by(const ptx::Instruction& load) const {
    const std::vector<ptx::Operand>& address = load.operands.at(1).parts;
    if (address.empty()) return {Makeup::Varying};
    const auto place = std::ranges::find(kernel_.parameters, address[0].name, &ptx::Storage::name);
    const auto index = place - kernel_.parameters.begin();
    if (place == kernel_.parameters.end() || index >= 64) return {Makeup::Varying};
    return {.parameters = std::uint64_t{1} << index};
  }

  Makeup made_by(const ptx::Instruction& instruction) const {
    if (instruction.opcode == "ld" || instruction.opcode == "atom") return loaded_by(instruction);
    // The condition of a `selp` is no part of its value.
    const std::size_t end = instruction.opcode == "selp" ? 3 : instruction.operands.size();
    Makeup value;
    for (std::size_t i = 1; i < end; ++i) value = value | makeup_of(instruction.operands.at(i));
    if (end < 3) return value;
    const Makeup first = makeup_of(instruction.operands[1]);
    const Makeup second = makeup_of(instruction.operands[2]);
    if (divides(instruction) && is_index(first) && second.lone_parameter() >= 0)
      return {Makeup::Split | (instruction.opcode == "rem" ? Makeup::BlockX : Makeup::BlockY)};
    if (instruction.opcode == "mul" && first.parameters != 0 && second.parameters != 0)
      value.parts |= Makeup::Product;
    return value;
  }

  /// True where it adds to what a register is made of.
  bool follow(const ptx::Instruction& instruction) {
    if (instruction.operands.size() < 2) return false;
    const ptx::Operand& target = instruction.operands[0];
    bool has_changed = false;
    const auto add = [&](const ptx::Operand& to, Makeup value) {
      if (to.kind != ptx::Operand::Kind::Register) return;
      Makeup& known = registers_.at(to.index);
      has_changed |= (known | value) != known;
      known = known | value;
    };
    if (target.kind == ptx::Operand::Kind::Register) add(target, made_by(instruction));
    if (target.kind != ptx::Operand::Kind::List) return has_changed;
    for (const ptx::Operand& part : target.parts) add(part, {Makeup::Varying});
    return has_changed;
  }

  NumberUse* use_of(int parameter) {
    return parameter >= 0 && parameter < std::ssize(uses_.numbers) ? &uses_.numbers[parameter]
                                                                   : nullptr;
  }

  void note_area(Makeup area) {
    const int first = std::countr_zero(area.parameters);
    const int second = 63 - std::countl_zero(area.parameters);
    if (use_of(second) == nullptr) return;
    use_of(first)->area_partner = second;
    use_of(second)->area_partner = first;
  }

  void note(const ptx::Instruction& instruction, Makeup value, Makeup number) {
    const bool compares = instruction.opcode == "setp" || instruction.opcode == "min";
    const bool is_area = number.is_uniform() && (number.parts & Makeup::Product) != 0 &&
                         std::popcount(number.parameters) == 2;
    if (compares && is_area && is_index(value)) note_area(number);
    NumberUse* use = use_of(number.lone_parameter());
    if (use == nullptr) return;
    if (divides(instruction)) use->splits_index |= is_index(value);
    if (multiplies(instruction)) {
      use->multiplies_x |= value.axes() == Makeup::BlockX;
      use->multiplies_y |= value.axes() == Makeup::BlockY;
    }
    if (!compares) return;
    use->bounds_index |= is_index(value);
    use->bounds_x |= value.axes() == Makeup::BlockX && !is_index(value);
    use->bounds_y |= value.axes() == Makeup::BlockY;
    use->counts_loop |= value.is_uniform() && instruction.opcode == "setp";
  }

  const ptx::Function& kernel_;
  KernelUses& uses_;
  std::vector<Makeup> registers_;
};

}  // namespace

KernelUses uses_of(const ProgramPtr& program, const Signature& kernel) {
  KernelUses uses{std::vector<NumberUse>(kernel.parameters.size())};
  const auto module = ptx::module_of(program);
  if (const ptx::Function* function = module->find(kernel.symbol))
    UseFinder(*function, uses).find();
  return uses;
}

}  // namespace wg
