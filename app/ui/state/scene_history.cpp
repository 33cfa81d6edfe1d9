#include "ui/state/scene_history.hpp"

#include "platform/folders.hpp"
#include "scene/fields.hpp"
#include "ui/state/files.hpp"

namespace wg {
namespace {

std::filesystem::path last_scene_path() {
  return state_folder() / "last-scene.json";
}

/// A kernel with no unsaved changes goes on following its file.
Scene scene_to_keep(const Workbench& bench) {
  Scene scene = bench.scene_as_named();
  const OpenKernel* kernel = bench.editing.current();
  if (kernel != nullptr && !kernel->copy.is_dirty() && !kernel->copy.is_draft()) {
    scene.setup.kernel.text.reset();
  }
  return scene;
}

SceneHistory::Entry entry_on_show(const Workbench& bench) {
  return {scene_to_keep(bench), bench.lecture, bench.files.playlist, bench.files.playlist_index};
}

void read_last_run(Workbench& bench) {
  std::error_code ignored;
  if (std::exchange(bench.files.history.has_read_last_run, true) ||
      !std::filesystem::exists(last_scene_path(), ignored)) {
    return;
  }
  try {
    bench.files.history.entries.push_front(
        {load_document(last_scene_path().string()).steps.front().scene});
  } catch (const DocumentError& error) {
    bench.notices.complain(error.what());
  }
}

}  // namespace

void remember_scene(Workbench& bench) {
  constexpr std::size_t most_kept = 20;
  std::deque<SceneHistory::Entry>& entries = bench.files.history.entries;
  SceneHistory::Entry entry = entry_on_show(bench);
  if (!entries.empty() && entries.back().scene == entry.scene) entries.pop_back();
  if (entries.size() >= most_kept) entries.pop_front();
  entries.push_back(std::move(entry));
}

void leave_users_kernel(Workbench& bench) {
  if (bench.scene.setup.has_kernel()) remember_scene(bench);
  choose_kernel(bench.scene.setup, "");
}

void bring_back_scene(Workbench& bench, bool earlier) {
  read_last_run(bench);
  std::deque<SceneHistory::Entry>& entries = bench.files.history.entries;
  const SceneHistory::Entry now = entry_on_show(bench);
  // A file that failed to open has replaced nothing.
  std::erase_if(entries, [&](const SceneHistory::Entry& each) {
    return each.scene == now.scene && each.lecture.has_value() == now.lecture.has_value();
  });
  if (entries.empty()) return bench.notices.inform("There is no other scene to bring back.");
  const SceneHistory::Entry next = earlier ? entries.back() : entries.front();
  earlier ? entries.pop_back() : entries.pop_front();
  earlier ? entries.push_front(now) : entries.push_back(now);
  show_scene(bench, next.scene);
  bench.lecture = next.lecture;
  bench.files.playlist = next.playlist;
  bench.files.playlist_index = next.playlist_index;
}

void keep_scene_for_next_run(Workbench& bench, const Scene& at_start) {
  if (bench.scene_as_named() == at_start || scene_to_keep(bench) == at_start) return;
  try {
    std::filesystem::create_directories(last_scene_path().parent_path());
    save_scene(last_scene_path().string(), scene_to_keep(bench));
  } catch (const std::runtime_error& error) {
    bench.notices.complain(error.what());
  }
}

}  // namespace wg
