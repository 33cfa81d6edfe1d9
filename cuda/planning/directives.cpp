#include "planning/directives.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "planning/expected_name.hpp"

namespace wg {
namespace {

constexpr std::size_t most_kernels = 16;
constexpr std::array<std::string_view, 7> plan_keys{"kernel",       "size",   "block", "blocks",
                                                    "shared-bytes", "define", "arg"};
constexpr std::array<std::string_view, 9> note_keys{
    "expect", "draw", "filter", "rung", "idea", "spoils", "why-fixed", "precompile", "needs-arch"};
/// These make the file an exercise, and change nothing of how its kernel runs.
constexpr std::array<std::string_view, 10> exercise_keys{
    "title",  "goal",   "hint", "sizes",  "hidden-sizes",
    "budget", "points", "case", "answer", "results"};
/// And these describe the cases of an exercise that is a program.
constexpr std::array<std::string_view, 14> case_keys{
    "source", "flags",  "args",         "input",       "input-text",
    "data",   "output", "output-text",  "output-file", "tolerance",
    "ignore", "hidden", "needs-kernel", "kernel-work"};

struct KeyedLine {
  std::string key;
  std::string name;  ///< of an `arg` or a `define`
  std::string_view value;

  std::string full_key() const { return name.empty() ? key : key + " " + name; }
};

std::string first_word(std::string_view text) {
  return lower_case(std::string(text.substr(0, text.find_first_of(" \t:"))));
}

bool is_key(const std::string& word) {
  return std::ranges::count(plan_keys, word) + std::ranges::count(note_keys, word) +
             std::ranges::count(exercise_keys, word) >
         0;
}

KeyedLine split_line(std::string_view text) {
  text = trimmed(text);
  KeyedLine line{first_word(text)};
  if (!is_key(line.key)) {
    throw LineError(
        "\"" + line.key.substr(0, 40) +
        "\" is no key; use kernel, size, block, blocks, shared-bytes, define NAME, "
        "arg NAME, draw or expect, or in an exercise title, goal, hint, sizes or budget");
  }
  const std::size_t colon = text.find(':');
  const bool named = line.key == "arg" || line.key == "define";
  const std::string form = "write \"" + line.key + (named ? " NAME" : "") + ": VALUE\"";
  if (colon == std::string_view::npos) throw LineError("the colon is missing; " + form);
  line.name = trimmed(text.substr(line.key.size(), colon - line.key.size()));
  const auto fits_a_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
  };
  if (named == line.name.empty() || !std::ranges::all_of(line.name, fits_a_name)) {
    throw LineError(form);
  }
  line.value = trimmed(text.substr(colon + 1, text.find("//", colon) - colon - 1));
  if (line.value.empty()) throw LineError("the value is missing; " + form);
  return line;
}

/// What is wrong with a comment that was meant as a `//@` line. Empty for any other line.
std::string why_not_read(std::string_view line) {
  for (std::size_t at = 0; (at = line.find("//", at)) != std::string_view::npos; at += 2) {
    const std::string_view comment = trimmed(line.substr(at + 2));
    const bool follows_code = !trimmed(line.substr(0, at)).empty();
    if (follows_code && trimmed(line).starts_with("//")) break;  // it is commented out
    if (!comment.starts_with('@') || comment.find(':') == std::string_view::npos) continue;
    if (!is_key(first_word(trimmed(comment.substr(1))))) continue;
    return follows_code ? "This `//@` comment is ignored, because it follows code. Give it a line "
                          "of its own."
                        : "This line is ignored, because there is a space before its `@`. Start it "
                          "with `//@`.";
  }
  return {};
}

/// A slider's range outlasts a new value, and stretches to take it in.
void keep_range(const NumberValue& old, NumberValue& given) {
  const std::optional<Number> value = given.expression.literal();
  if (given.range || !old.range || !value) return;
  given.range = old.range;
  if (value->value < given.range->least.value) given.range->least = *value;
  if (value->value > given.range->most.value) given.range->most = *value;
}

class LineReader {
 public:
  explicit LineReader(Directives& directives) : directives_(directives) {}

  /// `number` is 0 for an override.
  void read(const KeyedLine& line, int number) {
    number_ = number;
    if (std::ranges::count(exercise_keys, line.key) > 0) return;
    if (line.key == "kernel") return read_kernel(std::string(line.value));
    const bool of_launch = line.key.starts_with("block") || line.key == "shared-bytes";
    refuse_a_second(line.full_key(), of_launch ? directives_.kernels.size() : 0);
    if (line.key == "size") {
      directives_.size = read_size(line.value);
    } else if (line.key == "block") {
      set_launch(&LaunchLines::block, read_block(line.value));
    } else if (line.key == "blocks") {
      set_launch(&LaunchLines::blocks, read_sides(line.value));
    } else if (line.key == "shared-bytes") {
      constexpr std::string_view opt_in = " opt-in";
      const bool opts_in = lower_case(std::string(line.value)).ends_with(opt_in);
      set_launch(&LaunchLines::shared_bytes,
                 Expression(trimmed(
                     line.value.substr(0, line.value.size() - (opts_in ? opt_in.size() : 0)))));
      set_launch(&LaunchLines::opts_in, opts_in);
    } else if (line.key == "define") {
      read_define(line.name, read_number(line.value));
    } else if (line.key == "arg") {
      read_argument(line.name, read_arg(line.value));
    } else if (line.key == "needs-arch") {
      const auto [end, error] =
          std::from_chars(line.value.begin(), line.value.end(), directives_.least_arch);
      if (error != std::errc() || end != line.value.end())
        throw LineError("write a whole number, such as 80 for compute capability 8.0");
    } else if (line.key == "draw" && line.value != "heat-map") {
      throw LineError("use heat-map, or leave the line out");
    } else {
      directives_.is_compared |=
          line.key == "expect" && !names_a_data_file(std::string(line.value));
      directives_.notes[line.key] = {std::string(line.value), number};
    }
  }

