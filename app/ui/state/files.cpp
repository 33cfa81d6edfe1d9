#include "ui/state/files.hpp"

#include <algorithm>
#include <ctime>

#include "model/cards.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"
#include "scene/fields.hpp"
#include "scene/paths.hpp"
#include "ui/state/exercises.hpp"
#include "ui/state/kernel_files.hpp"
#include "ui/state/lesson_editing.hpp"
#include "ui/state/programs.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

void open_image(Workbench& bench, const std::string& path) {
  bench.scene.setup.source.image = bench.files.opening = path;
  bench.scene.setup.source.stretch = false;
  if (bench.scene.setup.has_program()) try_kernel_on_picture(bench);
  if (bench.files.missing && bench.files.missing->stand_in.image == path)
    bench.files.missing.reset();
  bench.session.reload_picture();
  if (filter_of(bench.scene.setup).own_size) choose_filter(bench.scene.setup, Setup{}.filter);
}

void open_kernel(Workbench& bench, const std::string& path) {
  Setup& setup = bench.scene.setup;
  choose_kernel(setup, path);
  setup.program.is_on = false;
  bench.files.opening = path;
  bench.session.reload_kernel();
  if (!bench.scene.a) bench.scene.view.compare = Compare::Off;
  bench.scene.view.pass = bench.scene.view.branch = 0;
  // A comparison stays in front, since the new file is its B.
  if (bench.scene.view.panel != Panel::Compare) bench.show_panel(Panel::Source);
}

void open_document(Workbench& bench, const std::string& path) {
  try {
    if (is_card_text(read_document_text(path)))
      return pick_card(bench, fs::absolute(path).string());
    const Document document = load_document(path);
    for (const std::string& warning : document.warnings) bench.notices.complain(warning);
    if (document.is_lesson) return open_lesson(bench, document);
    remember_scene(bench);
    bench.lecture.reset();
    show_scene(bench, document.steps.front().scene);
  } catch (const DocumentError& error) {
    bench.notices.complain(error.what());
  }
}

std::string suggested_name(const Workbench& bench, FileDialog::Aim aim) {
  const Setup& setup = bench.scene.setup;
  const std::string stem = fs::path(setup.source.image).stem().string();
  const std::string name =
      (stem.empty() ? "" : stem + "-") +
      (setup.has_kernel() ? fs::path(setup.kernel.path).stem().string() : setup.filter);
  if (aim == FileDialog::Aim::SaveResult) return name + ".png";
  if (aim == FileDialog::Aim::SavePicture) return name + "-picture.png";
  if (aim == FileDialog::Aim::SavePanel) return name + "-panel.png";
  if (aim == FileDialog::Aim::ExportHandout)
    return fs::path(bench.lecture->lesson.name).stem().string() + ".html";
  if (aim == FileDialog::Aim::SaveScene) return name + ".json";
  if (aim == FileDialog::Aim::SaveKernel) return bench.editing.current()->name();
  if (aim == FileDialog::Aim::Open) return {};
  const bool own_lesson = bench.lecture && is_document_path(bench.lecture->lesson.name);
  return own_lesson ? fs::absolute(bench.lecture->lesson.name).string() : "lesson.json";
}

void add_step(Workbench& bench, const std::string& path) {
  Step step = bench.sheets.dialog->step();
  step.scene = scene_for_step(bench);
  append_step(path, step);
  const Document lesson = load_document(path);
  bench.lecture = {lesson, static_cast<int>(lesson.steps.size()) - 1, true};
  bench.notices.inform("Added step " + std::to_string(lesson.steps.size()) + " to " + path);
}

/// Empty where the result is on show, or on its way.
std::string why_no_result(const Workbench& bench) {
  const Results& results = bench.results();
  if (bench.scene.setup != bench.requests.save_result_of)
    return "the scene changed before its result was ready";
  if (bench.shows_stand_in()) return "the scene's own picture could not be opened";
  if (!results.has_picture || results.is_current) return {};
  if (results.job_error) return "the kernel cannot run, so there is no result";
  return results.wanted && !results.wanted->plan.refusal.empty()
             ? "the launch was refused, so there is no result"
             : "the launch has not run, so there is no result";
}

}  // namespace

