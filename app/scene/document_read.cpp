#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/spelling.hpp"
#include "model/cards.hpp"
#include "scene/document.hpp"
#include "scene/fields.hpp"
#include "scene/json_parse.hpp"
#include "scene/paths.hpp"
#include "scene/program_choice.hpp"
#include "scene/values.hpp"

namespace wg {

namespace {

namespace fs = std::filesystem;

/// One JSON object, which knows its place in the file and the keys that nobody asked for.
class Object {
 public:
  Object(const nlohmann::json& json, std::string place) : json_(json), place_(std::move(place)) {
    if (!json.is_object()) {
      throw OptionError(place_.empty() ? "the top level" : place_,
                        std::string("expected an object { ... }, found ") + json.type_name());
    }
  }

  std::string place_of(const std::string& key) const {
    return place_.empty() ? key : place_ + "." + key;
  }

  /// A null counts as absent. Each `key` must outlive this object.
  const nlohmann::json* find(std::string_view key) {
    asked_.push_back(key);
    const auto found = json_.find(key);
    return found == json_.end() || found->is_null() ? nullptr : &*found;
  }

  std::string text(const char* key) {
    const nlohmann::json* value = find(key);
    if (value == nullptr) return {};
    if (!value->is_string()) throw OptionError(place_of(key), "expected text in quotes");
    auto text = value->get<std::string>();
    if (text.find('\0') != std::string::npos) throw OptionError(place_of(key), "holds a NUL");
    return text;
  }

  /// A list of texts, or one alone.
  std::vector<std::string> texts(const char* key) {
    const nlohmann::json* value = find(key);
    if (value == nullptr || !value->is_array())
      return value ? std::vector{text(key)} : std::vector<std::string>();
    std::vector<std::string> all;
    for (const nlohmann::json& item : *value) {
      if (!item.is_string() || item.get<std::string>().find('\0') != std::string::npos)
        throw OptionError(place_of(key), "expected a list of texts in quotes");
      all.push_back(item.get<std::string>());
    }
    return all;
  }

  /// One text, or a list of its lines.
  std::string lines(const char* key) {
    const nlohmann::json* value = find(key);
    if (value == nullptr || !value->is_array()) return text(key);
    std::string joined;
    for (const std::string& line : texts(key)) joined += line + "\n";
    return joined;
  }

  /// `spec` names the key, and must outlive this object.
  std::optional<Value> value(const ParamSpec& spec) {
    const nlohmann::json* given = find(spec.name);
    try {
      return given ? std::optional(parse_value(spec, as_text(*given))) : std::nullopt;
    } catch (const OptionError& error) {
      throw DocumentError(place_of(error.what()));
    }
  }

  template <class Owner>
  void read_fields(const std::vector<Field<Owner>>& fields, Owner& owner) {
    for (const Field<Owner>& field : fields) {
      const nlohmann::json* value = find(field.spec.name);
      if (value == nullptr) continue;
      try {
        set_from_text(field, owner, as_text(*value));
      } catch (const OptionError& error) {
        throw DocumentError(place_of(error.what()));
      }
    }
  }

  void warn_of_unknown_keys(std::vector<std::string>& warnings) const {
    constexpr std::size_t most = 10;
    for (const auto& item : json_.items()) {
      if (warnings.size() > most) return;
      if (was_asked(item.key())) continue;
      warnings.push_back(warnings.size() == most ? "more unknown keys are ignored"
                                                 : "unknown key " + quoted(item.key()) +
                                                       " is ignored" + hint(item.key()));
    }
  }

  /// For a scene that has been read. Any program's file may have a version or a title.
  void require_a_known_key() const {
    std::vector<std::string> unknown;
    for (const auto& item : json_.items()) {
      const std::string& key = item.key();
      if (key == "version" || key == "title" || key == "card") continue;
      if (was_asked(key)) return;
      if (unknown.size() < 100) unknown.push_back(key);
    }
    if (unknown.empty()) return;
    const auto slip =
        std::ranges::find_if(unknown, [&](const auto& key) { return !hint(key).empty(); });
    const std::string& key = slip != unknown.end() ? *slip : unknown.front();
    throw DocumentError("this is no scene or lesson: it has only unknown keys, such as " +
                        quoted(key) + hint(key));
  }

