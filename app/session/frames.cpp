#include "session/frames.hpp"

namespace wg {

using namespace std::chrono_literals;

Frames::~Frames() {
  worker_.cancel_frame();
  while (in_hand_) collect(100ms);
}

void Frames::update(const JobPtr& result, const JobPtr& before) {
  constexpr double worth_finishing_ms = 250;  // so that a dragged slider still gets pictures
  at(Layer::Result).wanted = result;
  at(Layer::Before).wanted = before;
  for (LayerState& state : layers_) {
    if (state.held_back && state.held_back->job != state.wanted) state.held_back.reset();
  }
  if (in_hand_) {
    const bool superseded =
        at(in_hand_->layer).wanted != in_hand_->job || next_layer() != in_hand_->layer;
    if (superseded && ms_since(in_hand_->since) > worth_finishing_ms) worker_.cancel_frame();
    collect(0ms);
  }
  if (!before && at(Layer::Before).shown) {
    at(Layer::Before).shown.reset();
    screen_.clear(Layer::Before);
  }
  if (const std::optional<Layer> layer = next_layer(); layer && !in_hand_) {
    start(*layer);
    collect(4ms);  // a quick kernel shows in the same frame as the change
  }
}

void Frames::clear_result() {
  if (std::exchange(at(Layer::Result).shown, std::nullopt)) screen_.clear(Layer::Result);
}

const Frame* Frames::held_back() const {
  for (const LayerState& state : layers_) {
    if (state.held_back) return &*state.held_back;
  }
  return nullptr;
}

void Frames::allow_slow() {
  for (LayerState& state : layers_) {
    if (!state.held_back) continue;
    allowed_ms_ = std::max(allowed_ms_, 1.5 * state.held_back->job->trial.expected_ms);
  }
  retry();
}

void Frames::stop() {
  if (!in_hand_) return;
  worker_.cancel_frame();
  at(in_hand_->layer).held_back = {
      .job = in_hand_->job, .outcome = Frame::Outcome::Failed, .failure = "You stopped this run."};
}

void Frames::retry() {
  for (LayerState& state : layers_) state.held_back.reset();
}

void Frames::paint(const std::shared_ptr<const Checked>& checked) {
  LayerState& state = at(Layer::Result);
  if (!checked || checked->pixels.empty() || in_hand_ || !state.shown ||
      state.shown->job != checked->job || state.shown->painted == checked) {
    return;
  }
  state.shown->painted = checked;
  try {
    const Target target = screen_.lend(checked->job->layout.size, false);
    copy_in_parallel(target.pixels, checked->pixels.data(), checked->pixels.size() * sizeof(Texel));
    screen_.take_back(Layer::Result);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the plain frame stays
  }
}

std::optional<double> Frames::busy_ms() const {
  return in_hand_ ? std::optional(ms_since(in_hand_->since)) : std::nullopt;
}

std::optional<Layer> Frames::next_layer() const {
  for (const Layer layer : {Layer::Result, Layer::Before}) {
    const auto& [wanted, shown, held_back] = at(layer);
    // A mistake that cannot launch is shown: as a picture that nothing wrote.
    if (!wanted || held_back || !wanted->why_not_shown().empty()) continue;
    if (!shown || shown->job != wanted ||
        shown->rendered.engine != worker_.machine()->engine_for(*wanted)) {
      return layer;
    }
  }
  return {};
}

void Frames::start(Layer layer) {
  const JobPtr& job = at(layer).wanted;
  const auto since = Clock::now();
  const bool wants_interop =
      worker_.machine()->engine_for(*job) == EngineKind::Gpu && job->setup.route != Route::HostCopy;
  try {
    const Target target = screen_.lend(job->layout.size, wants_interop);
    in_hand_ = {layer, job, target.on_device, since};
    worker_.start_frame({job, target, allowed_ms_});
  } catch (const std::runtime_error& error) {
    at(layer).held_back = {.job = job, .outcome = Frame::Outcome::Failed, .failure = error.what()};
  }
}

void Frames::collect(std::chrono::milliseconds patience) {
  if (!in_hand_) return;
  const std::optional<Frame> frame = worker_.take_frame(patience);
  if (!frame) return;
  LayerState& state = at(in_hand_->layer);
  const bool done = frame->outcome == Frame::Outcome::Done;
  if (screen_.take_back(done ? std::optional(in_hand_->layer) : std::nullopt) && done) {
    state.shown = {*frame, in_hand_->interop, ms_since(in_hand_->since)};
  } else if (!done && frame->outcome != Frame::Outcome::Again && frame->job == state.wanted) {
    state.held_back = frame;
  }
  in_hand_.reset();
}

}  // namespace wg
