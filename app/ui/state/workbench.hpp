#pragma once

#include "course/lecture.hpp"
#include "files/settings.hpp"
#include "session/session.hpp"
#include "ui/editor/editing.hpp"
#include "ui/state/display_link.hpp"
#include "ui/state/exercise_state.hpp"
#include "ui/state/notices.hpp"
#include "ui/state/open_files.hpp"
#include "ui/state/panel_set.hpp"
#include "ui/state/shortcut.hpp"
#include "ui/state/viewport.hpp"
#include "ui/widgets/file_dialog.hpp"

namespace wg {

struct LessonEditing;

/// The replay of the SM map, which the picture and the SM timeline both show.
struct Playback {
  double share = 1;  ///< of the launch; 1 shows all of it
  bool playing = false;
  double seconds = 12;

  void toggle() {
    playing = !playing;
    if (playing && share >= 1) share = 0;
  }
};

/// A thread that the user asked for by name, as from a fault, and not by its pixel.
struct SoughtThread {
  ThreadPlace thread;
  JobPtr job;
  bool is_found = false;
};

/// Switches of the whole window, which no scene holds.
struct WindowMode {
  bool paused = false;
  bool presenting = false;
  bool controls_shown = true;
  bool welcoming = false;
  int stepper_presses = 0;  ///< of a clicker, that the stepper has taken in this step of a lesson
  bool is_photographed = false;  ///< a `Camera` is taking a picture of one part
};

/// What covers the window until the user has dealt with it.
struct Sheets {
  bool help_shown = false;
  bool asks_before_quitting = false;
  std::optional<FileDialog> dialog;
  std::shared_ptr<LessonEditing> lesson_editing;
};

/// What the panels share: the scene and its results. Whatever only one part of the window needs
/// belongs to that part.
struct Workbench {
  Session& session;
  Editing& editing;
  PanelSet panels;
  std::vector<Shortcut> shortcuts;
  Scene scene;
  Settings settings;
  Notices notices;
  std::optional<Lecture> lecture;
  ExerciseState exercises;
  OpenFiles files;
  WindowMode mode;
  Sheets sheets;
  Viewport viewport;
  Playback playback;
  std::optional<SoughtThread> sought;
  DisplayFacts display;
  Requests requests;

  const Results& results() const { return session.results(); }
  const Shortcut& shortcut(std::string_view id) const;

  /// The panel in front, which the scene names. Null where there is none.
  SidePanel* open_panel() const;
  /// Whether the user can see that panel. Several may be in sight at once.
  bool shows(Panel panel) const;
  /// Opens it, and brings it to the front.
  SidePanel& show_panel(Panel panel);
  void close_panel(Panel panel);
  void choose_layout(WindowLayout layout);
  /// Whether the panel in front has the window to itself, but for a lesson's text.
  bool is_maximised() const;

  /// Has the inspector trace that thread, and brings its pixel into view once that is known.
  void go_to_thread(int pass, ThreadPlace thread);
  void follow_sought_thread();
  /// The launch that overlays and panels show. There must be a shown job.
  int pass() const { return results().job()->pass_index(scene.view.pass); }
  bool shows_wipe() const { return scene.view.compare == Compare::Wipe && results().before; }
  /// Whether such figures would answer a lesson's open question.
  bool hides(Topic topic) const { return lecture && lecture->hides(topic); }
  bool hides_times() const { return hides(Topic::Times); }
  /// The GPU, or else the card that the user picked.
  const Card& card() const { return *results().card; }
  std::optional<Residency> residency() const;
  bool shows_stand_in() const {
    return files.missing && files.missing->stand_in == scene.setup.source;
  }
  /// The scene with its own pictures, even where others stand in for them.
  Scene scene_as_named() const;
  /// That scene with its variants named, so that it means the same in every command.
  Scene explicit_scene() const;
};

}  // namespace wg