  /// `//@` lines, as an object of values by key.
  void read_overrides(const char* key, Setup& setup) {
    const nlohmann::json* lines = find(key);
    if (lines == nullptr) return;
    const Object checked(*lines, place_of(key));
    for (const auto& item : lines->items()) {
      try {
        set_override(setup, item.key() + ": " + as_text(item.value()));
      } catch (const OptionError& error) {
        throw DocumentError(place_of(error.what()));
      }
    }
  }

 private:
  bool was_asked(std::string_view key) const {
    return std::ranges::find(asked_, key) != asked_.end();
  }

  std::string quoted(const std::string& key) const {
    return fmt::format("\"{:.100}\"", place_of(key));
  }

  std::string hint(const std::string& key) const {
    const auto is_key = [&](const Field<View>& field) { return field.spec.name == key; };
    if (was_asked("canvas") && std::ranges::any_of(view_fields(), is_key)) {
      return "; it belongs in \"canvas\"";
    }
    const std::string_view nearest = nearest_name(key, asked_);
    return nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest);
  }

  // [16, 16] is understood as "16x16".
  static std::string as_text(const nlohmann::json& value) {
    if (value.is_string()) return value.get<std::string>();
    const std::string text = value.dump();
    const bool is_list = value.is_array() && (value.size() == 2 || value.size() == 3);
    return is_list ? text.substr(1, text.size() - 2) : text;
  }

  const nlohmann::json& json_;
  std::string place_;
  std::vector<std::string_view> asked_;
};

class Reader {
 public:
  explicit Reader(fs::path folder) : folder_(std::move(folder)) {}

  Document read(const nlohmann::json& json) {
    Object top(json, "");
    // A later version may have other keys, and another program's "1.0.2" is best told by its keys.
    const nlohmann::json* version = top.find("version");
    if (version != nullptr && version->is_number()) check_version(*version);
    top.find("title");
    if (const nlohmann::json* steps = top.find("steps")) {
      document_.is_lesson = true;
      document_.title = top.text("title");
      lesson_card_ = read_card(top);
      if (!steps->is_array() || steps->empty()) {
        throw OptionError("steps", "expected a list [ ... ] of at least one step");
      }
      for (const nlohmann::json& step : *steps) {
        read_step({step, "steps[" + std::to_string(document_.steps.size()) + "]"});
      }
      top.warn_of_unknown_keys(document_.warnings);
    } else {
      document_.steps.push_back({.scene = read_scene(top)});
      top.require_a_known_key();
    }
    if (version != nullptr) check_version(*version);
    return std::move(document_);
  }

 private:
  static void check_version(const nlohmann::json& version) {
    if (version == format_version || version == std::to_string(format_version)) return;
    const bool newer = version.is_number() && version > format_version;
    throw OptionError("version", version.dump() +
                                     (newer ? " needs a newer warpglass" : " is not a version") +
                                     "; this one reads version " + std::to_string(format_version));
  }

  void read_kernel(Object& object, Setup& setup) const {
    const std::string path = object.text("kernel-file");
    if (object.find("kernel-text") != nullptr) setup.kernel.text = object.text("kernel-text");
    if (!path.empty() || setup.kernel.text) {
      setup.kernel.path = path_in(folder_, path.empty() ? "kernel.cu" : path);
    }
    object.read_overrides("set", setup);
    if (!setup.has_kernel() && !setup.kernel.overrides.empty()) {
      throw OptionError(object.place_of("set"), "needs a kernel-file");
    }
  }

  MemoryFormat read_format(Object object) {
    static const ParamSpec type{
        .name = "type", .initial = std::string(), .choices = names_of(element_types())};
    static const ParamSpec width{"width", "", "", 0, 0, INT32_MAX};
    static const ParamSpec drawing{
        .name = "drawing",
        .initial = std::string(),
        .choices = {memory_drawing_names.begin(), memory_drawing_names.end()}};
    MemoryFormat format;
    if (const auto value = object.value(type)) format.type = std::get<std::string>(*value);
    if (const auto value = object.value(width)) format.width = std::get<int>(*value);
    if (const auto value = object.value(drawing))
      format.drawing = static_cast<MemoryDrawing>(index_in(drawing.choices, *value));
    object.warn_of_unknown_keys(document_.warnings);
    return format;
  }

