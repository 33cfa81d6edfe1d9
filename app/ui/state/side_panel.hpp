#pragma once

#include <span>

#include "core/program.hpp"
#include "display/keystroke.hpp"

namespace wg {

struct RequestedResults;
struct Workbench;

/// One of the dockable panels. It owns whatever it must remember between frames.
class SidePanel {
 public:
  virtual ~SidePanel() = default;
  /// Fills the pane that it is in. There is a shown job, unless `needs_a_job` says otherwise.
  virtual void draw(Workbench& bench) = 0;
  virtual bool needs_a_job() const { return true; }
  /// False where it has nothing to do with this scene. The menu and the layouts then leave it out.
  virtual bool is_offered(const Workbench& /*bench*/) const { return true; }
  /// Beside the picture, before scaling.
  virtual float width() const { return 420; }
  /// Adds what it wants worked out while it is in sight.
  virtual void ask(RequestedResults& /*requested*/) const {}
  /// True where it has the keyboard, so that this frame's keys are no shortcuts.
  virtual bool take_keys(Workbench& /*bench*/, std::span<const Keystroke> /*strokes*/) {
    return false;
  }
  /// The Advance key. False where it has no use for it.
  virtual bool advance() { return false; }
  /// Another scene, or a lesson's step, has replaced the one that it was showing.
  virtual void start_scene() {}
  /// Ctrl+F has opened this one, to search its text.
  virtual void start_search() {}
  /// Another panel has opened this one for a line of the kernel.
  virtual void go_to_line(Workbench& /*bench*/, Place /*place*/) {}
};

}  // namespace wg
