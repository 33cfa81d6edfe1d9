#include "observers/steps/recorder.hpp"

#include <cctype>
#include <numeric>
#include <utility>

#include "observers/check/fault.hpp"
#include "observers/steps/arrays.hpp"

namespace wg::steps {
namespace {

/// So that an unrolled line is not searched at length for each piece.
constexpr std::size_t most_open_pieces = 64;
constexpr unsigned widest_touch_bytes = 32;

/// A probe is no work of the kernel's, and so counts as a jump to the next instruction.
bool is_jump(const ptx::Instruction& instruction) {
  return (instruction.opcode == "bra" && !instruction.guard) || ptx::stores_for_probe(instruction);
}

bool only_leaves(const ptx::Instruction& instruction) {
  return is_jump(instruction) || (instruction.opcode == "ret" && !instruction.guard);
}

bool only_passes_values(const ptx::Instruction& instruction) {
  return only_leaves(instruction) || instruction.has("param") ||
         (instruction.opcode == "mov" &&
          instruction.operands.back().kind == ptx::Operand::Kind::Register);
}

bool has_word(std::string_view code, std::string_view word) {
  const auto in_word = [&](std::size_t at) {
    return at < code.size() &&
           (std::isalnum(static_cast<unsigned char>(code[at])) != 0 || code[at] == '_');
  };
  for (std::size_t at = 0; (at = code.find(word, at)) != std::string_view::npos; ++at) {
    if (!in_word(at - 1) && !in_word(at + word.size())) return true;
  }
  return false;
}

std::vector<std::string_view> code_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    const std::string_view line = text.substr(at, end - at);
    lines.push_back(line.substr(0, line.find("//")));
  }
  return lines;
}

/// An array may be read as another type, as when dynamic shared memory holds several.
Scalar scalar_moved(const Access& access, const Array& array) {
  if (access.instruction->has("f32")) return Scalar::F32;
  if (access.instruction->has("f64")) return Scalar::F64;
  return array.scalar;
}

}  // namespace

Recorder::Recorder(const PreparedLaunch& launch, const ptx::ProbedModule* probed,
                   Recording& recording, const Limits& limits, std::stop_source enough)
    : launch_(launch),
      recording_(recording),
      limits_(limits),
      enough_(std::move(enough)),
      probed_(probed),
      last_line_(recording.program->find_kernel(recording.launch.kernel)->last_line),
      starts_place_(launch.module().instruction_count),
      ran_in_(launch.module().instruction_count, -1),
      latest_(recording.warps(), -1) {
  for (const SourceFile& file : recording.program->files) lines_.push_back(code_lines(file.text));
  if (probed != nullptr) recording.variables = probed->variables;
  recording.assignments.resize(recording.warps());
  for (const ptx::Function& function : launch.module().functions) {
    Place before;
    for (const ptx::Instruction& instruction : function.instructions) {
      starts_place_[instruction.id] = std::exchange(before, instruction.place) != instruction.place;
    }
  }
}

bool Recorder::line_says(int file, int line, std::initializer_list<std::string_view> words) const {
  if (line < 1 || line > std::ssize(lines_.at(file))) return false;
  return std::ranges::any_of(
      words, [&](std::string_view word) { return has_word(lines_[file][line - 1], word); });
}

/// The compiler puts jumps and copies where paths part and meet. They have the line of whatever
/// stands before them in the PTX, which the warp need not be running.
bool Recorder::is_bookkeeping(const Stretch& stretch) const {
  const ptx::Instruction& first = stretch.instructions.front();
  if (!std::ranges::all_of(stretch.instructions, only_passes_values)) return false;
  if (stretch.instructions.back().opcode == "ret" && first.place.line == last_line_) return false;
  const auto starts_place = [&](const ptx::Instruction& each) { return starts_place_[each.id]; };
  if (std::ranges::none_of(stretch.instructions, starts_place)) return true;
  if (!std::ranges::all_of(stretch.instructions, is_jump)) return false;
  const Step& latest = recording_.steps[latest_[stretch.warp]];
  return (latest.file == first.place.file && latest.line == first.place.line) ||
         !line_says(first.place.file, first.place.line, {"break", "continue", "goto", "return"});
}

bool Recorder::goes_on(int warp, LaneMask lanes, Place place) const {
  if (recording_.steps.empty()) return false;
  const Step& step = recording_.steps.back();
  return step.warp == warp && step.lanes == lanes && step.file == place.file &&
         step.line == place.line && step.arriving == 0;
}

void Recorder::begin_step(int warp, LaneMask lanes, Place place) {
  keep_touches();
  if (recording_.steps.size() >= limits_.steps) recording_.is_cut = true;
  if (recording_.is_cut) return void(enough_.request_stop());
  latest_[warp] = static_cast<int>(recording_.steps.size());
  recording_.steps.push_back({.warp = warp,
                              .file = place.file,
                              .line = place.line,
                              .phase = recording_.barriers,
                              .lanes = lanes,
                              .first_touch = static_cast<int>(recording_.touches.size())});
}