  void read_program(Object object, Setup& setup) {
    static const ParamSpec launch{"launch", "", "", 0, 0, 1e9};
    static const ParamSpec timeout{"timeout", "", "", 1, 1, 86400};
    const std::string path = object.text("file");
    if (object.find("text") != nullptr) setup.kernel.text = object.lines("text");
    if (path.empty() && !setup.kernel.text)
      throw OptionError(object.place_of("file"), "is missing");
    setup.kernel.path = path_in(folder_, path.empty() ? "program.cu" : path);
    ProgramChoice& program = setup.program = {.is_on = true,
                                              .with = object.texts("with"),
                                              .flags = object.texts("flags"),
                                              .arguments = object.text("arguments"),
                                              .input = object.lines("input"),
                                              .allocation = object.text("allocation")};
    for (std::string& source : program.with) source = path_in(folder_, source);
    if (const auto value = object.value(launch)) program.launch = std::get<int>(*value);
    if (const auto value = object.value(timeout)) program.timeout_s = std::get<int>(*value);
    if (const nlohmann::json* formats = object.find("formats")) {
      const Object all(*formats, object.place_of("formats"));
      for (const auto& item : formats->items())
        program.formats[item.key()] = read_format({item.value(), all.place_of(item.key())});
    }
    object.warn_of_unknown_keys(document_.warnings);
  }

  Setup read_setup(Object& object) {
    Setup setup;
    read_kernel(object, setup);
    if (const nlohmann::json* program = object.find("program")) {
      if (setup.has_kernel())
        throw OptionError(object.place_of("program"), "cannot stand beside a kernel-file");
      // The file's name alone is enough.
      const nlohmann::json whole =
          program->is_string() ? nlohmann::json{{"file", *program}} : *program;
      read_program({whole, object.place_of("program")}, setup);
    }
    object.read_fields(setup_fields(), setup);
    const std::string image = object.text("image");
    if (!image.empty()) setup.source.image = path_in(folder_, image);
    return setup;
  }

  std::string read_card(Object& object) const {
    const std::string card = object.text("card");
    if (card.empty()) return lesson_card_;
    try {
      return is_card_path(card) ? path_in(folder_, card) : checked_card(card);
    } catch (const OptionError& error) {
      throw DocumentError(object.place_of(error.what()));
    }
  }

  Scene read_scene(Object& object) {
    Scene scene{.setup = read_setup(object), .card = read_card(object)};
    if (scene.setup.has_program() && object.find("canvas") == nullptr)
      scene.view.layout = WindowLayout::Program;
    if (const nlohmann::json* json = object.find("canvas")) {
      Object canvas(*json, object.place_of("canvas"));
      canvas.read_fields(view_fields(), scene.view);
      canvas.warn_of_unknown_keys(document_.warnings);
    }
    if (const nlohmann::json* json = object.find("a")) {
      Object a(*json, object.place_of("a"));
      scene.a = read_setup(a);
      a.warn_of_unknown_keys(document_.warnings);
    }
    object.warn_of_unknown_keys(document_.warnings);
    return scene;
  }

  void read_step(Object object) {
    Step step{object.text("title"), object.text("text"), object.text("question"),
              object.text("answer")};
    const nlohmann::json* scene = object.find("scene");
    if (scene != nullptr) {
      Object members(*scene, object.place_of("scene"));
      step.scene = read_scene(members);
    } else if (object.find("text") != nullptr || !(step.title + step.question).empty()) {
      step.scene = {{.filter = "original"}, {.timing = Timing::Off}};
      step.has_scene = false;
    } else {
      throw OptionError(object.place_of("scene"), "is missing, and the step has no text either");
    }
    object.warn_of_unknown_keys(document_.warnings);
    document_.steps.push_back(std::move(step));
  }

  fs::path folder_;
  std::string lesson_card_;  ///< for the steps that name none
  Document document_;
};

}  // namespace

bool is_document_path(const std::string& path) {
  return lower_case(path).ends_with(".json");
}

Document parse_document(std::string_view text, const std::string& name, const fs::path& folder) {
  try {
    Document document = Reader(folder).read(parse_json(text));
    document.name = name;
    for (std::string& warning : document.warnings) warning.insert(0, name + ": ");
    return document;
  } catch (const std::runtime_error& error) {
    throw DocumentError(name + ": " + error.what());
  }
}

std::string read_document_text(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw DocumentError(path + ": " + error.message());
  if (!fs::is_regular_file(status)) throw DocumentError(path + ": not a file");
  if (fs::file_size(path, error) > max_document_bytes) {
    throw DocumentError(path + ": too large for a scene or a lesson (16 MiB at most)");
  }
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw DocumentError(path + ": " + std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

Document load_document(const std::string& path) {
  return parse_document(read_document_text(path), path, fs::path(path).parent_path());
}

}  // namespace wg
