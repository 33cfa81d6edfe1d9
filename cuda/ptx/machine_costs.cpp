#include "ptx/machine_costs.hpp"

#include <utility>

#include "ptx/loops.hpp"

namespace wg::ptx {
namespace {

constexpr int most_predicated = 7;

bool is_any(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

std::string_view last_suffix(const Instruction& instruction) {
  return instruction.suffixes.empty() ? std::string_view() : instruction.suffixes.back();
}

bool is_real_type(std::string_view type) {
  return type.starts_with("f") || type.starts_with("bf");
}

constexpr MachineCost plain_cost(float count) {
  return {.issued = count, .chained = count};
}

constexpr MachineCost integer_cost(float count) {
  return {.issued = count, .integer = count, .chained = count};
}

MachineCost real_cost(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const bool is_double = last_suffix(instruction) == "f64";
  const bool is_rough = instruction.has("approx") || instruction.has("full");
  if (is_any(opcode, {"neg", "abs"})) return {};
  if (is_any(opcode, {"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos", "tanh"})) {
    // A rough first value, then Newton steps, and a test for the slow path.
    if (is_double && !instruction.has("ftz"))
      return {.issued = 15, .integer = 2, .doubles = 8, .special = 1, .chained = 6, .flops = 1};
    if (!is_rough)
      return {.issued = 10, .integer = 1, .floats = 5, .special = 1, .chained = 9, .flops = 1};
    // Without `ftz`, tiny values are scaled up first.
    const float others = is_any(opcode, {"sin", "cos"}) ? 1 : instruction.has("ftz") ? 0 : 3;
    return {.issued = 1 + others, .special = 1, .chained = others, .flops = 1};
  }
  const float lanes = last_suffix(instruction).ends_with("x2") ? 2 : 1;
  const float flops = is_any(opcode, {"fma", "mad"})          ? 2 * lanes
                      : is_any(opcode, {"add", "sub", "mul"}) ? lanes
                                                              : 0;
  if (is_double) return {.issued = 1, .doubles = 1, .flops = flops};
  return flops > 0 ? MachineCost{.issued = 1, .floats = 1, .chained = 1, .flops = flops}
                   : integer_cost(1);
}

MachineCost conversion_cost(const Instruction& instruction) {
  const std::string_view from = last_suffix(instruction);
  const std::string_view to = instruction.suffixes.at(instruction.suffixes.size() - 2);
  const bool is_wide = to.ends_with("64") || from.ends_with("64");
  if (!is_real_type(from) && !is_real_type(to)) {
    return to == "s64" ? integer_cost(1) : MachineCost{};
  }
  const bool is_quick = !is_wide && is_real_type(to) &&
                        (is_real_type(from) ? to != from || instruction.has("sat")
                                            : from.ends_with("32") && instruction.has("rn"));
  return is_quick ? integer_cost(1) : MachineCost{.issued = 1, .special = 1};
}

MachineCost whole_cost(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const float words = last_suffix(instruction).ends_with("64") ? 2 : 1;
  if (is_any(opcode, {"div", "rem"})) {
    if (words > 1)
      return {.issued = 70, .integer = 30, .multiplies = 30, .special = 3, .chained = 45};
    const float sign = last_suffix(instruction).starts_with("s") ? 4 : 0;
    return {.issued = 9 + sign, .integer = 4 + sign, .multiplies = 3, .chained = 8 + sign / 2};
  }
  if (is_any(opcode, {"mul", "mad", "mul24", "mad24", "dp4a", "dp2a"})) {
    const float count = words * words;
    const float turns = instruction.has("wide") || instruction.has("hi") ? 2 : 1;
    return {.issued = count, .multiplies = count * turns, .chained = words};
  }
  if (is_any(opcode, {"popc", "clz", "brev", "bfind"})) return {.issued = words, .special = words};
  if (is_any(opcode, {"add", "sub", "neg", "addc", "subc", "shl"})) return plain_cost(words);
  return integer_cost(words);
}

/// For `mma`, and for `wmma.mma`, which is two or four of those.
MachineCost tile_product_cost(const Instruction& instruction) {
  const bool is_double = instruction.has("f64");
  const float count = instruction.opcode == "mma" || is_double ? 1
                      : instruction.has("tf32")                ? 4
                                                               : 2;
  if (is_double) return {.issued = 1, .doubles = 8};
  // A tensor core takes about as long over one as the float units do over five instructions.
  return {.issued = count, .floats = 5 * count, .chained = 8};
}

/// A matrix in global memory is moved a register or two at a time.
MachineCost tile_transfer_cost(const Instruction& instruction) {
  const bool is_one =
      instruction.opcode != "wmma" || (instruction.has("shared") && instruction.has("f16"));
  return is_one ? MachineCost{.issued = 1} : MachineCost{.issued = 6, .integer = 1};
}

MachineCost cost_alone(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const std::string_view type = last_suffix(instruction);
  if (opcode == "cvta" || type == "pred") return {};
  if (opcode == "mov") {
    const Operand& source = instruction.operands.at(1);
    if (source.kind == Operand::Kind::Register) return {};
    const bool is_index = source.name.starts_with("%tid") || source.name.starts_with("%ctaid");
    return is_index ? MachineCost{.issued = 1, .chained = 5} : MachineCost{.issued = 0.5F};
  }
  // A parameter, or a constant at a fixed address, is often an operand of its user.
  const bool is_fixed_load = opcode == "ld" && instruction.has("const") &&
                             instruction.operands.at(1).parts.at(0).kind != Operand::Kind::Register;
  if (instruction.has("param") || is_fixed_load) return {.issued = 0.5F};
  // A jump that is taken loses a turn, and one that may part a warp needs a join.
  if (opcode == "bra") return {.issued = instruction.guard ? 2 : 0.5F};
  if (is_any(opcode, {"ld", "ldu", "st", "atom", "red", "cp", "shfl", "bar", "barrier", "ret"}))
    return {.issued = 1};
  if (uses_texture_unit(instruction)) return {.issued = 1};
  if (gathers(instruction) || scatters(instruction)) return tile_transfer_cost(instruction);
  if (opcode == "mma" || opcode == "wmma") return tile_product_cost(instruction);
  if (opcode == "cvt") return conversion_cost(instruction);
  if (opcode == "selp") {  // often a predicate on the instruction before
    const float words = type.ends_with("64") ? 2 : 1;
    return {.issued = words, .integer = words / 2, .chained = 1};
  }
  return is_real_type(type) ? real_cost(instruction) : whole_cost(instruction);
}

/// Whether one machine instruction does the work of both.
bool folds_into(const Instruction& first, const Instruction& second) {
  const bool adds = is_any(second.opcode, {"add", "sub"});
  if (is_real_type(last_suffix(first))) return first.opcode == "mul" && !first.has("rn") && adds;
  if (is_real_type(last_suffix(second))) return false;
  if (first.opcode == "cvt") return adds || second.opcode == "shl";
  if (is_any(first.opcode, {"mul", "shl"})) return adds && !first.has("hi");
  if (is_any(first.opcode, {"add", "sub"})) return adds || is_any(second.opcode, {"min", "max"});
  const auto is_logic = [](const Instruction& it) {
    return is_any(it.opcode, {"and", "or", "xor", "not"});
  };
  return is_logic(first) && is_logic(second);
}

class CostTable {
 public:
  explicit CostTable(const KernelCode& code)
      : code_(code), writers_(code.register_count), readers_(code.register_count) {
    for (int at = 0; at < std::ssize(code.operations); ++at) {
      costs.push_back(cost_alone(instruction(at)));
      for (const int reg : code.operations[at].writes) writers_[reg].push_back(at);
      for (const int reg : code.operations[at].reads) readers_[reg].push_back(at);
    }
    fold_pairs();
    for (const Routine& routine : code.routines) add_reciprocals(routine);
    for (int block = 0; block < std::ssize(code.blocks); ++block) predicate_after(block);
  }

  std::vector<MachineCost> costs;

 private:
  const Instruction& instruction(int at) const { return *code_.operations[at].instruction; }

  void fold_pairs() {
    std::vector<bool> is_host(costs.size());
    for (int at = 0; at < std::ssize(costs); ++at) {
      const std::vector<int>& writes = code_.operations[at].writes;
      if (writes.size() != 1 || writers_[writes[0]].size() != 1 || costs[at].issued == 0) continue;
      const std::vector<int>& users = readers_[writes[0]];
      const auto takes_it = [&](int user) {
        return !is_host[user] && folds_into(instruction(at), instruction(user));
      };
      if (is_host[at] || users.empty() || !std::ranges::all_of(users, takes_it)) continue;
      for (const int user : users) {
        is_host[user] = instruction(user).opcode != "shl";
        if (instruction(at).opcode != "mul") continue;
        const float flops = costs[user].flops;
        costs[user] = costs[at];
        costs[user].flops = flops;
      }
      costs[at] = {.flops = costs[at].flops};
    }
  }

  /// An integer division starts with the divisor's reciprocal, unless a division just before
  /// has it. It moves out of a loop that does not change the divisor.
  void add_reciprocals(const Routine& routine) {
    const std::vector<std::vector<bool>> loops = natural_loops(*routine.function);
    const int first = routine.first_operation;
    std::map<int, int> divided_in;  // the latest block, by register
    std::map<int, bool> is_paid;
    for (int at = first; at < first + std::ssize(routine.function->instructions); ++at) {
      const Instruction& division = instruction(at);
      const std::string_view type = last_suffix(division);
      if (!is_any(division.opcode, {"div", "rem"}) || !is_any(type, {"s32", "u32"})) continue;
      const Operand& divisor = division.operands.at(2);
      if (divisor.kind != Operand::Kind::Register) continue;
      const int reg = routine.first_register + divisor.index;
      const int block = code_.operations[at].block + 1;
      const auto hoists = [&](const std::vector<bool>& loop) {
        return loop[at - first] && std::ranges::none_of(writers_[reg], [&](int writer) {
                 return loop[writer - first];
               });
      };
      if (std::exchange(divided_in[reg], block) == block) continue;
      const bool is_hoisted = std::ranges::any_of(loops, hoists);
      if (is_hoisted && (writers_[reg].size() != 1 || std::exchange(is_paid[reg], true))) continue;
      MachineCost& payer = costs[is_hoisted ? writers_[reg].front() : at];
      payer.issued += 10;
      payer.integer += 2;
      payer.multiplies += 3;
      payer.special += 3;
      payer.chained += 4;
    }
  }

  void predicate_after(int block) {
    if (code_.blocks[block].successors != std::vector{block + 2, block + 1}) return;
    const BasicBlock& body = code_.blocks[block + 1];
    if (body.predecessors.size() != 1 || body.successors != std::vector{block + 2}) return;
    float issued = 0;
    for (int at = body.first; at < body.end; ++at) {
      if (is_any(instruction(at).opcode, {"bar", "barrier", "call", "shfl", "ret"})) return;
      issued += costs[at].issued;
    }
    if (issued <= most_predicated) costs[body.first - 1] = {.predicated = body.end - body.first};
  }

  const KernelCode& code_;
  std::vector<std::vector<int>> writers_;  ///< this and the next: operations, by register
  std::vector<std::vector<int>> readers_;
};

}  // namespace

std::vector<MachineCost> machine_costs(const KernelCode& code) {
  return CostTable(code).costs;
}

}  // namespace wg::ptx
