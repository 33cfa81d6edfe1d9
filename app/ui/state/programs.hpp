// What the window does with a whole program.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// Opens a program among `paths` with the other sources there, and takes those out of the list.
/// A source that comes with a picture is left to be opened as a kernel file.
void open_program_among(Workbench& bench, std::vector<std::string>& paths);

/// Switches the user's file between a whole program and one kernel on a picture.
void run_as_program(Workbench& bench);
void try_kernel_on_picture(Workbench& bench);

/// Stops the program while it runs, and otherwise runs it again.
void stop_or_run_program(Workbench& bench);

/// Call once a frame: closes whatever does not go with a program, or goes only with one.
void keep_view_to_program(Workbench& bench);

/// From 1. The stepper and the overlays start afresh.
void choose_launch(Workbench& bench, std::int64_t number);
/// Marks that line of one of the program's files in the Source panel.
void show_program_line(Workbench& bench, const std::string& file, int line);

}  // namespace wg
