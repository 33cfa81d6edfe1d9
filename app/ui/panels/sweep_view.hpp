// What the Sweep, Variants and Compare panels share.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// The colour of estimated or of recorded times, or else `live`.
ImU32 origin_colour(const SweepResult& result, ImU32 live);
/// With a mark where it is an estimate.
std::string time_text(const SweepRow& row);
/// Says whether its times are live, recorded or estimated, and of which card.
void draw_provenance(const Workbench& bench, const SweepResult& result);

/// Progress and Cancel while it runs, and then a button to run it again.
void draw_sweep_progress(const Workbench& bench, SweepSlot& slot, const std::string& id);

/// The controls and the provenance of a sweep. Returns its result, or else says why
/// there is none to show.
const SweepResult* draw_sweep_header(Workbench& bench, SweepSlot& slot, const std::string& id);

}  // namespace wg