void Recorder::on_stretch(const Stretch& stretch) {
  if (recording_.is_cut || stretch.instructions.empty()) return;
  const ptx::Instruction& first = stretch.instructions.front();
  const ptx::Instruction* before = std::exchange(last_run_, &stretch.instructions.back());
  const int latest = latest_[stretch.warp];
  // A loop on one line comes back to where this step has been.
  const bool repeats = before != nullptr && before->opcode == "bra" && first.id <= before->id &&
                       latest >= 0 && ran_in_[first.id] == latest;
  if (latest >= 0 && !repeats && is_bookkeeping(stretch)) {
    ran_in_[first.id] = latest;
    return;
  }
  Place place = first.place;
  if (place.line == 0) {
    place = latest < 0 ? recording_.start
                       : Place{recording_.steps[latest].file, recording_.steps[latest].line};
  }
  const bool leaves = std::ranges::all_of(stretch.instructions, only_leaves);
  if (repeats || !goes_on(stretch.warp, stretch.lanes, place)) {
    begin_step(stretch.warp, stretch.lanes, place);
    if (recording_.is_cut) return;
    recording_.steps.back().first_instruction = first.id;
    is_closing_brace_ = leaves && !line_says(place.file, place.line, {"return"});
  } else {
    is_closing_brace_ = is_closing_brace_ && leaves;
  }
  recording_.steps.back().last_instruction = stretch.instructions.back().id;
  ran_in_[first.id] = latest_[stretch.warp];
}

void Recorder::add_assignment(const Access& access, int variable, bool only_moves) {
  std::vector<std::byte>& assigned = recording_.assigned;
  recording_.assignments[access.warp].push_back(
      {latest_[access.warp], variable, access.lanes, only_moves, assigned.size()});
  const Scalar scalar = recording_.variables[variable].scalar;
  const int bytes = bytes_of(scalar);
  assigned.resize(assigned.size() + std::size_t{warp_size} * bytes);
  std::byte* values = &assigned[assigned.size() - std::size_t{warp_size} * bytes];
  check::for_each_lane(access.lanes, [&](int lane) {
    const std::byte* value = access.memory + lane * access.lane_stride + access.offsets[lane];
    std::copy_n(value, bytes, values + lane * bytes);
    // A `bool` may be in a wider register, and is then true where any bit is set.
    if (scalar == Scalar::Bool)
      values[lane] = std::reduce(value, value + access.bytes, std::byte{}, std::bit_or());
  });
  if (assigned.size() > limits_.touch_bytes) {
    recording_.is_cut = true;
    enough_.request_stop();
  }
}

void Recorder::on_local_access(const Access& access) {
  std::vector<LocalVariable>& in_region = local_variables_[*access.region];
  if (const auto found = probed_->probes.find(access.instruction->id);
      found != probed_->probes.end()) {
    const auto [kind, variable] = found->second;
    if (kind != ptx::Probe::Kind::Locates)
      return add_assignment(access, variable, kind == ptx::Probe::Kind::Moves);
    std::erase_if(in_region,
                  [&, same = variable](LocalVariable old) { return old.variable == same; });
    return in_region.push_back({variable, access.lowest});
  }
  if (access.kind == AccessKind::Load) return;
  for (const auto [variable, offset] : in_region) {
    const unsigned bytes = bytes_of(recording_.variables[variable].scalar);
    if (offset + bytes > access.region->bytes) continue;
    LaneMask lanes = 0;
    check::for_each_lane(access.lanes, [&, start = offset](int lane) {
      if (access.offsets[lane] < start + bytes && start < access.offsets[lane] + access.bytes)
        lanes |= LaneMask{1} << lane;
    });
    if (lanes == 0) continue;
    // The store may have been of a part of the variable, or of more than it.
    std::array<std::uint32_t, warp_size> offsets{};
    offsets.fill(offset);
    Access whole = access;
    whole.offsets = offsets.data();
    whole.lanes = lanes;
    whole.bytes = bytes;
    add_assignment(whole, variable, false);
  }
}

/// Adds `other` to `piece` where, for every lane, they lie side by side in one element.
bool Recorder::join(Piece& piece, const Piece& other) const {
  const Touch& a = piece.touch;
  const Touch& b = other.touch;
  const unsigned bytes = a.bytes + b.bytes;
  if (a.array != b.array || a.kind != b.kind || a.lanes != b.lanes || bytes > widest_touch_bytes) {
    return false;
  }
  const bool is_first = a.offsets[0] < b.offsets[0];
  const Piece& low = is_first ? piece : other;
  const Piece& high = is_first ? other : piece;
  const std::uint32_t element = recording_.arrays[a.array].element_bytes;
  for (int lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t start = low.touch.offsets[lane];
    if (high.touch.offsets[lane] != start + low.touch.bytes || start % element + bytes > element) {
      return false;
    }
  }
  Piece whole{low.touch, {}};
  whole.touch.bytes = bytes;
  for (int lane = 0; lane < warp_size; ++lane) {
    for (const Piece* part : {&low, &high}) {
      const auto from = part->data.begin() + lane * part->touch.bytes;
      whole.data.insert(whole.data.end(), from, from + part->touch.bytes);
    }
  }
  piece = std::move(whole);
  return true;
}

