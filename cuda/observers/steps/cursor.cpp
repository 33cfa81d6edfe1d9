#include "observers/steps/cursor.hpp"

namespace wg::steps {

Cursor::Cursor(std::shared_ptr<const Recording> recording, const Bookmark& bookmark)
    : recording_(std::move(recording)) {
  go_to(bookmark);
}

const Step& Cursor::step_before(int position) const {
  return recording_->steps[order().entries[position - 1].step];
}

const StepFault* Cursor::fault_before(int position) const {
  const int step = order().entries[position - 1].step;
  const auto fault = std::ranges::lower_bound(recording_->faults, step, {}, &StepFault::step);
  return fault != recording_->faults.end() && fault->step == step ? &*fault : nullptr;
}

void Cursor::follow(int warp, bool together) {
  warp = std::clamp(warp, 0, recording_->warps() - 1);
  if (warp == warp_ && together == together_) return;
  warp_ = warp;
  together_ = together;
  stops_ = {0};
  turns_ = barriers_ = faults_ = {};
  const int count = static_cast<int>(order().entries.size());
  for (int position = 1; position <= count; ++position) {
    const Order::Entry& entry = order().entries[position - 1];
    const Step& step = step_before(position);
    const bool has_fault = fault_before(position) != nullptr;
    const int next_phase =
        position < count ? step_before(position + 1).phase : recording_->barriers;
    if (has_fault) faults_.push_back(position);
    if (entry.ends_turn) turns_.push_back(position);
    if (next_phase != step.phase) barriers_.push_back(position);
    if (has_fault || entry.ends_turn || (!entry.is_together && step.warp == warp_)) {
      stops_.push_back(position);
    }
  }
}

int Cursor::position_of(int line, int visit) const {
  if (line <= 0) return 0;
  int nearest = 0;  // the first line from `line` on that the warp runs, or else its last
  for (const Step& step : recording_->steps) {
    if (step.warp != warp_ || step.file != 0) continue;
    if (nearest < line ? step.line > nearest : step.line >= line && step.line < nearest) {
      nearest = step.line;
    }
  }
  int found = 0;
  for (int position = 1, seen = 0; position <= stops_.back(); ++position) {
    const Step& step = step_before(position);
    if (step.warp != warp_ || step.file != 0 || step.line != nearest) continue;
    if (++seen == visit || (visit == 0 && fault_before(position) != nullptr)) return position;
    if (visit > 0 || seen == 1) found = position;
  }
  return found;
}

void Cursor::go_to(const Bookmark& bookmark) {
  follow(bookmark.warp, bookmark.together);
  seek(position_of(bookmark.line, bookmark.visit));
  stop_ += std::clamp(bookmark.after, 0, static_cast<int>(stops_.size()) - 1 - stop_);
}

Bookmark Cursor::bookmark() const {
  const auto is_own = [&](const Step& step) { return step.warp == warp_ && step.file == 0; };
  int anchor = position();
  while (anchor > 0 && !is_own(step_before(anchor))) --anchor;
  Bookmark mark{.warp = warp_, .together = together_};
  mark.after = stop_ - static_cast<int>(std::ranges::lower_bound(stops_, anchor) - stops_.begin());
  if (anchor == 0) return mark;
  mark.line = step_before(anchor).line;
  for (; anchor > 0; --anchor) {
    if (is_own(step_before(anchor)) && step_before(anchor).line == mark.line) ++mark.visit;
  }
  return mark;
}

void Cursor::seek(int position) {
  const auto stop = std::ranges::lower_bound(stops_, std::min(position, stops_.back()));
  stop_ = static_cast<int>(stop - stops_.begin());
}

bool Cursor::breaks_at(int position, int warp) const {
  const Step& step = step_before(position);
  return (warp < 0 || step.warp == warp) && step.file == 0 &&
         std::ranges::count(breakpoints_, step.line) > 0;
}

void Cursor::move_to_breakpoint(bool forwards) {
  int warp = -1;
  for (int at = 1; at <= last_position() && warp < 0; ++at) {
    if (breaks_at(at, warp_)) warp = warp_;
  }
  // A move by line may have run several steps, and all of those are behind.
  const int from = forwards ? position() + 1 : stops_[std::max(stop_ - 1, 0)];
  for (int at = from; at >= 1 && at <= last_position(); at += forwards ? 1 : -1) {
    if (breaks_at(at, warp)) return void(land(at, step_before(at).warp * warp_size));
  }
  seek(forwards ? stops_.back() : 0);
}

int Cursor::land(int position, int thread) {
  follow(thread / warp_size, together_);
  seek(position);
  return thread;
}

std::optional<int> Cursor::go_to_fault(const Finding& fault) {
  const auto thread = static_cast<int>(recording_->launch.block.number_of(fault.thread.value()));
  const auto is_on_its_lines = [&](int line) {
    return line != 0 && (line == fault.line || line == fault.other_line);
  };
  // The position and the thread of the best that has been found, and how good that is.
  std::pair<int, int> best;
  int best_rank = 0;
  const auto offer = [&](int rank, int position, int by) {
    if (rank > best_rank) best = {position, by};
    best_rank = std::max(best_rank, rank);
  };
  for (int at = 1; at <= last_position(); ++at) {
    const Step& step = step_before(at);
    const StepFault* met = fault_before(at);
    if (met != nullptr && met->kind == fault.kind &&
        (is_on_its_lines(met->line) || is_on_its_lines(met->other_line))) {
      offer((met->line == fault.line ? 5 : 3) + (met->thread == thread ? 1 : 0), at, met->thread);
    }
    const int lane = thread % warp_size;
    if (step.warp != thread / warp_size || !has_lane(step.lanes, lane) || step.line != fault.line ||
        recording_->program->files.at(step.file).name != fault.file) {
      continue;
    }
    const auto is_that_access = [&](const Touch& touch) {
      const std::int64_t into = fault.offset.value_or(-1) - touch.offsets[lane];
      return recording_->arrays[touch.array].name == fault.buffer && has_lane(touch.lanes, lane) &&
             into >= 0 && into < touch.bytes;
    };
    offer(std::ranges::any_of(recording_->touches_of(step), is_that_access) ? 2 : 1, at, thread);
  }
  return best_rank == 0 ? std::nullopt : std::optional(land(best.first, best.second));
}

std::optional<int> Cursor::go_to_writer(int array, std::int64_t offset) {
  std::optional<std::pair<int, int>> writer;  // its position and its thread
  for (int at = 1; at <= last_position(); ++at) {
    if (at == position() + 1 && writer) break;
    const Step& step = step_before(at);
    for (const Touch& touch : recording_->touches_of(step)) {
      if (touch.array != array || touch.kind == AccessKind::Load) continue;
      for (int lane = 0; lane < warp_size; ++lane) {
        const std::int64_t into = offset - touch.offsets[lane];
        if (has_lane(touch.lanes, lane) && into >= 0 && into < touch.bytes)
          writer = {at, step.warp * warp_size + lane};
      }
    }
  }
  return writer ? std::optional(land(writer->first, writer->second)) : std::nullopt;
}

void Cursor::move(Stride stride, bool forwards) {
  if (stride == Stride::Breakpoint) return move_to_breakpoint(forwards);
  const std::array lists{&stops_, &turns_, &barriers_, &faults_};
  const std::vector<int>& positions = *lists.at(static_cast<std::size_t>(stride));
  const auto next = forwards ? std::ranges::upper_bound(positions, position())
                             : std::ranges::lower_bound(positions, position());
  if (next == (forwards ? positions.end() : positions.begin())) {
    if (stride != Stride::Fault) seek(forwards ? stops_.back() : 0);
    return;
  }
  const int target = forwards ? *next : next[-1];
  if (stride == Stride::Fault) follow(fault_before(target)->thread / warp_size, together_);
  seek(target);
}

Moment Cursor::moment() const {
  const int recent = position() - stops_[std::max(stop_ - 1, 0)];
  Moment moment{.warps = std::vector<WarpView>(recording_->warps()),
                .arrays = arrays_after(*recording_, order(), position(), recent),
                .is_together = together_};
  if (position() > 0) {
    moment.step = &step_before(position());
    moment.phase = moment.step->phase;
    moment.fault = fault_before(position());
    moment.is_together = order().entries[position() - 1].is_together;
  }
  for (int at = 1; at <= position(); ++at) {
    const Step& step = step_before(at);
    WarpView& warp = moment.warps[step.warp];
    warp.step = &step;
    warp.exited |= step.exiting;
    // Lanes that run again were let go by a barrier of some warps only.
    warp.waiting = (warp.waiting & ~step.lanes) | (step.phase == moment.phase ? step.arriving : 0);
  }
  for (int i = 0; i < recording_->warps(); ++i) {
    WarpView& warp = moment.warps[i];
    if ((warp.waiting | warp.exited) != recording_->lanes_of(i)) continue;
    warp.state = warp.waiting != 0 ? WarpView::State::Waiting : WarpView::State::Done;
  }
  return moment;
}

}  // namespace wg::steps
