#include "observers/steps/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace wg::steps {
namespace {

bool is_in_scope(const ptx::SourceVariable& variable, const Step& step) {
  if (!variable.scope.holds(step.first_instruction) && !variable.scope.holds(step.last_instruction))
    return false;
  return variable.is_parameter || variable.declared.file != step.file ||
         variable.declared.line <= step.line;
}

}  // namespace

bool VariableView::is_kept() const {
  return !source->registers.empty() || !source->local_array.empty() || source->constant;
}

bool VariableView::is_same_in(LaneMask lanes) const {
  if (lanes == 0 || (lanes & ~set) != 0) return false;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (has_lane(lanes, lane) && bits[lane] != bits[std::countr_zero(lanes)]) return false;
  }
  return true;
}

double VariableView::number(int lane) const {
  return read_scalar(source->scalar, reinterpret_cast<const std::byte*>(&bits[lane]));
}

std::vector<VariableView> variables_after(const Recording& recording, const Step& step) {
  std::vector<VariableView> all(recording.variables.size());
  const auto number = &step - recording.steps.data();
  for (const Assignment& assignment : recording.assignments.at(step.warp)) {
    if (assignment.step > number) break;
    VariableView& view = all[assignment.variable];
    const std::size_t bytes = bytes_of(recording.variables[assignment.variable].scalar);
    const LaneMask lanes = assignment.only_moves ? assignment.lanes & view.set : assignment.lanes;
    for (int lane = 0; lane < warp_size; ++lane) {
      if (has_lane(lanes, lane))
        std::memcpy(&view.bits[lane], &recording.assigned[assignment.data + lane * bytes], bytes);
    }
    view.set |= lanes;
    if (assignment.step == number && !assignment.only_moves) view.changed |= lanes;
  }

  std::vector<VariableView> seen;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const ptx::SourceVariable& variable = recording.variables[i];
    if (!is_in_scope(variable, step)) continue;
    all[i].source = &variable;
    if (variable.constant) {
      all[i].bits.fill(*variable.constant);
      all[i].set = recording.lanes_of(step.warp);
    }
    std::erase_if(seen,
                  [&](const VariableView& outer) { return outer.source->name == variable.name; });
    seen.push_back(all[i]);
  }
  std::ranges::stable_sort(seen, {},
                           [](const VariableView& view) { return view.source->declared; });
  return seen;
}

Pointee pointee_of(const Recording& recording, const VariableView& pointer, int lane) {
  const emu::Address address = emu::Address::of(pointer.bits[lane]);
  Pointee found;
  for (const Array& array : recording.arrays) {
    std::int64_t offset = address.offset;
    if (address.area == emu::Area::Shared && array.is_shared()) {
      // It counts from the start of the block's shared memory, so the last array before it has it.
      offset -= array.start;
      if (offset < 0 || (found.array != nullptr && found.array->start > array.start)) continue;
    } else if (!address.has_slot() || array.address != pointer.bits[lane] - offset) {
      continue;
    }
    found = {&array, offset / pointer.source->pointee_bytes};
  }
  return found;
}

std::string value_text(const Recording& recording, const VariableView& variable, int lane) {
  const std::uint64_t bits = variable.bits[lane];
  if (variable.source->pointee_bytes > 0) {
    const auto [array, index] = pointee_of(recording, variable, lane);
    if (array == nullptr) {
      return bits == 0                                         ? "null"
             : emu::Address::of(bits).area == emu::Area::Local ? "a local variable's address"
                                                               : fmt::format("{:#x}", bits);
    }
    return index == 0
               ? array->name
               : fmt::format("{} {} {}", array->name, index < 0 ? '-' : '+', std::abs(index));
  }
  switch (variable.source->scalar) {
    case Scalar::Bool:
      return variable.number(lane) != 0 ? "true" : "false";
    case Scalar::U64:
      return std::to_string(bits);
    case Scalar::I64:
      return std::to_string(static_cast<std::int64_t>(bits));
    case Scalar::F16:
    case Scalar::BF16:
    case Scalar::F32:
      return fmt::format("{}", static_cast<float>(variable.number(lane)));
    default:
      return fmt::format("{}", variable.number(lane));
  }
}

}  // namespace wg::steps