void show_scene(Workbench& bench, const Scene& scene) {
  bench.scene = scene;
  bench.files.missing = bench.files.missing_a = std::nullopt;
  bench.files.playlist.clear();
  bench.files.opening.clear();
  bench.playback = {};
  bench.sought.reset();
  bench.session.reload_card();
  bench.session.reload_kernel();
  bench.mode.stepper_presses = 0;
  bench.session.program().trust("");  // a scene may bring another text under the same name
  bench.panels.chosen.clear();
  for (const PanelKind& kind : bench.panels.kinds()) bench.panels.at(kind.panel)->start_scene();
}

void open_paths(Workbench& bench, const std::vector<std::string>& paths) {
  end_welcome(bench);
  std::vector<std::string> images;
  if (std::ranges::none_of(paths, is_document_path)) remember_scene(bench);
  std::vector<std::string> plain;
  std::ranges::transform(paths, std::back_inserter(plain), plain_path);
  open_program_among(bench, plain);
  for (const std::string& path : plain) {
    if (is_kernel_path(path)) {
      if (!open_exercise_file(bench, path)) open_kernel(bench, path);
    } else {
      is_document_path(path) ? open_document(bench, path) : images.push_back(path);
    }
  }
  if (images.empty()) return;
  bench.files.playlist = images;
  bench.files.playlist_index = 0;
  open_image(bench, images.front());
}

void step_playlist(Workbench& bench, int by) {
  const auto count = static_cast<int>(bench.files.playlist.size());
  if (count < 2) return;
  bench.files.playlist_index = (bench.files.playlist_index + by + count) % count;
  open_image(bench, bench.files.playlist[bench.files.playlist_index]);
}

void finish_opening(Workbench& bench) {
  const Results& results = bench.results();
  // The results are of the scene as it was before this frame's changes.
  const Job* job = results.wanted.get();
  const Setup& setup = bench.scene.setup;
  if (bench.files.opening.empty() || job == nullptr) return;
  const bool is_asked_for =
      setup.source.image == bench.files.opening || setup.kernel.path == bench.files.opening;
  const bool has_come = job->picture->request().image == bench.files.opening ||
                        job->setup.kernel.path == bench.files.opening;
  if (is_asked_for && (!has_come || results.load_progress)) return;
  if (is_asked_for) {
    bench.scene.view.zoom = 0;
    bench.scene.view.pixel.reset();
  }
  bench.files.opening.clear();
}

void open_lesson(Workbench& bench, const Document& lesson) {
  remember_scene(bench);
  bench.lecture = {lesson};
  end_welcome(bench);
  show_scene(bench, bench.lecture->step().scene);
}

void step_lesson(Workbench& bench, int by) {
  Lecture& lecture = *bench.lecture;
  if (by > 0 && lecture.asking()) {
    lecture.revealed = true;
    return;
  }
  if (std::exchange(lecture.finished, false)) {
    if (by > 0) open_lesson(bench, *lecture.next_lesson());
    return;
  }
  lecture.finished = by > 0 && lecture.at_end() && lecture.next_lesson() != nullptr;
  const int index = lecture.index + by;
  if (index < 0 || index >= std::ssize(lecture.lesson.steps)) return;
  const Setup& setup = bench.scene.setup;
  if (setup.has_kernel() && setup.kernel.path != lecture.step().scene.setup.kernel.path) {
    remember_scene(bench);  // the user has opened a kernel during this step
  }
  lecture.index = index;
  lecture.revealed = by < 0;
  show_scene(bench, lecture.step().scene);
}

void start_dialog(Workbench& bench, FileDialog::Aim aim) {
  if (aim == FileDialog::Aim::SavePanel && bench.open_panel() == nullptr)
    return bench.notices.inform("Open a panel first.");
  if (aim == FileDialog::Aim::ExportHandout && !bench.lecture)
    return bench.notices.inform("Open a lesson first.");
  const OpenKernel* kernel = aim == FileDialog::Aim::SaveKernel ? bench.editing.current() : nullptr;
  const fs::path folder = kernel != nullptr && !kernel->copy.is_draft() && !bench.exercises.attempt
                              ? fs::path(kernel->copy.path()).parent_path()
                              : fs::path(bench.settings.folder);
  bench.sheets.dialog.emplace(aim, folder, suggested_name(bench, aim));
}

