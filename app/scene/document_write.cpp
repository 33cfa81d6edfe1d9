#include <nlohmann/json.hpp>

#include "compile/source_file.hpp"
#include "model/cards.hpp"
#include "platform/atomic_file.hpp"
#include "scene/document.hpp"
#include "scene/fields.hpp"
#include "scene/json_parse.hpp"
#include "scene/json_text.hpp"
#include "scene/paths.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

using OrderedJson = nlohmann::ordered_json;
namespace fs = std::filesystem;

template <class Owner>
void write_fields(const std::vector<Field<Owner>>& fields, const Owner& owner, OrderedJson& json) {
  for (const Field<Owner>& field : fields) {
    const std::optional<Value> value = field.get(owner);
    if (!value) continue;
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (std::is_same_v<T, Extent> || std::is_same_v<T, Dim3>) {
            json[field.spec.name] = value_text(held);
          } else {
            json[field.spec.name] = held;
          }
        },
        *value);
  }
}

/// Only the folders are resolved: a link to the file keeps its own name.
std::string seen_from(const std::string& document, const std::string& path) {
  if (is_web_address(path)) return path;
  const fs::path file = fs::absolute(path);
  const fs::path folder = fs::relative(file.parent_path(), fs::absolute(document).parent_path());
  if (folder.empty()) return file.generic_string();  // it is on another drive
  const std::string seen = (folder / file.filename()).lexically_normal().generic_string();
  return plain_path(seen) == seen ? seen : "./" + seen;  // a folder may be named "~"
}

/// Where the file has the text, the scene follows the file.
bool has_own_text(const KernelChoice& kernel) {
  try {
    return kernel.text && kernel.text != read_source_file(kernel.path).text;
  } catch (const KernelError&) {
    return true;
  }
}

void write_program(const Setup& setup, const std::string& path, OrderedJson& json) {
  const ProgramChoice& program = setup.program;
  json["file"] = seen_from(path, setup.kernel.path);
  if (has_own_text(setup.kernel)) json["text"] = *setup.kernel.text;
  for (const std::string& source : program.with) json["with"].push_back(seen_from(path, source));
  if (!program.flags.empty()) json["flags"] = program.flags;
  if (!program.arguments.empty()) json["arguments"] = program.arguments;
  if (!program.input.empty()) json["input"] = program.input;
  if (program.timeout_s != 0) json["timeout"] = program.timeout_s;
  if (program.launch != 0) json["launch"] = program.launch;
  if (!program.allocation.empty()) json["allocation"] = program.allocation;
  for (const auto& [name, format] : program.formats) {
    if (format == MemoryFormat{}) continue;
    OrderedJson& entry = json["formats"][name];
    if (!format.type.empty()) entry["type"] = format.type;
    if (format.width) entry["width"] = *format.width;
    if (format.drawing != MemoryDrawing::Auto)
      entry["drawing"] = memory_drawing_names.at(static_cast<std::size_t>(format.drawing));
  }
}

void write_setup(const Setup& setup, const std::string& path, OrderedJson& json) {
  if (!setup.source.image.empty()) json["image"] = seen_from(path, setup.source.image);
  if (setup.has_program()) {
    write_program(setup, path, json["program"]);
  } else if (setup.has_kernel()) {
    json["kernel-file"] = seen_from(path, setup.kernel.path);
    if (has_own_text(setup.kernel)) json["kernel-text"] = *setup.kernel.text;
    if (!setup.kernel.overrides.empty()) json["set"] = setup.kernel.overrides;
  }
  write_fields(setup_fields(), setup, json);
}

void write_scene(const Scene& scene, const std::string& path, OrderedJson& json) {
  write_setup(scene.setup, path, json);
  if (!scene.card.empty()) {
    json["card"] = is_card_path(scene.card) ? seen_from(path, scene.card) : scene.card;
  }
  // With no `canvas`, a program would open in its own layout.
  if (scene.setup.has_program()) json["canvas"] = OrderedJson::object();
  if (scene.view != View{}) write_fields(view_fields(), scene.view, json["canvas"]);
  if (scene.a) write_setup(*scene.a, path, json["a"]);
}

std::string dump(const OrderedJson& json, const std::string& path) {
  try {
    return json.dump(2);
  } catch (const OrderedJson::type_error&) {
    throw DocumentError(path + ": a file's path is not UTF-8, which JSON needs; rename it");
  }
}

OrderedJson step_json(const Step& step, const std::string& path) {
  OrderedJson json{{"title", step.title}, {"text", step.text}};
  if (!step.question.empty()) json["question"] = step.question;
  if (!step.answer.empty()) json["answer"] = step.answer;
  if (step.has_scene) write_scene(step.scene, path, json["scene"]);
  return json;
}

/// The text of the lesson at `path`, with a list of steps where it is new or has nothing else.
std::string lesson_text(const std::string& path) {
  std::error_code ignored;
  std::string text = fs::exists(path, ignored) ? read_document_text(path) : "";
  if (is_blank(text)) {
    const OrderedJson lesson{{"version", format_version},
                             {"title", fs::path(path).stem().string()},
                             {"steps", OrderedJson::array()}};
    return dump(lesson, path) + "\n";
  }
  nlohmann::json json;
  try {
    json = parse_json(text);
  } catch (const std::runtime_error& error) {
    throw DocumentError(path + ": " + error.what());
  }
  const auto steps = json.find("steps");
  if (steps != json.end() && steps->is_array()) return text;
  if (json.is_object() && json.size() == json.count("version") + json.count("title")) {
    return text.insert(start_of_members(text), json.empty() ? "\"steps\": []" : "\"steps\": [],");
  }
  parse_document(text, path, {});
  throw DocumentError(path + ": this is a scene, not a lesson; choose another name");
}

}  // namespace

void save_scene(const std::string& path, const Scene& scene) {
  OrderedJson json{{"version", format_version}};
  write_scene(scene, path, json);
  write_file_atomically(path, dump(json, path) + "\n");
}

std::string scene_json(const Scene& scene, const std::string& path) {
  OrderedJson json;
  write_scene(scene, path, json);
  return dump(json, path);
}

void save_lesson(const std::string& path, const Document& lesson) {
  OrderedJson json{{"version", format_version}, {"title", lesson.title}};
  for (const Step& step : lesson.steps) json["steps"].push_back(step_json(step, path));
  write_file_atomically(path, dump(json, path) + "\n");
}

void append_step(const std::string& path, const Step& step) {
  const OrderedJson json = step_json(step, path);
  std::string text = lesson_text(path);
  const std::size_t end = end_of_last_step(text);
  const bool is_first = text[end - 1] == '[';
  const std::string line_end = text.find('\r') == std::string::npos ? "\n" : "\r\n";
  std::string added = is_first ? "" : ",";
  for (const char letter : "\n" + dump(json, path)) {
    added += letter == '\n' ? line_end + "    " : std::string{letter};
  }
  text.insert(end, is_first ? added + line_end + "  " : added);
  if (text.size() > max_document_bytes) {
    throw DocumentError(path + ": the lesson would pass 16 MiB, and no longer open");
  }
  parse_document(text, path, {});  // a faulty lesson is left as it is
  write_file_atomically(path, text);
}

}  // namespace wg
