#include "files/settings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "files/recovery.hpp"
#include "platform/atomic_file.hpp"
#include "platform/files.hpp"
#include "platform/folders.hpp"
#include "scene/document.hpp"
#include "scene/json_parse.hpp"

namespace wg {
namespace {

using SettingsJson = nlohmann::json;
namespace fs = std::filesystem;

fs::path settings_path() {
  return config_folder() / "settings.json";
}

/// An empty object where there is no file. Throws `std::runtime_error`.
SettingsJson read_file() {
  std::error_code ignored;
  if (!fs::is_regular_file(settings_path(), ignored)) return SettingsJson::object();
  SettingsJson json = parse_json(file_bytes(settings_path(), max_document_bytes).value_or(""));
  if (!json.is_object()) throw std::runtime_error("it is not a JSON object");
  return json;
}

SettingsJson settings_json(const Settings& settings) {
  return {{"version", 1},
          {"light", settings.light},
          {"welcomed", settings.welcomed},
          {"text-scale", settings.text_scale},
          {"card", settings.card},
          {"folder", settings.folder},
          {"recent-lessons", settings.recent_lessons}};
}

}  // namespace

Settings load_settings(std::string& problem) {
  Settings settings;
  SettingsJson json;
  try {
    json = read_file();
  } catch (const std::runtime_error& error) {
    problem = settings_path().string() + ": " + error.what() + ". The default settings apply.";
    return settings;
  }
  const auto read = [&]<class T>(const char* key, T& value) {
    try {
      value = json.value(key, value);
    } catch (const SettingsJson::type_error&) {
      problem = settings_path().string() + ": \"" + key + "\" has the wrong type, and is ignored.";
    }
  };
  read("light", settings.light);
  read("welcomed", settings.welcomed);
  read("text-scale", settings.text_scale);
  read("card", settings.card);
  read("folder", settings.folder);
  read("recent-lessons", settings.recent_lessons);
  settings.text_scale =
      std::clamp(settings.text_scale, Settings::least_text_scale, Settings::most_text_scale);
  return settings;
}

void save_settings(const Settings& settings, const Settings& before) {
  const fs::path path = settings_path();
  fs::create_directories(path.parent_path());
  // Another window waits with its own reading and writing until this is done.
  const FileLock lock = FileLock::wait_for_folder(path.parent_path());
  SettingsJson json = SettingsJson::object();
  try {
    json = read_file();
  } catch (const std::runtime_error&) {
    fs::rename(path, path.string() + ".unreadable");
  }
  const SettingsJson now = settings_json(settings);
  const SettingsJson old = settings_json(before);
  for (const auto& [key, value] : now.items()) {
    if (value != old.at(key) || !json.contains(key)) json[key] = value;
  }
  write_file_atomically(path.string(),
                        json.dump(2, ' ', false, SettingsJson::error_handler_t::replace) + "\n");
}

}  // namespace wg
