#include "ui/shell/status.hpp"

#include <nlohmann/json.hpp>

#include "scene/fields.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

using Json = nlohmann::ordered_json;

template <class Owner>
void add_fields(const std::vector<Field<Owner>>& fields, const Owner& owner, Json& json) {
  for (const Field<Owner>& field : fields) {
    if (const auto value = field.get(owner)) json[field.spec.name] = value_text(*value);
  }
}

}  // namespace

std::string status_json(const Workbench& bench, std::int64_t frame, bool at_rest) {
  const Results& results = bench.results();
  const Viewport& viewport = bench.viewport;
  const ImVec2 origin = viewport.to_screen(0, 0);
  Json json{{"frame", frame},
            {"settled", results.settled && at_rest && !bench.editing.is_typing()},
            {"text", theme().shown_text},
            {"scrolling", theme().scrolling},
            {"problems", bench.notices.problems()},
            {"origin", {origin.x, origin.y}},
            {"zoom", viewport.zoom},
            {"scale", theme().scale},
            {"code_letter", {text_size("m", Font::Source).x, theme().fonts.size(Font::Source)}},
            {"paused", bench.mode.paused},
            {"presenting", bench.mode.presenting},
            {"typing", ImGui::GetIO().WantTextInput},
            {"queued", bench.display.has_queued_input},
            {"frame_ms", bench.display.frame_ms},
            {"change_ms", bench.display.change_ms},
            {"frames_a_second", bench.display.frames_a_second},
            {"scene",
             {{"image", bench.scene.setup.source.image},
              {"kernel-file", bench.scene.setup.kernel.path},
              {"set", bench.scene.setup.kernel.overrides}}}};
  add_fields(setup_fields(), bench.scene.setup, json["scene"]);
  add_fields(view_fields(), bench.scene.view, json["scene"]);
  for (const auto& [id, box] : theme().controls)
    json["controls"][id] = {box.x, box.y, box.z, box.w};
  if (results.shown) {
    json["shown"] = results.job()->key;
    json["engine"] = engine_name(results.shown->rendered.engine);
    json["delivery_ms"] = results.shown->delivery_ms;
    json["route"] = route_name(*results.shown);
  }
  if (results.check) {
    json["faults"] = Json::array();
    for (const Finding& fault : results.check->faults)
      json["faults"].push_back({kind_name(fault.kind), fault.line});
  }
  if (const RanProgramPtr& ran = results.program.latest) {
    json["faults"] = Json::array();
    for (const Finding& fault : ran->run.faults)
      json["faults"].push_back({kind_name(fault.kind), fault.line});
  }
  if (bench.scene.setup.has_program()) {
    const auto& launch = results.program.launch;
    json["program"] = {{"busy", results.program.is_busy()},
                       {"launch", launch ? launch->number : 0}};
    if (const RanProgramPtr& ran = results.program.ran) {
      json["program"]["output"] = ran->run.output.substr(0, 2000);
      json["program"]["exit"] = ran->run.exit_code.value_or(-1);
    }
  }
  if (const OpenKernel* kernel = bench.editing.current()) {
    constexpr std::size_t most_bytes = 20'000;
    json["editor"] = {{"text", kernel->copy.text().substr(0, most_bytes)},
                      {"dirty", kernel->copy.is_dirty()}};
  }
  json["measuring"] = results.times && !results.times->is_steady;
  if (results.times) json["kernel_ms"] = results.times->kernel.median_ms;
  if (results.inspection)
    json["inspected"] = {results.inspection->pixel.x, results.inspection->pixel.y};
  if (const Attempt* attempt = bench.exercises.attempt.get()) {
    json["exercise"] = {{"name", attempt->exercise->name}, {"graded", attempt->is_current}};
  }
  if (bench.lecture) {
    json["lesson"] = {{"name", bench.lecture->lesson.name},
                      {"step", bench.lecture->index + 1},
                      {"asking", bench.lecture->asking()},
                      {"at_end", bench.lecture->at_end()}};
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace wg
