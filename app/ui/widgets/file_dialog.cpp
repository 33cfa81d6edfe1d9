#include "ui/widgets/file_dialog.hpp"

#include <algorithm>
#include <utility>

#include "platform/folders.hpp"
#include "scene/paths.hpp"
#include "scene/values.hpp"
#include "ui/widgets/text_box.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

struct Wording {
  const char* title;
  const char* verb;
  std::vector<std::string> endings;  ///< the first is added to a name that has none of them
};

Wording wording_for(FileDialog::Aim aim) {
  switch (aim) {
    case FileDialog::Aim::SaveResult:
      return {"Save the result (.png, .ppm or .pgm)", "Save", {".png", ".ppm", ".pgm"}};
    case FileDialog::Aim::SaveScene:
      return {"Save the scene", "Save", {".json"}};
    case FileDialog::Aim::SaveKernel:
      return {"Save the kernel", "Save", {".cu", ".cuh"}};
    case FileDialog::Aim::AddStep:
      return {"Add this scene as a step to a new or existing lesson", "Add", {".json"}};
    case FileDialog::Aim::SavePicture:
      return {"Save the picture with its overlay", "Save", {".png"}};
    case FileDialog::Aim::SavePanel:
      return {"Save the panel", "Save", {".png"}};
    case FileDialog::Aim::ExportHandout:
      return {"Export the lesson as a handout", "Export", {".html", ".htm"}};
    case FileDialog::Aim::Open:
      break;
  }
  return {"Open a kernel, an image, a scene or a lesson", "Open"};
}

bool has_ending(const std::string& name, const std::vector<std::string>& endings) {
  return endings.empty() ||
         std::ranges::count(endings, lower_case(fs::path(name).extension().string())) > 0;
}

void dialog_label(const char* label) {
  ImGui::AlignTextToFramePadding();
  text(label, Font::Body, colours().dim);
  ImGui::SameLine(px(90));
  ImGui::SetNextItemWidth(-1);
}

void dialog_text(const std::string& id, const char* label, std::string& value) {
  constexpr std::ptrdiff_t most_lines = 3;
  const auto more_lines = std::min(std::ranges::count(value, '\n'), most_lines - 1);
  text_box({id, label}, value, static_cast<float>(more_lines) * ImGui::GetTextLineHeight());
}

template <std::size_t size>
bool dialog_field(const std::string& id, const char* label, std::array<char, size>& field,
                  bool focus) {
  dialog_label(label);
  if (focus) ImGui::SetKeyboardFocusHere();
  const bool entered =
      ImGui::InputText(("##" + id).c_str(), field.data(), size,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  finish_control(id, {});
  return entered;
}

}  // namespace

FileDialog::FileDialog(Aim aim, const fs::path& folder, const std::string& name) : aim_(aim) {
  std::error_code error;
  enter(fs::is_directory(folder, error) ? folder : fs::current_path(error));
  set_name(name);
}

void FileDialog::set_name(const std::string& name) {
  name_ = {};
  name.copy(name_.data(), name_.size() - 1);
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  entries_ = {{false, ".."}};
  const std::vector<std::string> endings = wording_for(aim_).endings;
  for (fs::directory_iterator at(folder_, error); at != fs::directory_iterator();
       at.increment(error)) {
    std::error_code ignored;
    const Entry entry{!at->is_directory(ignored), at->path().filename().string()};
    if (entry.name.starts_with('.') || (entry.is_file && !has_ending(entry.name, endings)))
      continue;
    entries_.push_back(entry);
  }
  std::sort(entries_.begin() + 1, entries_.end());
  if (!folder_.has_relative_path()) {
    for (const fs::path& drive : drive_folders()) entries_.push_back({false, drive.string()});
  }
  problem_ = error ? "Cannot list " + folder.string() + ": " + error.message() : "";
}

std::optional<std::string> FileDialog::draw(bool enter_pressed) {
  const Wording wording = wording_for(aim_);
  text(wording.title, Font::Strong);
  if (!to_replace_.empty()) return draw_question();
  remark(folder_.string());
  bool chosen = draw_entries();
  chosen = dialog_field("dialog-name", "File", name_, std::exchange(focus_name_, false)) || chosen;
  if (aim_ == Aim::AddStep) {
    dialog_text("dialog-title", "Title", step_.title);
    dialog_text("dialog-text", "Text", step_.text);
    dialog_text("dialog-question", "Question", step_.question);
    dialog_text("dialog-answer", "Answer", step_.answer);
  }
  if (aim_ == Aim::ExportHandout) {
    checkbox({"dialog-answers", "Answers", "Untick this for a handout that only asks its questions",
              0, false, px(90)},
             has_answers_);
    if (ImGui::IsItemDeactivated()) focus_name_ = true;
  }
  if (!problem_.empty()) paragraph(problem_, Font::Body, colours().warning);
  chosen = button("dialog-accept", wording.verb, "", true, px(90)) || chosen;
  cancelled_ = next_button("dialog-cancel", "Cancel", "Esc");
  return chosen || (enter_pressed && !ImGui::GetIO().WantTextInput) ? accept() : std::nullopt;
}

bool FileDialog::draw_entries() {
  const float rest = px(aim_ == Aim::AddStep ? 300 : aim_ == Aim::ExportHandout ? 220 : 190);
  const float height = std::clamp(ImGui::GetIO().DisplaySize.y - rest, px(40), px(300));
  ImGui::BeginChild("entries", {0, height});
  std::optional<Entry> clicked;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      if (list_item("entry:" + std::to_string(i), entry.name, entry.is_file ? "" : "folder",
                    entry.name == name_.data())) {
        clicked = entry;
      }
    }
  }
  ImGui::EndChild();
  if (!clicked) return false;
  if (!clicked->is_file) {
    enter(folder_ / clicked->name);
    return false;
  }
  const bool second_click = clicked->name == name_.data();
  set_name(clicked->name);
  return second_click;
}

// Enter does not answer it: that key has just been pressed, and may repeat.
std::optional<std::string> FileDialog::draw_question() {
  paragraph(to_replace_ + " already exists. Replace it?");
  if (button("dialog-replace", "Replace", "The old file is lost", true)) return to_replace_;
  if (next_button("dialog-keep", "Choose another name", "")) {
    to_replace_.clear();
    focus_name_ = true;
  }
  return {};
}

std::optional<std::string> FileDialog::accept() {
  std::string name = plain_path(name_.data());
  focus_name_ = true;
  if (name.empty()) return {};
  if (aim_ == Aim::Open && is_web_address(name)) return name;
  fs::path path = folder_ / name;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    enter(path);
    set_name("");
    return {};
  }
  const std::vector<std::string> endings = wording_for(aim_).endings;
  if (!has_ending(name, endings)) path += endings.front();
  const bool replaces = aim_ != Aim::Open && aim_ != Aim::AddStep;
  if (!replaces || !fs::exists(path, ignored)) return path.string();
  to_replace_ = path.string();
  return {};
}

}  // namespace wg
