// What the window does with the kernel in the editor.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

// These two open the Source panel, and give the editor the keyboard.
/// The user's kernel, or else a working copy of the built-in one.
void edit_kernel(Workbench& bench);
void new_kernel(Workbench& bench);
/// Likewise, from `text`, and named after `stem`.
void start_kernel(Workbench& bench, const std::string& stem, const std::string& text);

/// Asks for a name where the kernel has no file yet.
void save_kernel(Workbench& bench);
/// Throws `std::runtime_error`.
void save_kernel_as(Workbench& bench, const std::string& path);

/// The guesses and the user's corrections go into the text as `//@` lines, in one edit.
void write_choices(Workbench& bench, const Job& job);

/// Whenever keys or the panels may have changed the text or the scene.
void update_editing(Workbench& bench);

/// Quits, unless that would lose text. The window then asks what to do.
void ask_to_quit(Workbench& bench);
/// Puts `Editing::kernel_at_risk` into the editor, and asks where to save it.
void save_kernel_at_risk(Workbench& bench);

}  // namespace wg
