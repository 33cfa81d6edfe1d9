#include "ptx/probes.hpp"

#include <map>
#include <utility>

#include "ptx/array_bounds.hpp"
#include "ptx/flow.hpp"

namespace wg::ptx {
namespace {

bool ends_basic_block(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "bra" || opcode == "brx" || opcode == "ret" || opcode == "exit" ||
         opcode == "trap";
}

void move_labels(Operand& operand, const std::vector<int>& new_index) {
  if (operand.kind == Operand::Kind::Label) operand.index = new_index[operand.index];
  for (Operand& part : operand.parts) move_labels(part, new_index);
}

/// The name that the statement on that line assigns to; empty unless there is exactly one.
std::string_view name_assigned_at(std::string_view text, int line) {
  std::size_t start = 0;
  for (; line > 1 && start < text.size(); ++start) line -= text[start] == '\n' ? 1 : 0;
  const std::size_t end = std::min(text.find(';', start), text.size());
  start = start == 0 ? 0 : text.find_last_of(";{}", start - 1) + 1;
  std::string_view name;
  for (std::size_t at = start + 1; at + 1 < end; ++at) {
    if (text.substr(at, 2) == "//") at = std::min(text.find('\n', at), end);
    if (at + 1 >= end || text[at] != '=' || text[at + 1] == '=' ||
        std::string_view("=!<>").find(text[at - 1]) != std::string_view::npos) {
      continue;
    }
    if (!name.empty()) return {};
    const std::string_view before = text.substr(0, text.find_last_not_of(" \t|&^", at - 1) + 1);
    name = before.substr(before.find_last_of(" \t\n();{}") + 1);
  }
  return name;
}

/// NVRTC gives no place for a `bool` that is set to a comparison. That ends in `selp.u16 %rs1, 1,
/// 0`.
void find_compared_bools(const Program& program, const Function& function,
                         std::vector<SourceVariable>& variables) {
  for (const Instruction& each : function.instructions) {
    const std::vector<Operand>& operands = each.operands;
    if (each.opcode != "selp" || !each.has("u16") || operands.size() != 4 || each.place.line == 0 ||
        operands[0].kind != Operand::Kind::Register || operands[1].value != 1 ||
        operands[2].kind != Operand::Kind::Integer || operands[2].value != 0) {
      continue;
    }
    const std::string_view name =
        name_assigned_at(program.files.at(each.place.file).text, each.place.line);
    // Inner scopes come last.
    const auto variable = std::find_if(
        variables.rbegin(), variables.rend(),
        [&](const SourceVariable& one) { return one.name == name && one.scope.holds(each.id); });
    if (variable != variables.rend() && variable->scalar == Scalar::Bool &&
        variable->local_array.empty())
      variable->registers.push_back(
          {{each.id + 1, each.id + 2}, function.registers[operands[0].index].name});
  }
}

/// Adds the probes of one function.
///
/// The debug information lists a variable's registers by stretches of the text, and so is wrong
/// where a jump enters such a stretch. But each stretch starts where the variable gets a value. So
/// a probe stands there, and the variable keeps that value until a lane passes another probe.
class ProbeWriter {
 public:
  explicit ProbeWriter(Function& function)
      : function_(function),
        first_id_(function.instructions.front().id),
        before_(function.instructions.size()),
        after_(function.instructions.size()),
        writers_(function.registers.size()) {
    for (int i = 0; i < std::ssize(function.registers); ++i)
      registers_.emplace(function.registers[i].name, i);
    for (int at = 0; at < std::ssize(function.instructions); ++at) {
      const Instruction& instruction = function.instructions[at];
      for (const int index : registers_written(instruction)) writers_[index].push_back(at);
      const auto names_itself = [&](const Operand& each) { return each.name == function.name; };
      if (instruction.opcode == "call" && std::ranges::any_of(instruction.operands, names_itself))
        recursive_calls_.push_back(at);
    }
  }

  void add(const SourceVariable& variable, int index) {
    if (!variable.local_array.empty()) return locate(variable, index);
    for (const auto& [range, name] : variable.registers) {
      const auto found = registers_.find(name);
      if (found == registers_.end() || writers_[found->second].empty()) continue;
      const int bits = function_.registers[found->second].bits;
      if (bits < 8 * bytes_of(variable.scalar) || bits > 64) continue;
      add_stretch(variable, index, found->second, range.first - first_id_, range.end - first_id_);
    }
  }

