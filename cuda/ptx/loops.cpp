#include "ptx/loops.hpp"

#include <cmath>
#include <utility>

#include "ptx/kernel_code.hpp"

namespace wg::ptx {
namespace {

/// The blocks that lead to `latch` without passing `header`. Empty where the function's start is
/// among them, since the jump back then closes no loop.
std::vector<bool> blocks_of_loop(const std::vector<BasicBlock>& blocks, int header, int latch) {
  std::vector<bool> inside(blocks.size());
  inside[header] = true;
  for (std::vector<int> open{latch}; !open.empty();) {
    const int block = open.back();
    open.pop_back();
    if (inside[block]) continue;
    if (block == 0) return {};
    inside[block] = true;
    open.insert(open.end(), blocks[block].predecessors.begin(), blocks[block].predecessors.end());
  }
  return inside;
}

struct CountedExit {
  int jump = 0;  ///< this and the next: in `Function::instructions`
  int comparison = 0;
  bool jumps_out = false;
};

std::optional<CountedExit> counted_exit(const Function& function,
                                        const std::vector<BasicBlock>& blocks,
                                        const std::vector<bool>& loop) {
  const auto is_inside = [&](int block) {
    return blocks[block].first < std::ssize(loop) && loop[blocks[block].first];
  };
  for (int index = static_cast<int>(blocks.size()) - 1; index >= 0; --index) {
    const BasicBlock& block = blocks[index];
    if (!is_inside(index) || block.successors.size() != 2) continue;
    const Instruction& jump = function.instructions[block.end - 1];
    const bool jumps_out = !is_inside(block.successors[0]);
    if (jump.opcode != "bra" || jumps_out != is_inside(block.successors[1])) continue;
    for (int at = block.end - 2; at >= block.first; --at) {
      const Instruction& setter = function.instructions[at];
      if (std::ranges::count(registers_written(setter), jump.guard->index) == 0) continue;
      if (setter.opcode != "setp" || setter.operands.size() != 3) break;
      const std::string& type = setter.suffixes.back();
      if (type.find('f') != std::string::npos || type.ends_with("16")) break;
      return CountedExit{block.end - 1, at, jumps_out};
    }
  }
  return {};
}

class LoopCutter {
 public:
  LoopCutter(Module& module, Function& function, int trips)
      : module_(module), function_(function), trips_(trips), before_(function.instructions.size()) {
    function.variables.push_back(
        {.name = report_name, .space = Space::Shared, .bytes = 16, .align = 16});
  }

  /// Returns the report's id.
  int cut(const CountedExit& exit) {
    const Instruction& comparison = function_.instructions[exit.comparison];
    Instruction& jump = function_.instructions[exit.jump];
    const int bits = comparison.suffixes.back().ends_with("64") ? 64 : 32;
    const std::string type = "s" + std::to_string(bits);
    const Operand gap = new_register(bits);
    const Operand last_gap = new_register(bits);
    const Operand count = new_register(32);
    const Operand is_cut = new_register(1);
    const Operand leaves = new_register(1);

    add(start_, "mov", {"u32"}, {count, integer(0)});
    add(start_, "mov", {type}, {gap, integer(0)});
    std::vector<Instruction>& measure = before_[exit.comparison];
    add(measure, "mov", {type}, {last_gap, gap});
    add(measure, "sub", {type}, {gap, comparison.operands[1], comparison.operands[2]});

    std::vector<Instruction>& decide = before_[exit.jump];
    Operand own_test = *jump.guard;
    const bool leaves_if_set = exit.jumps_out != std::exchange(own_test.negated, false);
    add(decide, leaves_if_set ? "mov" : "not", {"pred"}, {leaves, own_test});
    add(decide, "add", {"u32"}, {count, count, integer(1)});
    add(decide, "selp", {"u32"}, {count, integer(0), count, leaves});
    add(decide, "setp", {"eq", "u32"}, {is_cut, count, integer(trips_)});
    const Operand symbol{.kind = Operand::Kind::Symbol, .name = report_name};
    add(decide, "st", {"shared", "v2", type},
        {{.kind = Operand::Kind::Address, .parts = {symbol}},
         {.kind = Operand::Kind::List, .parts = {gap, last_gap}}});
    decide.back().guard = is_cut;
    const int report = decide.back().id;
    add(decide, "selp", {"u32"}, {count, integer(0), count, is_cut});
    add(decide, "or", {"pred"}, {leaves, leaves, is_cut});
    jump.guard = leaves;
    jump.guard->negated = !exit.jumps_out;
    return report;
  }

