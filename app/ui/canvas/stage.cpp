#include "ui/canvas/stage.hpp"

#include "ui/canvas/canvas.hpp"

namespace wg {

void Stage::hide(Workbench& bench) {
  bench.viewport.box = {};
  bench.viewport.hovered.reset();
}

void Stage::draw(Workbench& bench, Box box, bool is_main) {
  const Results& results = bench.results();
  // The Findings panel has the same three pictures.
  if (results.check && results.check->difference && !results.job_error &&
      !bench.shows(Panel::Mistakes) && !bench.hides(Topic::Faults)) {
    const float most_height = 0.3F * box.height();
    comparison_.draw_below(box, 0.5F,
                           [&] { difference_.draw(results.check->difference, most_height); });
  }
  if (has_legend(bench)) legend_.draw_below(box, 0.4F, [&] { draw_legend(bench); });
  const bool has_room = box.width() > px(is_main ? 200 : 420);
  const Timing timing = has_room ? bench.scene.view.timing : Timing::Off;
  const bool is_narrow = box.width() < px(640);
  const bool brief = timing == Timing::Brief || is_narrow;
  const float timing_width = std::min(px(brief ? 280 : 330), box.width() - px(20));
  // Where every thread matters, or room is short, the picture keeps clear of the overlay.
  Box room = box.inset(px(12));
  if (timing != Timing::Off &&
      (bench.scene.view.grid || !bench.scene.setup.mistake.empty() || is_narrow)) {
    if (brief) room.cut_top(std::min(timing_height_ + px(10), room.height() / 2));
    if (!brief) room.right = std::max(room.right - std::ceil(timing_width + px(10)), room.left);
  }
  draw_canvas(bench, box, room);
  if (timing == Timing::Off) return;
  const Pane pane("timing-overlay", {box.right - px(10), box.top + px(10)}, {1, 0}, timing_width,
                  box.height() < px(300) ? box.height() / 2 - px(10) : box.height() - px(20));
  draw_timing(bench, brief);
  remember_length(timing_height_, Pane::used_height());
}

}  // namespace wg