  /// Numbers the instructions from `next_id` on, and notes each old one's new id in `new_ids`.
  void finish(int& next_id, std::vector<int>& new_ids, std::unordered_map<int, Probe>& probes) {
    std::vector<Instruction> old = std::exchange(function_.instructions, {});
    std::vector<int> new_index(old.size() + 1);
    const auto put = [&](Instruction instruction) {
      instruction.id = next_id++;
      function_.instructions.push_back(std::move(instruction));
    };
    for (std::size_t at = 0; at < old.size(); ++at) {
      const auto put_probes = [&, place = old[at].place, outer = old[at].outer_place](auto& added) {
        for (auto& [instruction, probe] : added) {
          instruction.place = place;
          instruction.outer_place = outer;
          probes[next_id] = probe;
          put(std::move(instruction));
        }
      };
      new_index[at] = static_cast<int>(function_.instructions.size());
      new_ids[old[at].id] = next_id;
      put_probes(before_[at]);
      put(std::move(old[at]));
      put_probes(after_[at]);
    }
    new_index.back() = static_cast<int>(function_.instructions.size());
    for (Instruction& instruction : function_.instructions) {
      for (Operand& operand : instruction.operands) move_labels(operand, new_index);
    }
    if (has_stores_) {
      function_.variables.push_back(
          {.name = std::string(probe_array), .space = Space::Local, .bytes = 8, .align = 8});
    }
  }

 private:
  using Added = std::vector<std::pair<Instruction, Probe>>;

  void locate(const SourceVariable& variable, int index) {
    const auto address = address_in_depot(function_, variable.local_array, variable.offset);
    if (!address) return;
    const Operand unused{.kind = Operand::Kind::Register,
                         .index = static_cast<int>(function_.registers.size())};
    function_.registers.push_back({std::string(probe_array) + std::to_string(index), 16});
    before_[0].push_back(
        {{.opcode = "ld", .suffixes = {"local", "u8"}, .operands = {unused, *address}},
         {Probe::Kind::Locates, index}});
  }

  void add_store(Added& added, int value, Probe probe) {
    const Operand array{.kind = Operand::Kind::Symbol, .name = std::string(probe_array)};
    added.push_back({{.opcode = "st",
                      .suffixes = {"local", "b" + std::to_string(function_.registers[value].bits)},
                      .operands = {{.kind = Operand::Kind::Address, .parts = {array}},
                                   {.kind = Operand::Kind::Register, .index = value}}},
                     probe});
    has_stores_ = true;
  }

  /// Whether the instruction only copies one of the variable's registers, or one with no value.
  bool only_moves(const Instruction& instruction, const SourceVariable& variable) const {
    if (instruction.opcode != "mov" || instruction.operands.size() != 2) return false;
    const Operand& from = instruction.operands[1];
    return from.kind == Operand::Kind::Register &&
           (writers_[from.index].empty() ||
            std::ranges::count(variable.registers, function_.registers[from.index].name,
                               &SourceVariable::InRegister::name) > 0);
  }

  /// The variable is in the register `value` from the instruction `first` up to `end`.
  void add_stretch(const SourceVariable& variable, int index, int value, int first, int end) {
    const std::vector<Instruction>& code = function_.instructions;
    if (first < 0 || first >= end || end > std::ssize(code)) return;
    const std::vector<int>& writers = writers_[value];
    for (const int at : writers) {
      if (at < first - 1 || at >= end) continue;
      const bool moves = only_moves(code[at], variable);
      add_store(after_[at], value, {moves ? Probe::Kind::Moves : Probe::Kind::Assigns, index});
    }
    if (first > 0 && std::ranges::count(writers, first - 1) == 0) {
      // The register has its value already, from further up or from each way that leads here.
      const auto moves_at = [&](int at) { return only_moves(code[at], variable); };
      const bool moves = std::ranges::all_of(writers, moves_at);
      add_store(ends_basic_block(code[first - 1]) ? before_[first] : after_[first - 1], value,
                {moves ? Probe::Kind::Moves : Probe::Kind::Assigns, index});
    }
    // A call of the function itself has shown the values of its own variables.
    for (const int at : recursive_calls_) {
      if (at >= first && at < end && writers.front() < at)
        add_store(after_[at], value, {Probe::Kind::Moves, index});
    }
  }

  Function& function_;
  int first_id_;
  std::vector<Added> before_, after_;      ///< by instruction
  std::vector<std::vector<int>> writers_;  ///< by register: the instructions that write it
  std::map<std::string, int> registers_;   ///< by name
  std::vector<int> recursive_calls_;
  bool has_stores_ = false;
};

}  // namespace

ProbedModule with_probes(const ProgramPtr& program) {
  ProbedModule probed{*module_of(program), source_variables(*program)};
  std::vector<int> new_ids(probed.module.instruction_count + 1);
  int next_id = 0;
  for (Function& function : probed.module.functions) {
    if (function.instructions.empty()) continue;
    const IdRange whole{function.instructions.front().id, function.instructions.back().id + 1};
    find_compared_bools(*program, function, probed.variables);
    ProbeWriter writer(function);
    for (int i = 0; i < std::ssize(probed.variables); ++i) {
      if (whole.holds(probed.variables[i].scope.first)) writer.add(probed.variables[i], i);
    }
    writer.finish(next_id, new_ids, probed.probes);
  }
  new_ids.back() = probed.module.instruction_count = next_id;
  for (SourceVariable& variable : probed.variables)
    variable.scope = {new_ids.at(variable.scope.first), new_ids.at(variable.scope.end)};
  return probed;
}

}  // namespace wg::ptx
