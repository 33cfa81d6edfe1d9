#pragma once

#include "engine/worker.hpp"
#include "trace/checking.hpp"

namespace wg {

enum class Layer {
  Result,
  Before,  ///< A, or the input
};

/// Pixel buffers that are on show, and a spare one that can be lent.
class Screen {
 public:
  virtual ~Screen() = default;
  /// The target is on the host where interop is not wanted or does not work. Throws
  /// `std::runtime_error` where there is no room.
  virtual Target lend(Extent size, bool wants_interop) = 0;
  /// Ends the loan, and shows the buffer as `layer` if one is given. False if its pixels were lost.
  virtual bool take_back(std::optional<Layer> layer) = 0;
  virtual void clear(Layer layer) = 0;
};

/// A frame that is on the screen.
struct Shown : Frame {
  bool interop = false;
  double delivery_ms = 0;                  ///< from lending the buffer to having it back
  std::shared_ptr<const Checked> painted;  ///< the check whose pixels have replaced the frame's
};

inline const char* route_name(const Shown& shown) {
  if (shown.rendered.engine != EngineKind::Gpu) return "CPU to OpenGL";
  return shown.interop ? "interop" : "host-copy";
}

/// Keeps the screen up with the wanted jobs. The newest wish wins, and a job that cannot run
/// leaves the last good picture.
class Frames {
 public:
  Frames(Worker& worker, Screen& screen) : worker_(worker), screen_(screen) {}
  /// Waits for the lent buffer.
  ~Frames();

  /// A null result keeps what is shown; a null `before` clears that layer.
  void update(const JobPtr& result, const JobPtr& before);

  /// Takes the result off the screen.
  void clear_result();
  const std::optional<Shown>& shown(Layer layer) const { return at(layer).shown; }
  /// The wanted frame that did not come out, and is not tried again unasked.
  const Frame* held_back() const;
  /// Agrees to the held-back launch, and to any that is not much slower.
  void allow_slow();
  /// Gives up the frame in hand, and holds it back.
  void stop();
  /// Tries the held-back frame again.
  void retry();
  /// Shows the damage that `checked` found, once its job is the one on show.
  void paint(const std::shared_ptr<const Checked>& checked);
  /// How long the frame in hand has taken so far.
  std::optional<double> busy_ms() const;
  bool settled() const { return !in_hand_ && !next_layer(); }

 private:
  struct LayerState {
    JobPtr wanted;
    std::optional<Shown> shown;
    std::optional<Frame> held_back;
  };
  struct InHand {
    Layer layer;
    JobPtr job;
    bool interop;
    Clock::time_point since;
  };

  LayerState& at(Layer layer) { return layers_.at(static_cast<std::size_t>(layer)); }
  const LayerState& at(Layer layer) const { return layers_.at(static_cast<std::size_t>(layer)); }
  std::optional<Layer> next_layer() const;
  void start(Layer layer);
  void collect(std::chrono::milliseconds patience);

  Worker& worker_;
  Screen& screen_;
  std::array<LayerState, 2> layers_;
  std::optional<InHand> in_hand_;
  double allowed_ms_ = slow_launch_ms;
};

}  // namespace wg
