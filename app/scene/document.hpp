// Scene and lesson files. docs/scenes.md describes the format.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <vector>

#include "scene/scene.hpp"

namespace wg {

constexpr int format_version = 1;
constexpr std::size_t max_document_bytes = std::size_t{16} << 20;

/// `what()` names the file, the key and the cause.
class DocumentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Step {
  std::string title;
  std::string text;
  std::string question;  ///< where set, timings stay hidden until it is revealed
  std::string answer;
  Scene scene;
  bool has_scene = true;  ///< or else it is only text, and `scene` is a plain one
};

/// A lesson, or a lone scene as one step with no text.
struct Document {
  bool is_lesson = false;
  std::string name;
  std::string title;
  std::vector<Step> steps;  ///< at least one
  std::vector<std::string> warnings;
};

/// Whether `path` is taken for a scene or a lesson rather than an image.
bool is_document_path(const std::string& path);

/// `name` is for messages; image paths are taken relative to `folder`.
Document parse_document(std::string_view text, const std::string& name,
                        const std::filesystem::path& folder);
Document load_document(const std::string& path);
std::string read_document_text(const std::string& path);

void save_scene(const std::string& path, const Scene& scene);

/// As a file at `path` has it.
std::string scene_json(const Scene& scene, const std::string& path);
void save_lesson(const std::string& path, const Document& lesson);

/// Adds a step to the lesson at `path`, or starts one. The file's other text stays as it is.
void append_step(const std::string& path, const Step& step);

}  // namespace wg