void finish_dialog(Workbench& bench, const std::string& path) {
  bench.settings.folder = bench.sheets.dialog->folder().string();
  try {
    switch (bench.sheets.dialog->aim()) {
      case FileDialog::Aim::Open:
        open_paths(bench, {path});
        break;
      case FileDialog::Aim::SaveResult:
        bench.requests.save_result_to = path;
        bench.requests.save_result_of = bench.scene.setup;
        break;
      case FileDialog::Aim::SaveScene:
        save_scene(path, bench.explicit_scene());
        bench.notices.inform("Saved " + path);
        break;
      case FileDialog::Aim::SaveKernel:
        save_kernel_as(bench, path);
        break;
      case FileDialog::Aim::SavePicture:
        bench.requests.save_part_to = {Part::Picture, path};
        break;
      case FileDialog::Aim::SavePanel:
        bench.requests.save_part_to = {Part::Panel, path};
        break;
      case FileDialog::Aim::ExportHandout:
        bench.requests.export_handout_to = path;
        bench.requests.handout_has_answers = bench.sheets.dialog->has_answers();
        break;
      case FileDialog::Aim::AddStep:
        add_step(bench, path);
        break;
    }
    bench.sheets.dialog.reset();
  } catch (const std::runtime_error& error) {
    bench.sheets.dialog->refuse(error.what());  // it stays open, with whatever was typed
  }
}

std::optional<std::string> take_result_to_save(Workbench& bench) {
  std::string& path = bench.requests.save_result_to;
  if (path.empty()) return {};
  if (const std::string why = why_no_result(bench); !why.empty()) {
    bench.notices.complain(std::exchange(path, {}) + " is not saved: " + why + ".");
    return {};
  }
  const Results& results = bench.results();
  // A mistake's picture is finished by its check, which marks the damage.
  if (!results.has_picture ||
      (results.job()->origin.kind == Origin::Kind::Mistake && !results.settled))
    return {};
  return std::exchange(path, {});
}

void report_session_problems(Workbench& bench) {
  Scene& scene = bench.scene;
  const PictureSource named = scene.setup.source;
  const PictureSource named_a = scene.a ? scene.a->source : PictureSource{};
  const SessionProblems problems = bench.session.take_problems();
  for (const std::string& message : problems.messages) bench.notices.complain(message);
  problems.restore_pictures(scene);
  // An image that was opened by itself is simply refused.
  if (scene.setup.source != named && std::ranges::count(bench.files.playlist, named.image) == 0) {
    bench.files.missing = {named, scene.setup.source};
  }
  if (scene.a && scene.a->source != named_a) bench.files.missing_a = {named_a, scene.a->source};
}

void remark_on_picture(Workbench& bench, std::weak_ptr<const Picture>& last) {
  const Job* job = bench.results().job();
  if (job == nullptr || last.lock() == job->picture) return;
  last = job->picture;
  if (const auto& [text, offers_stretch] = job->picture->remark(); !text.empty()) {
    bench.notices.inform(job->picture->name() + ": " + text +
                         (offers_stretch
                              ? " Tick Stretch in the controls to spread that from black to white."
                              : ""));
  }
}

void save_frame(Workbench& bench) {
  const fs::path folder = data_folder() / "frames";
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    return bench.notices.complain("Cannot make " + folder.string() + ": " + error.message());
  const auto now = std::chrono::system_clock::now();
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  const std::tm local = local_time(seconds);
  std::array<char, 40> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y-%m-%d-%H%M%S-", &local);
  bench.requests.save_frame_to =
      (folder / (stamp.data() + std::to_string(1000 + milliseconds).substr(1) + ".png")).string();
}

void end_welcome(Workbench& bench) {
  if (std::exchange(bench.mode.welcoming, false)) bench.settings.welcomed = true;
}

void pick_card(Workbench& bench, const std::string& card) {
  bench.scene.card = bench.settings.card = card;
  bench.session.reload_card();
}

}  // namespace wg
