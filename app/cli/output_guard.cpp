#include "cli/output_guard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/job.hpp"
#include "scene/paths.hpp"

namespace wg {
namespace {

using InputPaths = std::vector<std::filesystem::path>;

/// Any word may name a file, even among a program's own arguments. One of them is the output.
InputPaths files_named_in_words(const Arguments& arguments) {
  InputPaths paths;
  for (const std::string& word : arguments.words) {
    paths.emplace_back(plain_path(word.substr(word.starts_with("--") ? word.find('=') + 1 : 0)));
  }
  const auto output = std::ranges::find(paths, std::filesystem::path(arguments.output));
  const bool is_glued_to_flag = std::ranges::count(arguments.words, "-o" + arguments.output) > 0;
  if (output != paths.end() && !is_glued_to_flag) paths.erase(output);
  return paths;
}

void add_inputs_of(const Setup& setup, InputPaths& paths) {
  paths.emplace_back(setup.source.image);
  if (!setup.has_kernel()) return;
  paths.emplace_back(setup.kernel.path);
  try {
    const KernelFilePtr file = kernel_file_of(setup, Purpose::Render);
    for (const auto& [name, line] : file->directives.args) {
      const auto* buffer = std::get_if<BufferValue>(&line.value);
      if (buffer != nullptr && buffer->data == Data::File) {
        paths.push_back(file->folder / buffer->file);
      }
    }
  } catch (const KernelError&) {  // NOLINT(bugprone-empty-catch): the command reports it
  }
}

void add_inputs_of(const Scene& scene, InputPaths& paths) {
  add_inputs_of(scene.setup, paths);
  if (scene.a) add_inputs_of(*scene.a, paths);
}

}  // namespace

void refuse_to_replace_an_input(const Arguments& arguments) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(arguments.output, error)) return;
  InputPaths inputs = files_named_in_words(arguments);
  add_inputs_of(arguments.scene, inputs);
  if (arguments.lesson) {
    for (const Step& step : arguments.lesson->steps) add_inputs_of(step.scene, inputs);
  }
  for (const std::filesystem::path& input : inputs) {
    if (!std::filesystem::equivalent(input, arguments.output, error)) continue;
    throw UsageError(
        fmt::format("saving `{}` would replace the input `{}`. Choose another name for the output.",
                    arguments.output, input.string()));
  }
}

}  // namespace wg