  void finish() {
    std::vector<Instruction> all = std::move(start_);
    std::vector<int> moved_to;
    for (std::size_t at = 0; at < before_.size(); ++at) {
      moved_to.push_back(static_cast<int>(all.size()));
      all.insert(all.end(), before_[at].begin(), before_[at].end());
      all.push_back(std::move(function_.instructions[at]));
    }
    moved_to.push_back(static_cast<int>(all.size()));
    for (Instruction& instruction : all) {
      for_each_operand(instruction.operands, [&](Operand& operand) {
        if (operand.kind == Operand::Kind::Label) operand.index = moved_to[operand.index];
      });
    }
    function_.instructions = std::move(all);
  }

 private:
  static constexpr const char* report_name = "loop#report";

  static Operand integer(int value) { return {.kind = Operand::Kind::Integer, .value = value}; }

  Operand new_register(int bits) {
    const int index = static_cast<int>(function_.registers.size());
    function_.registers.push_back({"%loop#" + std::to_string(index), bits});
    return {.kind = Operand::Kind::Register, .index = index};
  }

  void add(std::vector<Instruction>& to, const char* opcode, std::vector<std::string> suffixes,
           std::vector<Operand> operands) {
    to.push_back({.opcode = opcode,
                  .suffixes = std::move(suffixes),
                  .operands = std::move(operands),
                  .id = module_.instruction_count++});
  }

  Module& module_;
  Function& function_;
  int trips_;
  std::vector<Instruction> start_;
  std::vector<std::vector<Instruction>> before_;  ///< each of the function's own
};

}  // namespace

std::vector<std::vector<bool>> natural_loops(const Function& function) {
  const std::vector<BasicBlock> blocks = basic_blocks(function);
  std::vector<std::vector<bool>> loops;
  for (int header = 0; header < std::ssize(blocks); ++header) {
    std::vector<bool> loop;
    for (const int latch : blocks[header].predecessors) {
      if (latch < header) continue;
      const std::vector<bool> inside = blocks_of_loop(blocks, header, latch);
      for (std::size_t block = 0; block < inside.size(); ++block) {
        if (!inside[block]) continue;
        loop.resize(function.instructions.size());
        std::fill(loop.begin() + blocks[block].first, loop.begin() + blocks[block].end, true);
      }
    }
    if (!loop.empty()) loops.push_back(std::move(loop));
  }
  return loops;
}

std::optional<double> trips_left(std::span<const std::byte> report) {
  const Scalar scalar = report.size() == 16 ? Scalar::I64 : Scalar::I32;
  const double gap = read_scalar(scalar, report.data());
  const double trips = gap / (read_scalar(scalar, &report[report.size() / 2]) - gap);
  return std::isfinite(trips) && trips >= 0 ? std::optional(trips) : std::nullopt;
}

CutModule with_loops_cut(const Module& module, const std::string& kernel, int trips) {
  const Function& original = *module.find(kernel);
  const std::vector<BasicBlock> blocks = basic_blocks(original);
  CutModule cut{module, {}};
  LoopCutter cutter(cut.module, cut.module.functions[&original - module.functions.data()], trips);
  std::vector<bool> is_taken(original.instructions.size());
  for (const std::vector<bool>& loop : natural_loops(original)) {
    const std::optional<CountedExit> exit = counted_exit(original, blocks, loop);
    if (!exit || is_taken[exit->jump]) continue;
    is_taken[exit->jump] = true;
    CutLoop& added = cut.loops.emplace_back();
    added.exit = original.instructions[exit->jump].id;
    added.report = cutter.cut(*exit);
    for (std::size_t at = 0; at < loop.size(); ++at) {
      if (loop[at]) added.instructions.push_back(original.instructions[at].id);
    }
  }
  cutter.finish();
  return cut;
}

}  // namespace wg::ptx
