#include "ptx/data_flow.hpp"

#include <unordered_set>

namespace wg::ptx {

namespace {

bool differs_by_lane(const Operation& operation) {
  for (const char* opcode :
       {"atom", "shfl", "match", "elect", "ldmatrix", "movmatrix", "mma", "wmma"}) {
    if (operation.is(opcode)) return true;
  }
  if (operation.is("call")) return !operation.stores.empty();
  return std::ranges::any_of(operation.instruction->operands, [](const Operand& operand) {
    return operand.kind == Operand::Kind::Special &&
           (operand.name.starts_with("%tid") || operand.name.starts_with("%lane"));
  });
}

}  // namespace

DataFlow::DataFlow(const KernelCode& code)
    : code_(code),
      first_object_(static_cast<int>(code.operations.size())),
      first_start_(first_object_ + static_cast<int>(code.objects.size())),
      inputs_(first_start_),
      definitions_(code.register_count) {
  for (int at = 0; at < first_object_; ++at) {
    for (const int reg : code.operations[at].writes) definitions_[reg].push_back(at);
  }
  for (int at = 0; at < first_object_; ++at) {
    const Operation& operation = code.operations[at];
    std::vector<int> inputs;
    inputs.reserve(operation.reads.size());
    for (const int reg : operation.reads) inputs.push_back(value_before(at, operation.block, reg));
    if (operation.instruction->guard) {  // the old value may stay
      for (const int reg : operation.writes)
        inputs.push_back(value_before(at, operation.block, reg));
    }
    for (const int object : operation.loads) inputs.push_back(node_of_object(object));
    for (const int object : operation.stores) inputs_[node_of_object(object)].push_back(at);
    inputs_[at] = std::move(inputs);
  }
  for (const auto& [from, to] : code.copies) {
    inputs_[node_of_object(to)].push_back(node_of_object(from));
  }
  for (int node = first_start_; node < size(); ++node) {  // each may add more
    const auto [block, reg] = starts_[node - first_start_];
    for (const int before : code.blocks[block].predecessors) {
      const int input = value_before(code.blocks[before].end, before, reg);
      inputs_[node].push_back(input);
    }
  }
  users_.resize(size());
  for (int node = 0; node < size(); ++node) {
    for (const int input : inputs_[node]) users_[input].push_back(node);
  }
}

int DataFlow::value_before(int operation, int block, int reg) {
  const std::vector<int>& definitions = definitions_[reg];
  if (definitions.size() == 1) return definitions.front();
  const auto later = std::ranges::lower_bound(definitions, operation);
  if (later != definitions.begin() && later[-1] >= code_.blocks[block].first) return later[-1];
  return value_at_start(block, reg);
}

int DataFlow::value_at_start(int block, int reg) {
  const auto [found, is_new] = start_nodes_.try_emplace(std::int64_t{block} << 32 | reg, size());
  if (is_new) {
    inputs_.emplace_back();
    starts_.emplace_back(block, reg);
  }
  return found->second;
}

const MemoryObject* DataFlow::object_at(int node) const {
  if (node < first_object_ || node >= first_start_) return nullptr;
  return &code_.objects[node - first_object_];
}

std::vector<int> DataFlow::inputs_of(int operation, const Operand& operand) const {
  const Operation& user = code_.operations[operation];
  std::vector<int> nodes;
  const std::span whole(&operand, 1);
  for_each_operand(whole, [&](const Operand& part) {
    if (part.kind != Operand::Kind::Register) return;
    const auto read =
        std::ranges::find(user.reads, code_.routines[user.routine].first_register + part.index);
    if (read != user.reads.end()) nodes.push_back(inputs_[operation][read - user.reads.begin()]);
  });
  return nodes;
}

std::vector<int> DataFlow::deciding_inputs(int operation) const {
  const Instruction& instruction = *code_.operations[operation].instruction;
  std::vector<int> nodes;
  if (instruction.guard) nodes = inputs_of(operation, *instruction.guard);
  for (const Operand& operand : instruction.operands) {
    if (operand.kind != Operand::Kind::Address && instruction.opcode != "brx") continue;
    std::ranges::copy(inputs_of(operation, operand), std::back_inserter(nodes));
  }
  if (instruction.opcode == "wmma" && !instruction.has("mma") && instruction.operands.size() > 2) {
    const Operand& stride = instruction.operands.back();
    std::ranges::copy(inputs_of(operation, stride), std::back_inserter(nodes));
  }
  return nodes;
}

std::vector<bool> DataFlow::computed_from(std::vector<int> sources) const {
  std::vector<bool> reached(size());
  while (!sources.empty()) {
    const int node = sources.back();
    sources.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    sources.insert(sources.end(), users_[node].begin(), users_[node].end());
  }
  return reached;
}

bool DataFlow::passes_variation(int from, int to) const {
  // Lanes that load from one address of common memory get one value, whoever stored it.
  if (const MemoryObject* object = object_at(to)) return object->space >= Space::Local;
  if (!is_operation(to)) return true;
  const Operation& operation = code_.operations[to];
  if (operation.is("bar") || operation.is("barrier")) return false;
  if (!operation.is("vote") && !operation.is("redux")) return true;
  const std::vector<int> mask = inputs_of(to, operation.instruction->operands.back());
  return std::ranges::find(mask, from) != mask.end();
}

/// Once parted lanes have met again, only some hold what was set in between.
void DataFlow::add_values_leaving(const std::vector<int>& region, std::vector<int>& nodes) const {
  std::vector<int> inside;
  for (const int block : region) {
    for (int at = code_.blocks[block].first; at < code_.blocks[block].end; ++at)
      inside.push_back(at);
  }
  std::unordered_set<int> passed;
  while (!inside.empty()) {
    const int node = inside.back();
    inside.pop_back();
    for (const int user : users_[node]) {
      if (const MemoryObject* object = object_at(user)) {
        if (object->space == Space::Local) nodes.push_back(user);
        continue;
      }
      const int block =
          is_operation(user) ? code_.operations[user].block : starts_[user - first_start_].first;
      if (!std::ranges::binary_search(region, block)) {
        nodes.push_back(user);
      } else if (!is_operation(user) && passed.insert(user).second) {
        inside.push_back(user);
      }
    }
  }
}

std::vector<bool> DataFlow::varying() const {
  std::vector<int> pending;
  for (int at = 0; at < first_object_; ++at) {
    if (differs_by_lane(code_.operations[at])) pending.push_back(at);
  }
  std::vector<bool> varies(size());
  std::vector<bool> covered(code_.blocks.size());  // by a fork with the same post-dominator
  while (!pending.empty()) {
    const int node = pending.back();
    pending.pop_back();
    if (varies[node]) continue;
    varies[node] = true;
    for (const int user : users_[node]) {
      if (passes_variation(node, user)) pending.push_back(user);
    }
    if (!is_operation(node)) continue;
    const int block = code_.operations[node].block;
    if (code_.blocks[block].end != node + 1 || !code_.forks(block) || covered[block]) continue;
    const std::vector<int> region = code_.blocks_under(block);
    add_values_leaving(region, pending);
    for (const int under : region) {
      if (code_.blocks[under].post_dominator == code_.blocks[block].post_dominator)
        covered[under] = true;
    }
  }
  return varies;
}

}  // namespace wg::ptx
