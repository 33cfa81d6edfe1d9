#include "ptx/flow.hpp"

#include <numeric>
#include <span>

namespace wg::ptx {

namespace {

bool is_jump(const Instruction& instruction) {
  return instruction.opcode == "bra" || instruction.opcode == "brx";
}

bool leaves_function(const Instruction& instruction) {
  return instruction.opcode == "ret" || instruction.opcode == "exit" ||
         instruction.opcode == "trap";
}

void collect_indices(std::span<const Operand> operands, Operand::Kind kind,
                     std::vector<int>& indices) {
  for (const Operand& operand : operands) {
    if (operand.kind == kind) indices.push_back(operand.index);
    collect_indices(operand.parts, kind, indices);
  }
}

std::vector<int> targets_of(const Instruction& jump) {
  std::vector<int> targets;
  collect_indices(jump.operands, Operand::Kind::Label, targets);
  return targets;
}

/// How many operands are results: none, or the first.
std::size_t result_count(const Instruction& instruction) {
  if (instruction.operands.empty()) return 0;
  const std::string& opcode = instruction.opcode;
  const Operand::Kind first = instruction.operands.front().kind;
  if (opcode == "call") return first == Operand::Kind::List ? 1 : 0;
  if (opcode == "bar" || opcode == "barrier") return instruction.has("red") ? 1 : 0;
  if (opcode == "brx" || opcode == "nanosleep" || opcode == "stackrestore") return 0;
  return first == Operand::Kind::Address ? 0 : 1;
}

/// Lengauer and Tarjan's algorithm, on the edges reversed. Nodes are numbered depth first.
class PostDominators {
 public:
  explicit PostDominators(std::vector<BasicBlock>& blocks)
      : blocks_(blocks), number_(blocks.size(), -1) {
    number_from_exit();
  }

  void assign() {
    const int count = static_cast<int>(block_.size());
    semi_.resize(count);
    std::iota(semi_.begin(), semi_.end(), 0);
    best_ = semi_;
    ancestor_.assign(count, -1);
    std::vector<int> dominator(count);
    std::vector<std::vector<int>> bucket(count);
    for (int node = count - 1; node > 0; --node) {
      for (const int next : blocks_[block_[node]].successors) {
        if (number_[next] >= 0) semi_[node] = std::min(semi_[node], semi_[lowest(number_[next])]);
      }
      bucket[semi_[node]].push_back(node);
      const int parent = ancestor_[node] = parent_[node];
      for (const int waiting : bucket[parent]) {
        const int low = lowest(waiting);
        dominator[waiting] = semi_[low] < semi_[waiting] ? low : parent;
      }
      bucket[parent].clear();
    }
    for (BasicBlock& block : blocks_) block.post_dominator = block_.front();
    blocks_.back().post_dominator = -1;
    for (int node = 1; node < count; ++node) {
      if (dominator[node] != semi_[node]) dominator[node] = dominator[dominator[node]];
      blocks_[block_[node]].post_dominator = block_[dominator[node]];
    }
  }

 private:
  void number_from_exit() {
    std::vector<std::pair<int, int>> stack{{static_cast<int>(blocks_.size()) - 1, 0}};
    while (!stack.empty()) {
      const auto [block, parent] = stack.back();
      stack.pop_back();
      if (number_[block] >= 0) continue;
      number_[block] = static_cast<int>(block_.size());
      block_.push_back(block);
      parent_.push_back(parent);
      for (const int before : blocks_[block].predecessors) {
        stack.emplace_back(before, number_[block]);
      }
    }
  }

  /// The node with the lowest semidominator on the way to the root. Shortens that way.
  int lowest(int node) {
    for (int at = node; ancestor_[at] >= 0 && ancestor_[ancestor_[at]] >= 0; at = ancestor_[at]) {
      path_.push_back(at);
    }
    for (; !path_.empty(); path_.pop_back()) {
      const int at = path_.back();
      const int above = ancestor_[at];
      if (semi_[best_[above]] < semi_[best_[at]]) best_[at] = best_[above];
      ancestor_[at] = ancestor_[above];
    }
    return best_[node];
  }

  std::vector<BasicBlock>& blocks_;
  std::vector<int> number_;  ///< by block; the rest are by node
  std::vector<int> block_, parent_, semi_, best_, ancestor_;
  std::vector<int> path_;
};

}  // namespace

std::vector<BasicBlock> basic_blocks(const Function& function) {
  const std::vector<Instruction>& code = function.instructions;
  const int count = static_cast<int>(code.size());
  std::vector<bool> starts(count + 1);
  starts.front() = starts.back() = true;
  for (int at = 0; at < count; ++at) {
    if (!is_jump(code[at]) && !leaves_function(code[at])) continue;
    starts[at + 1] = true;
    for (const int target : targets_of(code[at])) starts.at(target) = true;
  }

  std::vector<BasicBlock> blocks;
  std::vector<int> block_at(count + 1);
  for (int at = 0; at <= count; ++at) {
    if (starts[at]) blocks.emplace_back().first = at;
    blocks.back().end = std::min(at + 1, count);
    block_at[at] = static_cast<int>(blocks.size()) - 1;
  }

  const int exit = block_at.back();
  for (int index = 0; index < exit; ++index) {
    const Instruction& last = code[blocks[index].end - 1];
    std::vector<int>& successors = blocks[index].successors;
    if (leaves_function(last)) successors.push_back(exit);
    if (is_jump(last)) {
      for (const int target : targets_of(last)) successors.push_back(block_at[target]);
    }
    if (successors.empty() || last.guard) successors.push_back(index + 1);
    for (const int next : successors) blocks[next].predecessors.push_back(index);
  }
  PostDominators(blocks).assign();
  return blocks;
}

bool uses_texture_unit(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "tex" || opcode == "tld4" || opcode == "suld" || opcode == "sust";
}

bool gathers(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "tex" || opcode == "tld4" || opcode == "suld" || opcode == "ldmatrix" ||
         (opcode == "wmma" && instruction.has("load"));
}

bool scatters(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "sust" || opcode == "stmatrix" || (opcode == "wmma" && instruction.has("store"));
}

std::vector<int> registers_written(const Instruction& instruction) {
  std::vector<int> registers;
  collect_indices(std::span(instruction.operands).first(result_count(instruction)),
                  Operand::Kind::Register, registers);
  return registers;
}

std::vector<int> registers_read(const Instruction& instruction) {
  std::vector<int> registers;
  collect_indices(std::span(instruction.operands).subspan(result_count(instruction)),
                  Operand::Kind::Register, registers);
  if (instruction.guard) registers.push_back(instruction.guard->index);
  return registers;
}

}  // namespace wg::ptx
