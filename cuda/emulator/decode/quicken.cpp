#include "emulator/decode/index_parts.hpp"

namespace wg::emu {
namespace {

/// The operations that addresses are made with.
struct AddressOperations {
  const Operation* add = find_operation("add", type_u64);
  const Operation* move = find_operation("mov", type_u64);
  const Operation* shift = find_operation("shl", type_u64);
  const Operation* narrow = find_operation("narrow", type_u64);
  const Operation* widen_signed = find_operation("widen", type_s32);
  const Operation* widen_unsigned = find_operation("widen", type_u32);
  const Operation* times_signed = find_operation("mul.wide", type_s32);
  const Operation* times_unsigned = find_operation("mul.wide", type_u32);
};

class Quickener {
 public:
  Quickener(Builder& build, std::span<const Constancy> constancy)
      : build_(build),
        zero_(build.constant(0, true).id),
        constancy_(constancy),
        splitter_(build, constancy),
        writes_(constancy.size()) {}

  void run() {
    Code& code = build_.code;
    for (Segment& segment : std::span(code.segments).first(code.prologue)) {
      first_time_ = time_ + 1;
      std::vector<Op> ops;
      for (Op& op : segment.ops) {
        ++time_;
        if (op.may_be_quick && !op.is_guarded) quicken(op, ops);
        ops.push_back(by_range(op).value_or(op));
        for (const Slot id : outputs_of(op)) writes_[id] = {&op, time_};
      }
      segment.ops = std::move(ops);
    }
  }

 private:
  struct Write {
    const Op* op = nullptr;
    std::int64_t time = 0;
  };
  struct Found {
    Slot pattern = 0;
    std::int64_t time = 0;
  };

  /// The op that worked out `id`, if its inputs are still as they were then.
  const Op* writer_of(Slot id) const {
    if (constancy_[id].writer) return constancy_[id].writer.get();
    const auto [op, time] = writes_[id];
    if (time < first_time_ || op->operation == nullptr) return nullptr;
    for (int k = 0; k < op->in_count; ++k) {
      if (writes_[op->in[k]].time >= time) return nullptr;
    }
    return op;
  }

  /// Takes into `op` the last step that made its first input. False if it has no room for that.
  bool take_in_step(Op& op, Slot& base) {
    constexpr std::uint32_t most_shift = 12;
    const Op* step = writer_of(op.in[0]);
    if (step == nullptr) return false;
    const Operation* operation = step->operation;
    Slot index = step->in[0];
    if (operation == known_.add) {
      Slot added = step->in[1];
      if (constancy_[index].is_shared()) std::swap(index, added);
      if (op.scale != 1 || !constancy_[added].is_shared()) return false;
      base = base == zero_ ? added
                           : add_to_prologue(build_, build_.code.prologue,
                                             binary_op(*operation, base, added));
    } else if (operation == known_.shift) {
      const std::uint32_t bits = small_constant(build_.registers[step->in[1]], most_shift);
      if (bits == 0 || op.scale != 1) return false;
      op.scale = 1U << bits;
    } else if (operation == known_.times_signed || operation == known_.times_unsigned) {
      const std::uint32_t factor = small_constant(build_.registers[step->in[1]], 1U << most_shift);
      if (factor == 0) return false;
      op.scale *= factor;
      op.index_form = operation == known_.times_signed ? IndexForm::Signed : IndexForm::Unsigned;
    } else if (operation == known_.widen_signed || operation == known_.widen_unsigned) {
      op.index_form = operation == known_.widen_signed ? IndexForm::Signed : IndexForm::Unsigned;
    } else if (operation != known_.move) {
      return false;
    }
    op.in[0] = index;
    return true;
  }

