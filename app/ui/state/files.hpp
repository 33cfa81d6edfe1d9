// What opening, stepping and saving do to the workbench. Failures become notices.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// Starts afresh with `scene`. The lesson stays.
void show_scene(Workbench& bench, const Scene& scene);

/// Opens any kernel, scene or lesson among `paths`, and makes a playlist of the images.
void open_paths(Workbench& bench, const std::vector<std::string>& paths);
void step_playlist(Workbench& bench, int by);
/// Fits a newly opened image once it is on screen.
void finish_opening(Workbench& bench);

/// After each update of the session. Notes a picture that the scene names in vain.
void report_session_problems(Workbench& bench);
/// Says how the samples of the picture on show were converted, unless that picture is `last`.
void remark_on_picture(Workbench& bench, std::weak_ptr<const Picture>& last);

void open_lesson(Workbench& bench, const Document& lesson);
/// Forwards, an open question is revealed first.
void step_lesson(Workbench& bench, int by);

void start_dialog(Workbench& bench, FileDialog::Aim aim);
void finish_dialog(Workbench& bench, const std::string& path);
/// After each update of the session: the path that Ctrl+S chose, once the scene's own result is on
/// show. Where it never will be, a message says so.
std::optional<std::string> take_result_to_save(Workbench& bench);
/// Asks for the next frame to be saved under the XDG data folder.
void save_frame(Workbench& bench);

/// Takes away the choices that a first start offers.
void end_welcome(Workbench& bench);

/// For the scene, and for later scenes that name none. `card` is a name or a card file.
void pick_card(Workbench& bench, const std::string& card);

}  // namespace wg
