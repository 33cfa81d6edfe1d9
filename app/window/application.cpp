// The window's loop: events, panels, pipeline, drawing.
#include "window/application.hpp"

#include <cstdlib>
#include <fstream>

#include "display/compositor.hpp"
#include "engine/injection.hpp"
#include "image/save.hpp"
#include "platform/atomic_file.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/shell/interface.hpp"
#include "ui/shell/shortcuts.hpp"
#include "ui/shell/status.hpp"
#include "ui/state/exercises.hpp"
#include "ui/state/files.hpp"
#include "ui/state/kernel_files.hpp"
#include "window/handout.hpp"
#include "window/pacing.hpp"

namespace wg {
namespace {

class Application {
 public:
  Application(const WindowOptions& options, Window::Visibility visibility)
      : options_(options), visibility_(visibility) {
    std::string problem;
    saved_settings_ = bench_.settings = load_settings(problem);
    if (!problem.empty()) bench_.notices.inform(problem);
    for (const std::string& warning : options.warnings) bench_.notices.inform(warning);
    bench_.scene = options.scene;
    bench_.files.playlist = options.images;
    bench_.lecture = options.lecture;
    bench_.mode.presenting = options.present;
    bench_.mode.controls_shown = !options.present;
    bench_.mode.welcoming = options.is_bare && !options.exercise && !bench_.settings.welcomed &&
                            !options.present && options_.screenshot.empty();
    bench_.exercises.wake = Window::wake;
    if (options.trusts_program) session_.program().trust(options.scene.setup.kernel.path);
    if (options.exercise) {
      start_exercise(bench_, options.exercise);
    } else if (const Scene& scene = options.scene; scene.setup.has_kernel() && !scene.a) {
      open_exercise_file(bench_, scene.setup.kernel.path);
    }
    if (!editing_.set_aside().empty() && !options.present && options_.screenshot.empty()) {
      bench_.notices.inform("Unsaved changes to " + editing_.set_aside().front().name() +
                            " were recovered. They are in the Source panel (K).");
    }
  }

  void run() {
    const Scene at_start = bench_.scene;
    while (!bench_.requests.quit) {
      const WindowEvents events = window_.wait(
          window_.minimised() ? -1 : editing_.patience_s(pacing_.patience_s(activity())));
      if (!events.dropped.empty()) open_paths(bench_, events.dropped);
      if (window_.take_close_request()) {
        ask_to_quit(bench_);
        if (bench_.sheets.asks_before_quitting) window_.restore();
        pacing_.ask_for_frames();
      }
      if (window_.minimised()) {
        session_.update(bench_.scene, {.minimised = true});
        tell_of_problems();
      } else {
        draw_frame(events);
      }
      release_memory_after_work();
    }
    if (const std::string& path = bench_.requests.save_result_to; !path.empty()) {
      options_.warn(path + " is not saved: its result was not ready.");
    }
    if (options_.screenshot.empty()) keep_scene_for_next_run(bench_, at_start);
  }

