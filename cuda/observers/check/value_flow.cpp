#include "observers/check/value_flow.hpp"

#include "ptx/flow.hpp"
#include "ptx/probes.hpp"

namespace wg::check {
namespace {

using ptx::Function;
using ptx::Instruction;
using ptx::Operand;

/// The registers that some way from the function's start reads before it writes them.
std::vector<int> read_before_written(const Function& function) {
  const std::vector<ptx::BasicBlock> blocks = ptx::basic_blocks(function);
  std::vector<std::vector<int>> writers(function.registers.size());
  std::vector<std::vector<int>> readers(function.registers.size());
  for (int block = 0; block < std::ssize(blocks); ++block) {
    for (int at = blocks[block].first; at < blocks[block].end; ++at) {
      for (const int index : ptx::registers_read(function.instructions[at])) {
        if (writers[index].empty() || writers[index].back() != block)
          readers[index].push_back(block);
      }
      for (const int index : ptx::registers_written(function.instructions[at])) {
        writers[index].push_back(block);
      }
    }
  }
  std::vector<int> unset;
  std::vector<int> closed_for(blocks.size(), -1);
  for (int index = 0; index < std::ssize(readers); ++index) {
    for (const int block : writers[index]) closed_for[block] = index;
    std::vector<int>& open = readers[index];
    while (!open.empty() && open.back() != 0) {
      const int block = open.back();
      open.pop_back();
      for (const int before : blocks[block].predecessors) {
        if (std::exchange(closed_for[before], index) != index) open.push_back(before);
      }
    }
    if (!open.empty()) unset.push_back(index);
  }
  return unset;
}

/// Widens or shifts an integer. Any other `and` with a constant may clear a bit field.
bool only_moves_bits(const Instruction& instruction) {
  if (instruction.opcode == "cvt") {
    return std::ranges::none_of(instruction.suffixes,
                                [](const std::string& suffix) { return suffix.starts_with('f'); });
  }
  const Operand& last = instruction.operands.back();
  const bool is_low_part = last.value == 1 || last.value == 0xff || last.value == 0xffff;
  return last.kind == Operand::Kind::Integer &&
         (instruction.opcode == "shl" || (instruction.opcode == "and" && is_low_part));
}

class FlowBuilder {
 public:
  explicit FlowBuilder(const PreparedLaunch& launch)
      : module_(launch.module()), as_written_(launch.plan().program(launch.pass()).as_written) {
    for (const SourceFile& file : launch.plan().program(launch.pass()).files) {
      std::vector<std::string_view>& lines = lines_.emplace_back();
      const std::string_view text = file.text;
      for (std::size_t at = 0; at < text.size(); at += lines.back().size() + 1) {
        lines.push_back(text.substr(at, text.find('\n', at) - at));
      }
    }
    flows_.places.resize(module_.instruction_count);
    for (const Function* function : launch.functions()) add(*function);
  }

  ValueFlows take() { return std::move(flows_); }

 private:
  /// A function and one of its parameters or results.
  using Parameter = std::pair<const Function*, std::string_view>;

  ValueFlow& kept(const Instruction& instruction) {
    return flows_.flows[flows_.places[instruction.id]];
  }

  void add(const Function& function) {
    if (function.instructions.empty()) return;
    function_ = &function;
    first_slot_ = flows_.slots;
    flows_.slots += std::ssize(function.registers);
    passed_as_.clear();
    for (const Instruction& instruction : function.instructions) {
      if (instruction.opcode == "call") link(instruction);
    }
    for (const Instruction& instruction : function.instructions) {
      flows_.places[instruction.id] = static_cast<int>(flows_.flows.size());
      flows_.flows.push_back(flow_of(instruction));
    }
    note_padding(function);
    // The optimiser leaves registers unset where it knows that nothing depends on them.
    if (as_written_) {
      kept(function.instructions[0]).unset = slots(read_before_written(function));
      flows_.has_unset |= !kept(function.instructions[0]).unset.empty();
    }
  }

  void note_padding(const Function& function) {
    std::map<Place, const Instruction*> lowest;
    for (const Instruction& store : function.instructions) {
      if (store.opcode != "st" || kept(store).kind != ValueFlow::Kind::Stores) continue;
      const auto [first, is_new] = lowest.try_emplace(store.place, &store);
      if (is_new) continue;
      const bool is_lower = store.operands[0].value < first->second->operands[0].value;
      const Instruction* higher = is_lower ? std::exchange(first->second, &store) : &store;
      kept(*higher).may_pad = true;
    }
  }

  /// Makes a call's arguments and results the same slots as those of the function that it calls.
  void link(const Instruction& call) {
    const auto name = std::ranges::find(call.operands, Operand::Kind::Symbol, &Operand::kind);
    const Function* callee = name == call.operands.end() ? nullptr : module_.find(name->name);
    if (callee == nullptr) return;
    for (auto list = call.operands.begin(); list != call.operands.end(); ++list) {
      const auto& formal = list < name ? callee->results : callee->parameters;
      for (std::size_t i = 0; i < std::min(list->parts.size(), formal.size()); ++i) {
        passed_as_[list->parts[i].name] = {callee, formal[i].name};
      }
    }
  }

