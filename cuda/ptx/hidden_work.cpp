#include "ptx/hidden_work.hpp"

#include "ptx/data_flow.hpp"
#include "ptx/kernel_cache.hpp"

namespace wg::ptx {
namespace {

/// Whether a loop or a call comes on the way from the block `start` to the block `end`.
bool has_loop_before(const KernelCode& code, int start, int end) {
  std::vector<bool> seen(code.blocks.size());
  for (std::vector<int> open{start}; !open.empty();) {
    const int block = open.back();
    open.pop_back();
    if (block == end || seen[block]) continue;
    seen[block] = true;
    if (std::ranges::any_of(code.operations_in(block),
                            [](const Operation& it) { return it.is("call"); }))
      return true;
    for (const int next : code.blocks[block].successors) {
      if (next <= block && seen[next]) return true;
      open.push_back(next);
    }
  }
  return false;
}

bool reads_block_index(const Operation& operation) {
  return std::ranges::any_of(operation.instruction->operands, [](const Operand& operand) {
    return operand.name.starts_with("%ctaid");
  });
}

HiddenWork find_hidden_work(const KernelCode& code) {
  const DataFlow flow(code);
  std::vector<int> differing;
  std::vector<int> chosen;
  for (int object = 0; object < std::ssize(code.objects); ++object) {
    if (code.objects[object].space == Space::Global)
      differing.push_back(flow.node_of_object(object));
  }
  chosen = differing;
  for (int at = 0; at < std::ssize(code.operations); ++at) {
    if (reads_block_index(code.operations[at])) differing.push_back(at);
  }
  const std::vector<bool> differs = flow.computed_from(std::move(differing));
  for (int at = 0; at < std::ssize(code.operations); ++at) {
    if (differs[at] && code.operations[at].is("selp")) chosen.push_back(at);
  }
  const std::vector<bool> is_chosen = flow.computed_from(std::move(chosen));

  HiddenWork found;
  for (int fork = 0; fork < std::ssize(code.blocks); ++fork) {
    if (!code.forks(fork)) continue;
    const int jump = code.blocks[fork].end - 1;
    const std::vector<int> inputs = flow.deciding_inputs(jump);
    if (std::ranges::none_of(inputs, [&](int node) { return differs[node]; })) continue;
    if (std::ranges::any_of(inputs, [&](int node) { return is_chosen[node]; })) {
      found.has_chosen_length |= std::ranges::count(code.blocks_under(fork), fork) > 0;
    }
    for (const int side : code.blocks[fork].successors) {
      if (code.operations_in(side).empty() ||
          !has_loop_before(code, side, code.blocks[fork].post_dominator))
        continue;
      found.gates.push_back({code.operations[jump].instruction->id,
                             code.operations_in(side).front().instruction->id});
    }
  }
  return found;
}

}  // namespace

std::shared_ptr<const HiddenWork> hidden_work_of(const ProgramPtr& program,
                                                 const Signature& kernel) {
  static KernelCache<HiddenWork> cache;
  return cache.get(program, kernel.symbol, [&] {
    const std::shared_ptr<const Module> module = module_of(program);
    return find_hidden_work(KernelCode(*module, *module->find(kernel.symbol)));
  });
}

}  // namespace wg::ptx
