#include "window/handout.hpp"

#include "image/save.hpp"
#include "ui/shell/lesson_figures.hpp"
#include "ui/state/files.hpp"
#include "window/handout_code.hpp"

namespace wg {
namespace {

HandoutFigure figure_of(const Image& image, const std::string& description) {
  const auto units = [](int pixels) {
    return static_cast<int>(static_cast<float>(pixels) / handout_frame.density);
  };
  return {png_bytes(image), {units(image.size.width), units(image.size.height)}, description};
}

HandoutStep handout_step(Workbench& bench, Camera& camera,
                         const std::function<void(const std::string&)>& warn) {
  const Step& step = bench.lecture->step();
  const std::string name = "step " + std::to_string(bench.lecture->index + 1);
  const int problems = bench.notices.problems();
  bench.notices.clear();
  if (!camera.wait_for_results())
    warn("warning: " + name + " is shown before all its results are in");
  if (bench.notices.problems() > problems) {
    throw std::runtime_error(
        name + " cannot be shown" +
        (bench.notices.shown().empty() ? "" : ": " + bench.notices.shown().back().text));
  }
  HandoutStep page{step.title, fill_in_figures(bench, step.text),
                   fill_in_figures(bench, step.question),
                   bench.lecture->revealed ? fill_in_figures(bench, step.answer) : ""};
  if (!step.has_scene) return page;
  page.listings = listings_of(bench);
  page.has_picture_beside_code = is_code_in_front(bench);
  if (camera.shows(Part::Picture)) {
    page.figures.push_back(figure_of(camera.take(Part::Picture), "The picture of " + name));
  }
  if (camera.shows(Part::Panel) && !is_code_in_front(bench)) {
    page.figures.push_back(figure_of(camera.take(Part::Panel), "The panel of " + name));
  }
  return page;
}

std::string handout_footer(const Workbench& bench) {
  const Machine* machine = bench.session.machine();
  const bool has_gpu = machine != nullptr && machine->card();
  return "Made with warpglass " WG_VERSION " on " +
         (has_gpu
              ? machine->card()->name + " and " + cpu_name() + "."
              : cpu_name() + ", with no GPU: any GPU time is recorded or estimated, as marked.");
}

}  // namespace

Handout make_handout(Workbench& bench, Camera& camera, bool has_answers,
                     const std::function<void(double)>& progress,
                     const std::function<void(const std::string&)>& warn) {
  const Document lesson = bench.lecture->lesson;
  Handout handout{lesson.title};
  std::vector<HandoutListing> printed;
  for (int index = 0; index < std::ssize(lesson.steps); ++index) {
    progress(index / static_cast<double>(lesson.steps.size()));
    bench.lecture = {lesson, index, has_answers};
    show_scene(bench, lesson.steps[index].scene);
    handout.steps.push_back(handout_step(bench, camera, warn));
    // Several steps may be about one listing, which is printed once.
    std::vector<HandoutListing>& listings = handout.steps.back().listings;
    if (listings.empty()) continue;
    if (std::exchange(printed, listings) == listings) listings.clear();
  }
  handout.footer = handout_footer(bench);
  return handout;
}

}  // namespace wg
