#pragma once

#include "course/lecture.hpp"
#include "files/settings.hpp"
#include "image/image.hpp"
#include "session/session.hpp"
#include "ui/editor/editing.hpp"
#include "ui/state/exercise_state.hpp"
#include "ui/state/notices.hpp"
#include "ui/state/scene_history.hpp"
#include "ui/state/shortcut.hpp"
#include "ui/state/side_panel.hpp"
#include "ui/state/viewport.hpp"
#include "ui/widgets/file_dialog.hpp"

namespace wg {

/// What the window's owner tells the panels of the display.
struct DisplayFacts {
  bool has_queued_input = false;
  std::string why_no_interop;
  double frame_ms = 0;         ///< one frame's work on the UI thread and in OpenGL; a median
  double change_ms = 0;        ///< from a change to the finished canvas; likewise, and 0 before any
  double frames_a_second = 0;  ///< while the user is at work
  std::optional<int> largest_difference;
  Point patch_corner;  ///< of `patch`: the visible pixels, when zoomed in far enough to label them
  Image patch;
};

/// What can be saved alone, for a slide. The picture has its overlays and their legend.
enum class Part { Picture, Panel };

/// What the panels ask of the window's owner.
struct Requests {
  std::string save_result_to;
  Setup save_result_of;  ///< that save waits until this is on show
  std::string save_frame_to;
  std::optional<std::pair<Part, std::string>> save_part_to;
  std::string export_handout_to;
  bool quit = false;
};

/// The SM map's playback.
struct Playback {
  double share = 1;  ///< of the launch; 1 shows all of it
  bool playing = false;
  double seconds = 12;
  int sms_shown = 6;

  void toggle() {
    playing = !playing;
    if (playing && share >= 1) share = 0;
  }
};

/// What each needed in the frame before.
struct PaneHeights {
  float toolbar = 0;
  float status = 0;
  float legend = 0;
  float lesson = 0;
  float timing = 0;
  float exercise = 0;
  bool operator==(const PaneHeights&) const = default;
};

/// A thread that the user asked for by name, as from a fault, and not by its pixel.
struct SoughtThread {
  ThreadPlace thread;
  JobPtr job;
  bool is_found = false;
};

/// A picture that a scene names and that cannot be had, and the one that is on show in its place.
struct MissingPicture {
  PictureSource named;
  PictureSource stand_in;
};

/// What the panels share: the scene, its results, and the state of the window around them.
struct Workbench {
  Session& session;
  Editing& editing;
  SidePanels panels;
  std::vector<Shortcut> shortcuts;
  Scene scene;
  Settings settings;
  Notices notices;
  std::optional<Lecture> lecture;
  ExerciseState exercises;
  std::vector<std::string> playlist;  ///< the images last opened together
  int playlist_index = 0;
  std::string opening;  ///< the image or kernel to fit once it is on show
  std::optional<MissingPicture> missing, missing_a;
  SceneHistory history;
  std::weak_ptr<const Picture> remarked_on;

  bool paused = false;
  bool presenting = false;
  bool controls_shown = true;
  bool help_shown = false;
  bool asks_before_quitting = false;
  bool welcoming = false;
  std::optional<FileDialog> dialog;
  Viewport viewport;
  std::optional<Point> hovered;
  bool dragging_wipe = false;
  PaneHeights heights;
  Panel drawn_panel = Panel::None;
  Playback playback;
  std::optional<SoughtThread> sought;

  DisplayFacts display;
  Requests requests;

  const Results& results() const { return session.results(); }
  const Shortcut& shortcut(std::string_view id) const;
  /// Null where none is open.
  SidePanel* open_panel() const;
  /// Has the inspector trace that thread, and brings its pixel into view once that is known.
  void go_to_thread(int pass, ThreadPlace thread);
  void follow_sought_thread();
  /// The launch that overlays and panels show. There must be a shown work.
  int pass() const { return results().job()->pass_index(scene.view.pass); }
  bool shows_wipe() const { return scene.view.compare == Compare::Wipe && results().before; }
  /// Whether such figures would answer a lesson's open question.
  bool hides(Topic topic) const { return lecture && lecture->hides(topic); }
  bool hides_times() const { return hides(Topic::Times); }
  /// The GPU, or else the card that the user picked.
  const Card& card() const { return *results().card; }
  std::optional<Residency> residency() const;
  bool shows_stand_in() const { return missing && missing->stand_in == scene.setup.source; }
  /// The scene with its own pictures, even where others stand in for them.
  Scene scene_as_named() const;
  /// That scene with its variants named, so that it means the same in every command.
  Scene explicit_scene() const;
};

}  // namespace wg
