// Registers that live within one segment share slots, and are written without a mask.
#include <utility>

#include "emulator/decode/builder.hpp"
#include "emulator/emulator.hpp"

namespace wg::emu {
namespace {

constexpr Slot max_frame_bytes = Slot{1} << 28;

/// Every use of a register in the segment, in order, with the index of its op.
template <class Read, class Write>
void for_each_register(Segment& segment, Read read, Write write) {
  std::size_t at = 0;
  for (Op& op : segment.ops) {
    for (Slot& input : std::span(op.in).first(op.in_count)) read(input, at);
    for (Slot& output : std::span(op.out).first(op.out_count)) write(output, at);
    ++at;
  }
  if (segment.guard) read(*segment.guard, at);
  for (Slot& input : segment.inputs) read(input, at);
  for (Slot& output : segment.outputs) write(output, at);
}

class SlotAssigner {
 public:
  SlotAssigner(Code& code, const std::vector<VirtualRegister>& registers)
      : code_(code), registers_(registers), lives_(registers.size()) {}

  void run() {
    for (int segment = 0; segment < std::ssize(code_.segments); ++segment) note_uses(segment);
    for (Slot& scratch : scratch_) scratch = new_slot(true);
    code_.spare_addresses = new_slot(true);
    place_lasting();
    list_unwritten();
    for (Segment& segment : code_.segments) place_in(segment);
    for (Routine& routine : code_.routines) {
      for (Slot& word : routine.parameters) word = *lives_[word].slot;
      for (Slot& word : routine.results) word = *lives_[word].slot;
      if (routine.is_recursive) routine.level = *lives_[routine.level].slot;
    }
  }

 private:
  struct Life {
    std::vector<int> written_in;
    std::vector<int> read_first_in;  ///< segments that read it before they write it
    bool lasts = false;
    std::optional<Slot> slot;
    std::size_t last_use = 0;  ///< in the segment in hand
  };

  Slot new_slot(bool is_wide) {
    if (code_.frame_bytes > max_frame_bytes) throw Unsupported({}, "so many variables");
    code_.frame_bytes += slot_bytes(is_wide);
    return code_.frame_bytes - slot_bytes(is_wide);
  }

  void note_uses(int segment) {
    const auto has = [&](const std::vector<int>& all) {
      return !all.empty() && all.back() == segment;
    };
    const auto read = [&](Slot& id, std::size_t /*at*/) {
      id = registers_[id].same_as.value_or(id);
      Life& life = lives_[id];
      if (!has(life.written_in) && !has(life.read_first_in)) life.read_first_in.push_back(segment);
    };
    for_each_register(code_.segments[segment], read, [&](Slot& id, std::size_t /*at*/) {
      if (!has(lives_[id].written_in)) lives_[id].written_in.push_back(segment);
    });
  }

  void place_lasting() {
    for (std::size_t id = 0; id < registers_.size(); ++id) {
      const VirtualRegister& one = registers_[id];
      Life& life = lives_[id];
      life.lasts = one.is_pinned || !life.read_first_in.empty();
      if (!life.lasts) continue;
      life.slot = new_slot(one.is_wide);
      if (one.fixed) {
        code_.fixed.emplace_back(*life.slot, *one.fixed);
      } else if (code_.routines[one.routine].is_recursive) {
        code_.routines[one.routine].registers.emplace_back(*life.slot, one.is_wide);
      }
    }
  }

  /// So that a variable which the source leaves unset is the same in every run.
  void list_unwritten() {
    std::vector<std::vector<int>> before(code_.segments.size());
    for (int i = 0; i < std::ssize(code_.segments); ++i) {
      const Segment& segment = code_.segments[i];
      if (segment.next.segment >= 0) before[segment.next.segment].push_back(i);
      for (const Edge& edge : segment.targets) before[edge.segment].push_back(i);
    }
    std::vector<std::size_t> passed(code_.segments.size(), registers_.size());
    for (std::size_t id = 0; id < registers_.size(); ++id) {
      const VirtualRegister& one = registers_[id];
      if (one.fixed || one.is_word || one.is_hoisted) continue;
      for (const int segment : lives_[id].written_in) passed[segment] = id;
      for (std::vector<int> open = lives_[id].read_first_in; !open.empty();) {
        const int segment = open.back();
        open.pop_back();
        if (segment == code_.routines[one.routine].entry) {
          code_.zeroed.emplace_back(*lives_[id].slot, one.is_wide);
          break;
        }
        for (const int earlier : before[segment]) {
          if (std::exchange(passed[earlier], id) != id) open.push_back(earlier);
        }
      }
    }
  }

  void place_in(Segment& segment) {
    const auto note = [&](Slot& id, std::size_t at) { lives_[id].last_use = at; };
    for_each_register(segment, note, note);

    for (std::size_t at = 0; at < segment.ops.size(); ++at) {
      Op& op = segment.ops[at];
      const Op named = op;
      for (int k = 0; k < op.in_count; ++k) op.in[k] = *lives_[named.in[k]].slot;
      for (int k = 0; k < op.out_count; ++k) op.out[k] = slot_to_write(named.out[k]);
      for (int k = 0; k < op.in_count; ++k) release_after(named.in[k], at);
      for (int k = 0; k < op.out_count; ++k) release_after(named.out[k], at);
      add_masked(segment, op, named);
    }

    std::vector<Slot> named = segment.inputs;
    if (segment.guard) {
      named.push_back(*segment.guard);
      segment.guard = lives_[*segment.guard].slot;
    }
    for (Slot& id : segment.inputs) id = *lives_[id].slot;
    for (Slot& id : segment.outputs) id = *lives_[id].slot;
    for (const Slot id : named) release_after(id, segment.ops.size());
  }

  void add_masked(Segment& segment, const Op& op, const Op& named) {
    const std::size_t index = segment.masked_ops.size();
    segment.masked_ops.push_back(op);
    for (int k = 0; k < op.out_count; ++k) {
      if (!lives_[named.out[k]].lasts) continue;
      segment.masked_ops[index].out[k] = scratch_[k];
      segment.masked_ops.push_back({.run = merge_handler(registers_[named.out[k]].is_wide),
                                    .out = {op.out[k]},
                                    .in = {scratch_[k]},
                                    .instruction = op.instruction});
    }
  }

  std::vector<Slot>& spare_for(Slot id) { return spare_[registers_[id].is_wide ? 1 : 0]; }

  Slot slot_to_write(Slot id) {
    std::optional<Slot>& slot = lives_[id].slot;
    if (slot) return *slot;
    std::vector<Slot>& spare = spare_for(id);
    if (spare.empty()) spare.push_back(new_slot(registers_[id].is_wide));
    slot = spare.back();
    spare.pop_back();
    return *slot;
  }

  void release_after(Slot id, std::size_t at) {
    Life& life = lives_[id];
    if (life.lasts || life.last_use != at || !life.slot) return;
    spare_for(id).push_back(*life.slot);
    life.slot.reset();
  }

  Code& code_;
  const std::vector<VirtualRegister>& registers_;
  std::vector<Life> lives_;
  std::array<std::vector<Slot>, 2> spare_;
  std::array<Slot, 4> scratch_{};
};

}  // namespace

void assign_slots(Code& code, const std::vector<VirtualRegister>& registers) {
  SlotAssigner(code, registers).run();
}

}  // namespace wg::emu
