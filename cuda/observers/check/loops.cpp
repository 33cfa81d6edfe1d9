#include "observers/check/loops.hpp"

namespace wg::check {
namespace {

/// The blocks from which a jump back to `head` is reached without passing it. Empty for none.
std::vector<bool> body_of(std::span<const ptx::BasicBlock> blocks, int head) {
  std::vector<bool> body;
  for (const int last : blocks[head].predecessors) {
    if (last < head) continue;
    std::vector<bool> reached(blocks.size());
    reached[head] = true;
    for (std::vector<int> open{last}; !open.empty();) {
      const int block = open.back();
      open.pop_back();
      if (reached[block]) continue;
      reached[block] = true;
      open.insert(open.end(), blocks[block].predecessors.begin(), blocks[block].predecessors.end());
    }
    // A jump may also go back in the text to a block that has not run yet.
    if (head != 0 && reached[0]) continue;
    body.resize(blocks.size());
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      body[block] = body[block] || reached[block];
    }
  }
  return body;
}

}  // namespace

std::vector<Loop> loops_of(const ptx::Function& function) {
  const std::vector<ptx::BasicBlock> blocks = ptx::basic_blocks(function);
  std::vector<Loop> loops;
  for (int head = 0; head + 1 < std::ssize(blocks); ++head) {
    const std::vector<bool> body = body_of(blocks, head);
    if (body.empty()) continue;
    Loop& loop = loops.emplace_back(&function, &function.instructions[blocks[head].first],
                                    std::vector<bool>(function.instructions.size()));
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      if (!body[index]) continue;
      const ptx::BasicBlock& block = blocks[index];
      std::fill(loop.holds.begin() + block.first, loop.holds.begin() + block.end, true);
      if (std::ranges::any_of(block.successors, [&](int next) { return !body[next]; })) {
        loop.exits.push_back(&function.instructions[block.end - 1]);
      }
    }
  }
  return loops;
}

}  // namespace wg::check
