// Brings back a scene that opening something else, or quitting, has replaced.
#pragma once

#include <deque>
#include <optional>

#include "course/lecture.hpp"

namespace wg {

struct Workbench;

struct SceneHistory {
  struct Entry {
    Scene scene;
    std::optional<Lecture> lecture;
    std::vector<std::string> playlist;
    int playlist_index = 0;
  };
  std::deque<Entry> entries;  ///< the latest last
  bool has_read_last_run = false;
};

/// Before something replaces the scene.
void remember_scene(Workbench& bench);

/// Before a built-in kernel is chosen. The user's own kernel, if there is one, can be brought back.
void leave_users_kernel(Workbench& bench);

/// The scenes form a ring, with the last run's as the oldest, so going either way loses none.
void bring_back_scene(Workbench& bench, bool earlier);

/// Saves the scene for the next run, unless it is still `at_start`.
void keep_scene_for_next_run(Workbench& bench, const Scene& at_start);

}  // namespace wg