  void write_handout(const std::string& path, bool has_answers,
                     const std::function<void(double)>& progress) {
    saved_settings_ = bench_.settings = {.light = true, .card = bench_.settings.card};
    Camera pages = camera(handout_frame, 60'000);
    write_file_atomically(
        path, handout_html(make_handout(bench_, pages, has_answers, progress, options_.warn)));
  }

 private:
  Camera camera(const Offscreen& frame, double patience_ms) {
    const auto draw = [this] {
      draw_frame({});
      return pacing_.at_rest();
    };
    return {window_, bench_, draw, frame, patience_ms};
  }

  Image picture_of(Part part) {
    bench_.notices.clear();
    Image image = camera(slide_frame(window_), 3000).take(part);
    owes_picture_ = false;  // the compositor's is the camera's until the next frame
    pacing_.ask_for_frames();
    return image;
  }

  /// Each thread's heap would otherwise stay as large as that thread's largest piece of work.
  void release_memory_after_work() {
    constexpr double least_gap_ms = 2000;
    if (!bench_.results().settled) has_worked_ = true;
    const bool is_idle = bench_.results().settled && pacing_.at_rest() && !ImGui::IsAnyMouseDown();
    if (!has_worked_ || !is_idle || ms_since(last_release_) < least_gap_ms) return;
    release_free_memory();
    has_worked_ = false;
    last_release_ = Clock::now();
  }

  bool is_measuring() const {
    const std::optional<Times>& times = bench_.results().times;
    return times && !times->is_steady && !bench_.mode.paused;
  }

  Pacing::Activity activity() const {
    if (bench_.playback.playing || stepper_is_playing(bench_) || ImGui::IsAnyMouseDown()) {
      return Pacing::Activity::Moving;
    }
    const Results& results = bench_.results();
    const bool waiting = !results.settled || bench_.sheets.dialog || bench_.notices.saving() ||
                         !bench_.notices.shown().empty() || !options_.screenshot.empty();
    return is_measuring() || waiting ? Pacing::Activity::Ticking : Pacing::Activity::Still;
  }

  void draw_frame(const WindowEvents& events) {
    const auto start = Clock::now();
    const Extent size = window_.framebuffer_size();
    const int revision = screen_.revision();
    const std::pair was{bench_.results().settled, is_measuring()};
    const float density = window_.density();
    prepare_theme(
        bench_, window_.ui_scale(),
        {static_cast<float>(size.width) / density, static_cast<float>(size.height) / density});
    bench_.viewport.density = density;
    imgui_.begin_frame();
    draw_interface(bench_, parts_, events.keys, events.strokes);

    const auto before_pipeline = Clock::now();
    const Job* laid_out_for = bench_.results().job();
    const Extent old_size = laid_out_for != nullptr ? laid_out_for->layout.size : Extent{0, 0};
    session_.update(bench_.scene, requested_results(bench_));
    const double pipeline_ms = ms_since(before_pipeline);
    const Job* job = bench_.results().job();
    // The panels are on the move, or placed a picture of another size: this frame would jump.
    const bool misplaced =
        (job != nullptr && job->layout.size != old_size) || parts_.is_rearranging();

    const auto before_canvas = Clock::now();
    canvas_.update(canvas_state_of(bench_));
    const double canvas_ms = ms_since(before_canvas);
    const bool painted = compositor_.paint(canvas_, imgui_, size);
    if (events.exposed) compositor_.distrust_window();
    owes_picture_ = owes_picture_ || painted || events.exposed;
    pacing_.note_frame(painted ? std::optional(ms_since(start) - pipeline_ms) : std::nullopt,
                       ImGui::IsAnyMouseDown());
    if (screen_.revision() != revision && job != nullptr) {
      pacing_.note_change(*bench_.results().shown, canvas_ms);
    }
    if (events.any) pacing_.note_input();
    bench_.display.has_queued_input = ImGuiBackend::has_queued_input();
    if (events.any || bench_.display.has_queued_input || misplaced || theme_.has_moved ||
        screen_.revision() != revision ||
        was != std::pair{bench_.results().settled, is_measuring()}) {
      pacing_.ask_for_frames();
    }
    update_facts();
    tell_of_problems();
    if (window_.offscreen()) return;
    carry_out_requests();
    const bool presents = !misplaced && std::exchange(owes_picture_, false);
    if (presents) compositor_.present(window_);
    if (!parts_.is_rearranging()) write_status();
    if (!presents) Pacing::wait_as_for_a_swap(start);
  }

  void update_facts() {
    DisplayFacts& facts = bench_.display;
    pacing_.report(facts);
    facts.largest_difference = canvas_.largest_difference();
    const Job* job = bench_.results().job();
    std::string title = "warpglass";
    if (const Setup& setup = bench_.scene.setup; setup.has_program()) {
      title += " - " + std::filesystem::path(setup.kernel.path).filename().string();
    } else if (job != nullptr && job->setup.has_kernel()) {
      title += " - " + job->family();
    }
    if (job != nullptr && !job->picture->request().image.empty())
      title += " - " + job->picture->name();
    window_.set_title(title);
    window_.set_full_screen(bench_.mode.presenting);
    const PixelBuffer* buffer = screen_.buffer(Layer::Result);
    if (buffer == nullptr || !bench_.viewport.shows_values()) return;
    const RequestedResults seen = requested_results(bench_);
    const auto within = [size = buffer->size()](Point pixel) {
      return Point{clamp_index(pixel.x, size.width), clamp_index(pixel.y, size.height)};
    };
    const Point first = facts.patch_corner = within(seen.first_visible);
    const Point last = within(seen.last_visible);
    facts.patch = buffer->read(first, {last.x - first.x + 1, last.y - first.y + 1});
  }

  void tell_of_problems() {
    Notices& notices = bench_.notices;
    report_session_problems(bench_);
    remark_on_picture(bench_, remarked_on_);
    const Results& results = bench_.results();
    if (!results.why_no_gpu.empty() && !session_.machine()->card() &&
        !std::exchange(told_of_no_gpu_, true)) {
      options_.warn(std::string("Using the ") + (results.times ? "cpu engine. " : "emulator. ") +
                    results.why_no_gpu);
    }
    std::string& why = bench_.display.why_no_interop;
    if (screen_.why_no_interop().empty()) why.clear();
    const bool copies = results.shown && results.shown->rendered.engine == EngineKind::Gpu &&
                        !results.shown->interop;
    // Interop also ends when CUDA does, and that has a message of its own.
    if ((copies || !screen_.interop_has_worked()) && why != screen_.why_no_interop()) {
      why = screen_.why_no_interop();
      const std::string words = "Using the host-copy route. " + why;
      options_.warn(words);
      // The timing overlay names the route anyway, and a slide should stay clear.
      if (!bench_.lecture && options_.screenshot.empty()) notices.inform(words);
    }
    notices.update();
  }

  void save_in_background(const std::string& path, Image image) {
    bench_.notices.report_on(path, [path, image = std::move(image)] { save_image(path, image); });
  }

  void carry_out_requests() {
    Requests& requests = bench_.requests;
    const PixelBuffer* result = screen_.buffer(Layer::Result);
    try {
      if (const std::optional<std::string> path = take_result_to_save(bench_)) {
        save_in_background(*path, result->read({}, result->size()));
      }
      if (const std::string path = std::exchange(requests.save_frame_to, {}); !path.empty()) {
        save_in_background(path, window_.capture());
      }
      if (const auto request = std::exchange(requests.save_part_to, std::nullopt)) {
        save_in_background(request->second, picture_of(request->first));
      }
      if (const std::string path = std::exchange(requests.export_handout_to, {});
          !path.empty() && bench_.lecture) {
        bench_.notices.report_on(
            path,
            [path, lesson = bench_.lecture->lesson.name, has_answers = requests.handout_has_answers,
             make = options_.export_handout] { make(lesson, path, has_answers); });
      }
      if (saved_settings_ != bench_.settings) {
        save_settings(bench_.settings, std::exchange(saved_settings_, bench_.settings));
      }
    } catch (const std::exception& error) {
      bench_.notices.complain(error.what());
    }
    if (!options_.screenshot.empty()) take_screenshot();
  }

  /// Once all is in; or, where tracing and measuring take long, with the picture and what there is.
  void take_screenshot() {
    constexpr double patience_ms = 20'000;
    const Results& results = bench_.results();
    if (!results.has_picture) waiting_since_ = Clock::now();
    const bool is_grading = bench_.exercises.attempt && bench_.exercises.attempt->is_busy;
    if (!(results.settled && !is_grading && pacing_.at_rest()) &&
        ms_since(waiting_since_) < patience_ms)
      return;
    save_image(options_.screenshot, options_.screenshot_part ? picture_of(*options_.screenshot_part)
                                                             : window_.capture());
    bench_.requests.quit = true;
    if (results.job_error) throw KernelError(results.job_error->diagnostics);
    if (const RanProgramPtr& ran = results.program.latest; ran && !ran->has_started()) {
      throw std::runtime_error(
          ran->run.faults.empty()
              ? "this system cannot confine the program; if you trust it, add --trust"
              : to_text(ran->run.faults.front()));
    }
    if (results.wanted) require_shown(*results.wanted);
    if (results.held_back && !results.held_back->failure.empty())
      throw std::runtime_error(results.held_back->failure);
    if (bench_.files.missing || bench_.files.missing_a) {
      throw std::runtime_error("the screenshot does not show the scene's own picture");
    }
    const std::string& image = bench_.files.playlist.empty() ? "" : bench_.files.playlist.front();
    if (!image.empty() && bench_.scene.setup.source.image != image) {
      throw std::runtime_error("the screenshot does not show " + image);
    }
  }

  void write_status() {
    const char* path = std::getenv("WARPGLASS_STATUS");
    if (path == nullptr) return;
    const std::string draft = std::string(path) + ".new";
    std::ofstream(draft) << status_json(bench_, ++frames_, pacing_.at_rest());
    std::error_code ignored;
    std::filesystem::rename(draft, path, ignored);
  }

  const WindowOptions& options_;
  Window::Visibility visibility_;
  // In the order in which they must start; they end in reverse. The pixel buffers outlive the
  // pipeline that writes them, and the window outlives everything that OpenGL owns.
  Window window_{visibility_};
  ImGuiBackend imgui_{window_};
  Theme theme_;
  GlScreen screen_{injection_from_environment()};
  Canvas canvas_{screen_};
  Compositor compositor_;
  Session session_{screen_, GlScreen::limits(), open_machine_device, Window::wake};
  Editing editing_{visibility_ == Window::Visibility::Hidden ? "" : state_folder() / "recovery",
                   Window::wake};
  Workbench bench_{session_, editing_, PanelSet(panel_kinds()), make_shortcuts()};
  WindowParts parts_;

  Pacing pacing_;
  Settings saved_settings_;
  std::weak_ptr<const Picture> remarked_on_;
  Clock::time_point waiting_since_ = Clock::now();
  Clock::time_point last_release_ = Clock::now();
  bool has_worked_ = false;
  std::int64_t frames_ = 0;
  bool owes_picture_ = false;
  bool told_of_no_gpu_ = false;
};

}  // namespace

void show_window(const WindowOptions& options) {
  Application(options, Window::Visibility::Shown).run();
}

void write_handout(const WindowOptions& options, const std::string& path, bool has_answers,
                   const std::function<void(double)>& progress) {
  Application(options, Window::Visibility::Hidden).write_handout(path, has_answers, progress);
}

}  // namespace wg
