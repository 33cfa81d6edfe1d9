#include "course/lecture.hpp"

#include <algorithm>
#include <set>

#include "course/lessons.hpp"

namespace wg {
namespace {

/// Most figures that are not named here are counters.
Topic topic_of_figure(std::string_view name) {
  const std::initializer_list<std::pair<Topic, std::vector<std::string_view>>> stems{
      {Topic::Times,
       {"time", "cpu", "copies", "pinned", "speed", "to-screen", "verdict", "fastest", "slowest",
        "estimate", "reason"}},
      {Topic::Counts, {"block-loads"}},
      {Topic::Launch, {"grid", "block", "threads", "idle"}},
      {Topic::Pixel, {"pixel"}},
      {Topic::Occupancy, {"resident", "occupancy", "limit", "waves"}},
      {Topic::Faults, {"damaged"}}};
  if (name.starts_with("a.")) name.remove_prefix(2);
  for (const auto& [topic, starts] : stems) {
    if (std::ranges::any_of(starts, [&](std::string_view stem) { return name.starts_with(stem); }))
      return topic;
  }
  return Topic::Counts;
}

std::set<Topic> topics_quoted(std::string_view words) {
  std::set<Topic> topics;
  for (std::size_t open = words.find('{'); open != std::string_view::npos;
       open = words.find('{', open + 1)) {
    const std::size_t close = words.find_first_not_of("abcdefghijklmnopqrstuvwxyz.-", open + 1);
    if (close == std::string_view::npos || close == open + 1 || words[close] != '}') continue;
    const std::string_view name = words.substr(open + 1, close - open - 1);
    if (name != "card") topics.insert(topic_of_figure(name));
  }
  return topics;
}

}  // namespace

bool Lecture::hides(Topic topic) const {
  if (!asking()) return false;
  const std::set<Topic> answered = topics_quoted(step().answer);
  if (topic == Topic::Times || answered.contains(topic)) return true;
  // An answer in plain words could be about anything that the step does not itself give away.
  return answered.empty() && !topics_quoted(step().text + step().question).contains(topic);
}

const Document* Lecture::next_lesson() const {
  const std::vector<Document>& lessons = built_in_lessons();
  const auto current = std::ranges::find(lessons, lesson.name, &Document::name);
  return lessons.end() - current > 1 ? &*std::next(current) : nullptr;
}

}  // namespace wg