  void quicken(Op& op, std::vector<Op>& before) {
    const bool loads = op.out_count > 0;
    const QuickHandlers quick =
        quick_handlers(loads ? AccessKind::Load : AccessKind::Store, op.bytes / op.elements);
    op.general = op.run;
    op.by_pattern = quick.by_pattern;
    op.site = build_.code.site_count++;
    if (op.in_shared_space) {
      const Op* writer = writer_of(op.in[0]);
      if (writer != nullptr && writer->operation == known_.narrow) {
        op.in[0] = writer->in[0];
      } else {
        op.index_form = IndexForm::Unsigned;
      }
    }
    Slot base = zero_;
    constexpr int most_steps = 12;
    for (int steps = 0; steps < most_steps && op.index_form == IndexForm::Wide; ++steps) {
      if (!take_in_step(op, base)) break;
    }
    const bool may_split = op.index_form != IndexForm::Wide && op.scale % op.bytes == 0;
    const std::optional<IndexParts> parts = may_split ? splitter_.parts_of(op.in[0]) : std::nullopt;
    op.has_block_part = parts && parts->of_block;
    if (op.has_block_part) {
      op.in[0] = parts->of_thread.value_or(build_.constant(0).id);
      op.in.at(op.in_count++) = *parts->of_block;
    }
    op.run = op.elements > 1 ? quick.by_pattern : quick.at_once[op.has_block_part ? 1 : 0];
    op.in[1] = pattern_for(op, before);
    op.in.at(op.in_count++) = base;
  }

  /// For a comparison of an index that has parts with a bound that all threads share.
  std::optional<Op> by_range(const Op& op) {
    const auto is = [&](const char* name) {
      return op.operation == find_operation(name, type_s32) ||
             op.operation == find_operation(name, type_u32);
    };
    if (op.operation == nullptr || op.operation->test == nullptr) return {};
    const bool is_order = is("lt") || is("le");
    const bool is_second = constancy_[op.in[0]].is_shared();
    const Slot bound = op.in[is_second ? 0 : 1];
    if (!(is_order || is("eq") || is("ne")) || !constancy_[bound].is_shared()) return {};
    const std::optional<IndexParts> parts = splitter_.parts_of(op.in[is_second ? 1 : 0]);
    if (!parts || !parts->of_block) return {};
    const Slot of_thread = parts->of_thread.value_or(build_.constant(0).id);
    const Slot range = add_to_prologue(build_, build_.code.prologue,
                                       binary_op(range_operation(), of_thread, of_thread));
    return Op{.run = range_comparison().run,
              .out = op.out,
              .in = {of_thread, range, *parts->of_block, bound},
              .out_count = 1,
              .in_count = 4,
              .general = op.run,
              .is_index_second = is_second,
              .holds_below = is_order ? !is_second : is("ne"),
              .holds_above = is_order ? is_second : is("ne"),
              .operation = &range_comparison(),
              .instruction = op.instruction};
  }

  /// Accesses with one index share its pattern.
  Slot pattern_for(const Op& access, std::vector<Op>& before) {
    const Slot index = access.in[0];
    const bool is_lasting = access.has_block_part || constancy_[index].is_lasting;
    Found& found = found_[{index, access.scale, access.bytes}];
    if (is_lasting ? found.time > 0
                   : found.time >= first_time_ && found.time > writes_[index].time) {
      return found.pattern;
    }
    const Operation& finder =
        pattern_operation(access.index_form == IndexForm::Wide, access.scale != 1);
    Op op{.run = finder.run,
          .in = {index},
          .out_count = 1,
          .in_count = 1,
          .bytes = access.bytes,
          .scale = access.scale,
          .operation = &finder,
          .instruction = access.instruction};
    if (is_lasting) {
      found = {add_to_prologue(build_, build_.code.prologue, op), time_};
    } else {
      found = {op.out[0] = build_.fresh(false).id, time_};
      build_.registers.back().routine = 0;
      before.push_back(op);
    }
    return found.pattern;
  }

  Builder& build_;
  Slot zero_;
  std::span<const Constancy> constancy_;
  IndexSplitter splitter_;
  std::vector<Write> writes_;  ///< by register: the latest so far
  std::map<std::tuple<Slot, std::uint32_t, int>, Found> found_;
  AddressOperations known_;
  std::int64_t time_ = 0;        ///< counts the ops
  std::int64_t first_time_ = 0;  ///< of the segment in hand
};

}  // namespace

void quicken_accesses(Builder& build, std::span<const Constancy> constancy) {
  Quickener(build, constancy).run();
}

}  // namespace wg::emu
