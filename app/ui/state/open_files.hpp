#pragma once

#include "ui/state/scene_history.hpp"

namespace wg {

/// A picture that a scene names and that cannot be had, and the one that is on show in its place.
struct MissingPicture {
  PictureSource named;
  PictureSource stand_in;
};

/// What the user has opened, apart from the scene itself.
struct OpenFiles {
  std::vector<std::string> playlist;  ///< the images last opened together
  int playlist_index = 0;
  std::string opening;  ///< the image or kernel to fit once it is on show
  std::optional<MissingPicture> missing, missing_a;
  SceneHistory history;
};

}  // namespace wg
