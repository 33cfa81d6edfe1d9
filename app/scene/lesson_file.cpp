#include "scene/lesson_file.hpp"

#include <algorithm>
#include <utility>

#include "platform/atomic_file.hpp"
#include "scene/json_text.hpp"

namespace wg {
namespace {

std::string line_end_of(const std::string& text) {
  return text.find('\r') == std::string::npos ? "\n" : "\r\n";
}

/// `json` as the value of a step's member, which stands three levels deep.
std::string indented_for_step(const std::string& json, const std::string& line_end) {
  std::string text;
  for (const char letter : json) text += letter == '\n' ? line_end + "      " : std::string{letter};
  return text;
}

std::vector<JsonItem> step_items(const std::string& text) {
  const std::vector<JsonItem> top = items_at(text, start_of_members(text) - 1);
  return items_at(text, std::ranges::find(top, "steps", &JsonItem::key)->value);
}

/// `json` is empty to remove the member.
void set_member(std::string& text, int index, const std::string& key, const std::string& json) {
  const std::size_t open = step_items(text).at(index).value;
  const std::vector<JsonItem> members = items_at(text, open);
  const auto member = std::ranges::find(members, key, &JsonItem::key);
  const std::string line_end = line_end_of(text);
  const std::string value = indented_for_step(json, line_end);
  if (member != members.end()) {
    json.empty() ? remove_item(text, members, member - members.begin())
                 : void(text.replace(member->value, member->end - member->value, value));
  } else if (!json.empty()) {
    text.insert(members.empty() ? open + 1 : members.back().end,
                (members.empty() ? "" : ",") + line_end + "      \"" + key + "\": " + value);
  }
}

}  // namespace

LessonFile::LessonFile(std::string path) : path_(std::move(path)) {
  read();
}

void LessonFile::read() {
  std::string text = read_document_text(path_);
  Document lesson = parse_document(text, path_, std::filesystem::path(path_).parent_path());
  if (!lesson.is_lesson) throw DocumentError(path_ + ": this is a scene, not a lesson");
  lesson_ = std::move(lesson);
  text_ = std::move(text);
  ++readings_;
  earlier_texts_.clear();
  typed_step_ = -1;
}

void LessonFile::save(const std::string& text) {
  if (read_document_text(path_) != text_) {
    read();
    throw DocumentError(
        path_ + " was changed by another program, and has been read again. Repeat your change.");
  }
  if (text.size() > max_document_bytes)
    throw DocumentError(path_ + ": the lesson would pass 16 MiB, and no longer open");
  Document lesson = parse_document(text, path_, std::filesystem::path(path_).parent_path());
  write_file_atomically(path_, text);
  lesson_ = std::move(lesson);
  text_ = text;
}

void LessonFile::change(const std::string& text, int typed_step) {
  if (text == text_) return;
  std::string before = text_;
  save(text);
  if (typed_step < 0 || typed_step != typed_step_) earlier_texts_.push_back(std::move(before));
  typed_step_ = typed_step;
}

void LessonFile::undo() {
  save(earlier_texts_.back());
  earlier_texts_.pop_back();
  typed_step_ = -1;
}

void LessonFile::set_words(int index, const Step& words) {
  std::string text = text_;
  const Step& old = lesson_.steps.at(index);
  for (const auto& [key, member] : {std::pair{"title", &Step::title},
                                    {"text", &Step::text},
                                    {"question", &Step::question},
                                    {"answer", &Step::answer}}) {
    if (words.*member != old.*member) set_member(text, index, key, json_string(words.*member));
  }
  change(text, index);
}

void LessonFile::set_scene(int index, const std::optional<Scene>& scene) {
  std::string text = text_;
  if (!scene) set_member(text, index, "text", json_string(lesson_.steps.at(index).text));
  set_member(text, index, "scene", scene ? scene_json(*scene, path_) : "");
  change(text);
}

void LessonFile::swap_with_next(int index) {
  const std::vector<JsonItem> steps = step_items(text_);
  const JsonItem& first = steps.at(index);
  const JsonItem& second = steps.at(index + 1);
  const auto part = [&](std::size_t begin, std::size_t end) {
    return text_.substr(begin, end - begin);
  };
  change(part(0, first.begin) + part(second.begin, second.end) + part(first.end, second.begin) +
         part(first.begin, first.end) + part(second.end, text_.size()));
}

void LessonFile::remove(int index) {
  if (lesson_.steps.size() == 1) throw DocumentError("A lesson needs at least one step.");
  std::string text = text_;
  remove_item(text, step_items(text), index);
  change(text);
}

void LessonFile::add_text_step_after(int index) {
  std::string text = text_;
  change(text.insert(step_items(text_).at(index).end,
                     "," + line_end_of(text_) + R"(    {"title": "", "text": ""})"));
}

}  // namespace wg
