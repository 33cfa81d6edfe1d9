// Changes a lesson file, and leaves its comments and all other text as they are.
#pragma once

#include "scene/document.hpp"

namespace wg {

/// Each change is saved at once. Each throws `std::runtime_error` and changes nothing where it
/// cannot be saved, or where another program has changed the file; `lesson` is then read again.
class LessonFile {
 public:
  explicit LessonFile(std::string path);

  const Document& lesson() const { return lesson_; }

  /// How often the file has been read.
  int readings() const { return readings_; }

  /// Takes the title, the text, the question and the answer of `words`.
  void set_words(int index, const Step& words);
  /// With none, the step is only text.
  void set_scene(int index, const std::optional<Scene>& scene);
  void swap_with_next(int index);
  void remove(int index);
  void add_text_step_after(int index);

  bool can_undo() const { return !earlier_texts_.empty(); }
  /// Changes to the words of one step count as one, if nothing came between them.
  void undo();

 private:
  void read();
  void save(const std::string& text);
  void change(const std::string& text, int typed_step = -1);

  std::string path_;
  std::string text_;
  Document lesson_;
  std::vector<std::string> earlier_texts_;
  int typed_step_ = -1;
  int readings_ = 0;
};

}  // namespace wg