  std::vector<int> slots(std::vector<int> registers) const {
    for (int& index : registers) index += first_slot_;
    return registers;
  }

  /// -1 for what is no register.
  int slot(const Operand& operand) const {
    return operand.kind == Operand::Kind::Register ? first_slot_ + operand.index : -1;
  }

  std::vector<int> slots_of_value(const Operand& value) const {
    if (value.kind != Operand::Kind::List) return {slot(value)};
    std::vector<int> parts;
    parts.reserve(value.parts.size());
    for (const Operand& part : value.parts) parts.push_back(slot(part));
    return parts;
  }

  std::vector<int> slots_of_parameter(const Operand& address, std::size_t count) {
    const std::string_view name = address.parts.at(0).name;
    const auto passed = passed_as_.find(name);
    const Parameter parameter =
        passed == passed_as_.end() ? Parameter{function_, name} : passed->second;
    std::vector<int> parts;
    for (std::size_t part = 0; part < count; ++part) {
      const auto [entry, is_new] =
          parameter_slots_.try_emplace({parameter, address.value, part}, flows_.slots);
      flows_.slots += is_new ? 1 : 0;
      parts.push_back(entry->second);
    }
    return parts;
  }

  /// Whether the source has a `|` on that line. If not, the compiler may have made the `or`.
  bool is_written_with_or(Place place) const {
    if (place.line == 0 || place.line > std::ssize(lines_.at(place.file))) return false;
    std::string_view line = lines_[place.file][place.line - 1];
    line = line.substr(0, line.find("//"));
    for (std::size_t at = 0; (at = line.find('|', at)) != std::string_view::npos; at += 2) {
      if (!line.substr(at).starts_with("||")) return true;
    }
    return false;
  }

  ValueFlow flow_of(const Instruction& instruction) {
    using enum ValueFlow::Kind;
    const std::string& opcode = instruction.opcode;
    const std::vector<Operand>& operands = instruction.operands;
    ValueFlow flow{Computes, slots(ptx::registers_written(instruction)),
                   slots(ptx::registers_read(instruction))};
    if (ptx::stores_for_probe(instruction)) return {Loads};
    if (opcode == "bra" || opcode == "brx") return {Loads, {}, {}, flow.reads};
    if (instruction.guard || operands.size() < 2) return {Loads, flow.writes};
    if (ptx::gathers(instruction)) {
      return {.kind = Loads, .writes = flow.writes, .steers = flow.reads, .gathers = true};
    }
    if (ptx::scatters(instruction)) return {Stores, {}, slots_of_value(operands[1])};
    if (opcode == "ld" || opcode == "ldu") {
      flow.writes = slots_of_value(operands[0]);
      if (!instruction.has("param")) return {Loads, flow.writes, {}, flow.reads};
      return {Copies, flow.writes, slots_of_parameter(operands[1], flow.writes.size())};
    }
    if (opcode == "st") {
      flow.reads = slots_of_value(operands[1]);
      if (!instruction.has("param"))
        return {Stores, {}, flow.reads, {slot(operands[0].parts.at(0))}};
      return {Copies, slots_of_parameter(operands[0], flow.reads.size()), flow.reads};
    }
    if (opcode == "atom" || opcode == "red" || opcode == "cp") {
      const int expected = instruction.has("cas") && operands.size() > 2 ? slot(operands[2]) : -1;
      return {.kind = Stores, .writes = flow.writes, .steers = flow.reads, .expected = expected};
    }
    if (opcode == "shfl") return {Shuffles, slots_of_value(operands[0]), {slot(operands[1])}};
    if (opcode == "selp") {
      return {Picks, flow.writes, {slot(operands[1]), slot(operands[2])}, {slot(operands.back())}};
    }
    // A struct that is passed by value has its bytes packed into words, padding and all.
    if (only_moves_bits(instruction)) return {Narrows, flow.writes, {slot(operands[1])}};
    if (opcode == "or" && !instruction.has("pred")) {
      return {is_written_with_or(instruction.place) ? Computes : Joins,
              flow.writes,
              {slot(operands[1]), slot(operands.back())}};
    }
    if (opcode == "prmt" || opcode == "bfi" ||
        (opcode == "and" && operands.back().kind == Operand::Kind::Integer)) {
      return {Picks, flow.writes, {slot(operands[1]), slot(operands[2])}};
    }
    if (opcode == "mov") {
      flow.reads = slots_of_value(operands[1]);
      flow.kind = flow.reads.size() == 1 && flow.writes.size() == 1 ? Copies : Picks;
    }
    return flow;
  }

  const ptx::Module& module_;
  bool as_written_;
  std::vector<std::vector<std::string_view>> lines_;  ///< by file
  ValueFlows flows_;
  std::map<std::tuple<Parameter, std::int64_t, std::size_t>, int> parameter_slots_;
  const Function* function_ = nullptr;
  int first_slot_ = 0;
  std::map<std::string_view, Parameter> passed_as_;
};

}  // namespace

ValueFlows value_flows(const PreparedLaunch& launch) {
  return FlowBuilder(launch).take();
}

}  // namespace wg::check
