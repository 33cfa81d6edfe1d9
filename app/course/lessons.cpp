#include "course/lessons.hpp"

#include "core/embedded_file.hpp"

namespace wg {

std::span<const EmbeddedFile> lesson_files();
std::span<const EmbeddedFile> lesson_programs();

const std::vector<Document>& built_in_lessons() {
  static const std::vector<Document> lessons = [] {
    std::vector<Document> all;
    for (const auto& [file, text] : lesson_files()) {  // "1-one-thread.json"
      const std::string stem = std::filesystem::path(file).stem().string();
      all.push_back(parse_document(text, stem.substr(stem.find('-') + 1), {}));
      for (Step& step : all.back().steps) {
        Setup& setup = step.scene.setup;
        if (setup.has_program())
          setup.kernel.text = embedded_text(lesson_programs(), setup.kernel.path);
      }
    }
    return all;
  }();
  return lessons;
}

}  // namespace wg
