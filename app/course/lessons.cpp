#include "course/lessons.hpp"

#include "core/embedded_file.hpp"

namespace wg {

std::span<const EmbeddedFile> lesson_files();

const std::vector<Document>& built_in_lessons() {
  static const std::vector<Document> lessons = [] {
    std::vector<Document> all;
    for (const auto& [file, text] : lesson_files()) {  // "1-one-thread.json"
      const std::string stem = std::filesystem::path(file).stem();
      all.push_back(parse_document(text, stem.substr(stem.find('-') + 1), {}));
    }
    return all;
  }();
  return lessons;
}

}  // namespace wg