void Recorder::on_access(const Access& access) {
  if (recording_.is_cut) return;
  if (access.region->space == ptx::Space::Local) {
    if (probed_ != nullptr) on_local_access(access);
    return;
  }
  if (access.region->id >= std::ssize(recording_.arrays)) add_arrays(launch_, recording_.arrays);
  Array& array = recording_.arrays[access.region->id];
  if (array.element_bytes == 0) take_type_from(access, array);
  Piece piece{
      {access.region->id, access.kind, scalar_moved(access, array), access.lanes, access.bytes},
      std::vector<std::byte>(std::size_t{warp_size} * access.bytes)};
  const std::uint32_t any = access.offsets[check::first_lane(access.lanes)];
  for (int lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t offset = has_lane(access.lanes, lane) ? access.offsets[lane] : any;
    piece.touch.offsets[lane] = offset;
    std::copy_n(access.memory + offset, access.bytes, &piece.data[lane * access.bytes]);
  }
  // A piece may close the gap between two others.
  for (std::size_t i = pieces_.size(); i-- > 0;) {
    if (!join(piece, pieces_[i])) continue;
    pieces_.erase(pieces_.begin() + static_cast<std::ptrdiff_t>(i));
    i = pieces_.size();
  }
  pieces_.push_back(std::move(piece));
  if (pieces_.size() >= most_open_pieces) keep_touches();
}

void Recorder::keep_touches() {
  for (auto& [touch, data] : pieces_) {
    if (touch.bytes % bytes_of(touch.scalar) != 0) touch.scalar = Scalar::U8;
    touch.data = recording_.data.size();
    recording_.data.insert(recording_.data.end(), data.begin(), data.end());
    recording_.touches.push_back(touch);
    ++recording_.steps.back().touch_count;
  }
  pieces_.clear();
  if (recording_.touches.size() * sizeof(Touch) + recording_.data.size() > limits_.touch_bytes) {
    recording_.is_cut = true;
    enough_.request_stop();
  }
}

void Recorder::on_arrival(const Arrival& arrival) {
  if (recording_.is_cut || arrival.threads != 0) return;
  recording_.steps[latest_[arrival.warp]].arriving |= arrival.lanes;
}

void Recorder::on_release() {
  if (!recording_.is_cut) ++recording_.barriers;
}

/// A `return` is a jump to the kernel's end, where lanes wait for the others. To the reader they
/// are gone at once. Returns those of `lanes` that came to the end in some other way.
LaneMask Recorder::exit_at_returns(int warp, LaneMask lanes, int last_step) {
  LaneMask unseen = lanes;
  for (int i = last_step; i >= 0 && unseen != 0; --i) {
    Step& step = recording_.steps[i];
    if (step.warp != warp || (step.lanes & unseen) == 0) continue;
    if (step.arriving == 0 && line_says(step.file, step.line, {"return"})) {
      step.exiting |= step.lanes & unseen;
      lanes &= ~(step.lanes & unseen);
    }
    unseen &= ~step.lanes;
  }
  return lanes;
}

void Recorder::on_exit(int warp, LaneMask lanes) {
  if (recording_.is_cut) return;
  std::vector<Step>& steps = recording_.steps;
  Step& step = steps[latest_[warp]];
  if (!is_closing_brace_ || &step != &steps.back()) {
    step.exiting |= exit_at_returns(warp, lanes, latest_[warp]);
    return;
  }
  const LaneMask left = exit_at_returns(warp, lanes, latest_[warp] - 1);
  step.exiting |= left;
  step.lanes &= ~lanes | left;
  if (step.lanes != 0) return;
  steps.pop_back();
  is_closing_brace_ = false;
  do {
    --latest_[warp];
  } while (steps[latest_[warp]].warp != warp);
}

bool Recorder::takes_fault() const {
  const std::vector<StepFault>& faults = recording_.faults;
  return !recording_.is_cut && !recording_.steps.empty() && faults.size() < limits_.faults &&
         (faults.empty() || faults.back().step + 1 != std::ssize(recording_.steps));
}

void Recorder::add_fault(int thread, Finding finding) {
  const int step = static_cast<int>(recording_.steps.size()) - 1;
  recording_.faults.push_back(
      {step, thread, finding.kind, std::move(finding.message), finding.line, finding.other_line});
}

}  // namespace wg::steps