 private:
  void refuse_a_second(const std::string& key, std::size_t kernel) {
    const auto [first, is_new] = seen_.insert({{key, kernel}, number_});
    if (!is_new && number_ != 0) {
      throw LineError("line " + std::to_string(first->second) + " has already said this");
    }
  }

  void read_kernel(const std::string& name) {
    std::vector<KernelLines>& kernels = directives_.kernels;
    KernelLines kernel{{}, {name, number_}};
    if (number_ == 0) {
      const auto named = [&](const KernelLines& each) { return each.name.value == name; };
      if (const auto own = std::ranges::find_if(kernels, named); own != kernels.end())
        kernel = *own;
      kernels.clear();
    }
    if (kernels.size() == most_kernels) throw LineError("a file may launch 16 kernels at most");
    kernels.push_back(kernel);
  }

  template <class T>
  void set_launch(std::optional<Stated<T>> LaunchLines::* member, T value) {
    std::vector<KernelLines>& kernels = directives_.kernels;
    const bool for_all = number_ == 0 || kernels.empty();
    (for_all ? directives_.all : kernels.back()).*member = Stated<T>{std::move(value), number_};
    if (number_ != 0) return;
    for (KernelLines& kernel : kernels) (kernel.*member).reset();
  }

  void read_define(const std::string& name, NumberValue value) {
    const auto old = directives_.defines.find(name);
    if (old != directives_.defines.end()) keep_range(old->second.value, value);
    directives_.defines.insert_or_assign(name, Stated<NumberValue>{std::move(value), number_});
  }

  void read_argument(const std::string& name, ArgValue value) {
    const auto old = directives_.args.find(name);
    if (old != directives_.args.end()) {
      const auto* old_number = std::get_if<NumberValue>(&old->second.value);
      auto* number = std::get_if<NumberValue>(&value);
      if (old_number != nullptr && number != nullptr) keep_range(*old_number, *number);
    }
    if (const auto* buffer = std::get_if<BufferValue>(&value); buffer && buffer->is_result) {
      take_result(name);
    }
    directives_.args.insert_or_assign(name, Stated<ArgValue>{std::move(value), number_});
  }

  void take_result(const std::string& name) {
    if (!result_.empty() && result_ != name) {
      if (number_ != 0) throw LineError(result_ + " is the result already, and there is only one");
      auto* buffer = std::get_if<BufferValue>(&directives_.args.at(result_).value);
      if (buffer != nullptr && buffer->is_result) {
        buffer->is_result = false;
        if (buffer->data == Data::None) buffer->data = Data::Scratch;
      }
    }
    result_ = name;
  }

  Directives& directives_;
  int number_ = 0;
  std::map<std::pair<std::string, std::size_t>, int> seen_;
  std::string result_;
};

}  // namespace

std::string Directives::note(const std::string& key) const {
  const auto found = notes.find(key);
  return found == notes.end() ? "" : found->second.value;
}

KernelError Directives::error(int line, const std::string& key, const std::string& cause) const {
  return {file, line, (key.empty() ? "//@ line" : key) + ": " + cause};
}

bool is_directive(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with("//@")) return false;
  // Courses write "//@@ Insert code here", and Doxygen "//@{" and "//@param".
  const std::string_view rest = line.substr(3);
  return rest.starts_with(' ') || rest.starts_with('\t') ||
         ((is_key(first_word(rest)) || std::ranges::count(case_keys, first_word(rest)) > 0) &&
          rest.find(':') != std::string_view::npos);
}

Directives read_directives(const SourceFile& source, const Overrides& overrides) {
  Directives directives{source.name};
  LineReader reader(directives);
  const auto read = [&](std::string_view text, int number) {
    std::string key;
    try {
      const KeyedLine line = split_line(text);
      key = line.full_key();
      reader.read(line, number);
    } catch (const LineError& error) {
      throw directives.error(number, key, error.what());
    }
  };
  int number = 0;
  for (const std::string_view line : lines_of(source.text)) {
    ++number;
    if (is_directive(line)) {
      if (std::ranges::count(case_keys, key_and_value(line).first) > 0) continue;
      read(trimmed(line).substr(3), number);
    } else if (std::string why = why_not_read(line); !why.empty()) {
      directives.warnings.push_back(
          {Diagnostic::Severity::Warning, source.name, number, 1, std::move(why)});
    }
  }
  for (const auto& [key, value] : overrides) read(std::string(key).append(":").append(value), 0);
  return directives;
}

std::pair<std::string, std::string> read_override(std::string_view text) {
  text = trimmed(text);
  const KeyedLine line = split_line(text.starts_with("//@") ? text.substr(3) : text);
  Directives scratch;
  LineReader(scratch).read(line, 0);
  return {line.full_key(), std::string(line.value)};
}

std::pair<std::string, std::string_view> key_and_value(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (!is_directive(line) || colon == std::string_view::npos) return {};
  const std::string_view key = trimmed(trimmed(line.substr(0, colon)).substr(3));
  const std::size_t gap = std::min(key.find_first_of(" \t"), key.size());
  const std::string name(trimmed(key.substr(gap)));
  return {lower_case(std::string(key.substr(0, gap))) + (name.empty() ? "" : " " + name),
          trimmed(line.substr(colon + 1))};
}

}  // namespace wg
