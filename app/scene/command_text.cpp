#include "scene/command_text.hpp"

#include <filesystem>

#include "model/cards.hpp"
#include "platform/system.hpp"
#include "scene/fields.hpp"
#include "scene/program_choice.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

/// What follows a program's file and the scene's own flags.
std::string program_words(const ProgramChoice& program) {
  std::string words;
  for (const std::string& source : program.with)
    words += " --with " + shell_quoted(std::filesystem::absolute(source).string());
  for (const std::string& flag : program.flags) words += " " + shell_quoted(flag);
  if (program.timeout_s != 0) words += " --timeout " + std::to_string(program.timeout_s);
  if (program.launch != 0) words += " --launch " + std::to_string(program.launch);
  if (!program.arguments.empty()) words += " --";
  for (const std::string& word : shell_words(program.arguments)) words += " " + shell_quoted(word);
  return words;
}

}  // namespace

std::string command_text(const Scene& given) {
  // A picture or a kernel's settings would have a program taken for a kernel file.
  Scene scene = given;
  if (const Setup& setup = given.setup; setup.has_program()) {
    scene.setup = {.kernel = {setup.kernel.path}, .engine = setup.engine, .route = setup.route};
  }
  std::string command = "warpglass";
  for (const std::string& path : {scene.setup.kernel.path, scene.setup.source.image}) {
    if (!path.empty()) command += " " + shell_quoted(std::filesystem::absolute(path).string());
  }
  for (const auto& [key, value] : scene.setup.kernel.overrides) {
    command += " --set " + shell_quoted(std::string(key).append(": ").append(value));
  }
  const auto add = [&](const std::string& name, const std::optional<Value>& value) {
    if (!value) return;
    const std::string text = shell_quoted(value_text(*value));
    command += " --" + name + (text.starts_with('-') ? "=" : " ") + text;
  };
  for (const Field<Setup>& field : setup_fields()) {
    if (!is_foreign_param(scene.setup, field.spec.name))
      add(field.spec.name, field.get(scene.setup));
  }
  if (const std::string& card = scene.card; !card.empty()) {
    add("card", is_card_path(card) ? std::filesystem::absolute(card).string() : card);
  }
  for (const Field<View>& field : view_fields()) add(field.spec.name, field.get(scene.view));
  return given.setup.has_program() ? command + program_words(given.setup.program) : command;
}

}  // namespace wg
