#pragma once

#include "scene/document.hpp"

namespace wg {

/// The kinds of figure that a question can be about.
enum class Topic { Times, Launch, Counts, Pixel, Occupancy, Faults };

/// What a panel says in place of a figure that is hidden, and in place of many.
constexpr const char* hidden_figure = "?";
constexpr const char* hidden_note = "Hidden until the answer is revealed.";

/// A lesson, and how far it has got.
struct Lecture {
  Document lesson;
  int index = 0;
  bool revealed = false;
  bool finished = false;  ///< past its last step, where the next lesson is on offer

  const Step& step() const { return lesson.steps.at(index); }
  bool asking() const { return !step().question.empty() && !revealed; }
  bool at_end() const { return index + 1 == std::ssize(lesson.steps) && !asking(); }
  /// Whether the text has the whole window. It gives way once the user opens something else.
  bool is_only_text(const Scene& shown) const {
    return !step().has_scene && shown.setup == step().scene.setup;
  }
  /// An open question hides the times, and any other topic that its answer may be about.
  bool hides(Topic topic) const;
  /// The built-in lesson after this one, or null.
  const Document* next_lesson() const;
};

}  // namespace wg
