#include "ptx/access_forms.hpp"

#include <bit>

#include "ptx/alignment.hpp"

namespace wg::ptx {

namespace {

/// For each lane, where the type has 32 or 64 bits; otherwise 0.
unsigned word_access_bytes(const Instruction& access) {
  if (access.suffixes.empty()) return 0;
  const std::string& type = access.suffixes.back();
  const unsigned bytes = type.ends_with("32") ? 4 : type.ends_with("64") ? 8 : 0;
  return bytes * (access.has("v4") ? 4 : access.has("v2") ? 2 : 1);
}

/// No shared access is joined to one on the other side of it.
bool parts_accesses(const Operation& operation) {
  const Instruction& instruction = *operation.instruction;
  for (const char* opcode : {"bar", "barrier", "membar", "fence", "call", "cp"}) {
    if (operation.is(opcode)) return true;
  }
  if (gathers(instruction) || scatters(instruction)) return true;
  if (operation.is_atomic()) return space_of(instruction) != Space::Global;
  // These become several instructions, with a branch to a slow path.
  for (const char* opcode : {"div", "rem", "sqrt", "rcp"}) {
    if (!operation.is(opcode)) continue;
    return !instruction.has("approx") && !instruction.has("full") &&
           (instruction.has("f32") || word_access_bytes(instruction) == 8);
  }
  return instruction.has("volatile");
}

/// Joins neighbouring shared accesses of one basic block into ones of 8 or 16 bytes.
class AccessJoiner {
 public:
  AccessJoiner(const KernelCode& code, std::vector<AccessForm>& forms)
      : code_(code), alignments_(code), forms_(forms), written_at_(code.register_count) {}

  void join_in(const BasicBlock& block) {
    for (int at = block.first; at < block.end; ++at) {
      const Operation& operation = code_.operations[at];
      const Instruction& instruction = *operation.instruction;
      if (parts_accesses(operation)) {
        finish();
      } else if ((operation.is("ld") || operation.is("st")) && !instruction.guard &&
                 space_of(instruction) == Space::Shared) {
        add(at);
      }
      for (const int reg : operation.writes) written_at_[reg] = at;
    }
    finish();
  }

 private:
  struct Member {
    int operation;
    unsigned offset;  ///< in its cell
    unsigned bytes;
  };
  /// The widest aligned stretch of memory that an access is known to lie in.
  struct Cell {
    int base;        ///< a register; -1 for a fixed address
    int definition;  ///< the operation that last wrote it
    std::int64_t start;
    unsigned bytes;
    auto operator<=>(const Cell&) const = default;
  };

  void add(int at) {
    const Operation& operation = code_.operations[at];
    const std::vector<Operand>& operands = operation.instruction->operands;
    const auto address = std::ranges::find(operands, Operand::Kind::Address, &Operand::kind);
    if (address == operands.end() || address->parts.empty()) return;
    const Operand& base = address->parts.front();
    Cell cell{-1, 0, 0, 1};
    std::int64_t offset = address->value;
    if (const auto fixed = alignments_.address_of(operation.routine, base)) {
      offset += *fixed;
      cell.bytes = widest_access_bytes;
    } else if (base.kind == Operand::Kind::Register) {
      cell.base = code_.routines[operation.routine].first_register + base.index;
      cell.definition = written_at_[cell.base];
      cell.bytes = alignments_.of(operation.routine, base);
    }
    cell.start = offset & -std::int64_t{cell.bytes};

    // Loads may pass each other, but stores are joined only as they come.
    if (operation.is("ld") != loads_ || (!loads_ && !cells_.contains(cell))) finish();
    loads_ = operation.is("ld");
    const unsigned bytes = word_access_bytes(*operation.instruction);
    if (bytes != 0) cells_[cell].push_back({at, static_cast<unsigned>(offset - cell.start), bytes});
  }

  void finish() {
    for (const auto& [cell, members] : cells_) {
      if (cell.bytes == widest_access_bytes && join(members, 0, widest_access_bytes)) continue;
      for (unsigned start = 0; start + 8 <= cell.bytes; start += 8) join(members, start, 8);
    }
    cells_.clear();
  }

  bool join(std::vector<Member> members, unsigned start, unsigned bytes) {
    std::erase_if(members, [&](const Member& member) {
      return member.bytes >= bytes || member.offset < start || member.offset >= start + bytes;
    });
    unsigned covered = 0;
    for (const Member& member : members) covered |= ((1U << member.bytes) - 1) << member.offset;
    // The widest load may bring one word that nobody wants.
    const unsigned enough = loads_ && bytes == widest_access_bytes ? bytes - 4 : bytes;
    if (std::popcount(covered) < static_cast<int>(enough)) return false;
    for (const Member& member : members) forms_[member.operation].requests = 0;
    forms_[members.front().operation] = {1, static_cast<std::uint8_t>(bytes)};
    return true;
  }

  const KernelCode& code_;
  Alignments alignments_;
  std::vector<AccessForm>& forms_;
  std::vector<int> written_at_;  ///< by register
  std::map<Cell, std::vector<Member>> cells_;
  bool loads_ = true;  ///< or else the cells have stores
};

/// A load of four words, of which no more than two are used, brings only those.
AccessForm narrowed(const Operation& load, const std::vector<bool>& is_read) {
  const Instruction& instruction = *load.instruction;
  if (!load.is("ld") || !space_of(instruction) || instruction.has("volatile") ||
      load.writes.size() != 4 || word_access_bytes(instruction) != 16) {
    return {};
  }
  unsigned used = 0;
  for (int word = 0; word < 4; ++word) used |= is_read[load.writes[word]] ? 1U << word : 0;
  if (used == 0b0011 || used == 0b1100) return {1, 8};
  const auto words = static_cast<std::uint8_t>(std::popcount(used));
  return words == 1 || words == 2 ? AccessForm{words, 4} : AccessForm{};
}

bool adds_one(const Operation& operation) {
  const Instruction& instruction = *operation.instruction;
  if (!operation.is_atomic() || !instruction.has("add") || instruction.operands.empty())
    return false;
  const Operand& amount = instruction.operands.back();
  return amount.kind == Operand::Kind::Integer && amount.value == 1;
}

}  // namespace

std::vector<AccessForm> access_forms(const KernelCode& code) {
  std::vector<AccessForm> forms(code.operations.size());
  std::vector<bool> is_read(code.register_count);
  for (const Operation& operation : code.operations) {
    for (const int reg : operation.reads) is_read[reg] = true;
  }
  for (std::size_t at = 0; at < forms.size(); ++at) {
    forms[at] = narrowed(code.operations[at], is_read);
    forms[at].is_pooled = adds_one(code.operations[at]);
  }
  AccessJoiner joiner(code, forms);
  for (const BasicBlock& block : code.blocks) joiner.join_in(block);
  return forms;
}

}  // namespace wg::ptx
