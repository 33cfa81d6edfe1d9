// What the timing overlay, the panels and the lessons say of an estimate.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// Of the scene's latest job; null until it is in, and for a job that has none.
const Estimate* current_estimate(const Results& results);

/// The row to tune by: that of the large size, where the picture on show is too small to judge.
const SweepRow* row_to_tune_by(const Results& results);

/// For a user's kernel: the sizes at which it was checked, beside the one that its time is for.
void draw_sizes(const Results& results);

/// The GPU's live time for that job, once it has one.
std::optional<double> measured_on_gpu_ms(const Results& results);

/// The recording of the job on show, unless another card than the recorded one has been picked.
const Times* fitting_recording(const Results& results);

/// The limit and what to try; or why no reason is claimed. Empty until there is something to say.
std::string reason_text(const Results& results);

/// "Estimated for the H200, not measured", with the source of its rates as the tooltip.
void draw_estimate_label(const Card& card);

/// The sentence beside the time. A click opens the Limits panel.
void draw_reason(Workbench& bench, Font font);

/// The row that picks the card to estimate for.
void draw_card_choice(Workbench& bench);

}  // namespace wg
