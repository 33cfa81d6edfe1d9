#include "planning/binder.hpp"

#include <cmath>
#include <cstring>

#include "core/text.hpp"
#include "planning/buffers.hpp"
#include "planning/host_code.hpp"
#include "planning/textures.hpp"

namespace wg {
namespace {

std::string type_text(const Subject& subject) {
  const Parameter& parameter = subject.parameter;
  if (subject.first_use.object) return parameter.type.name;
  if (subject.variable == nullptr) {
    return (parameter.points_to_const ? "const " : "") + parameter.type.name +
           (parameter.is_pointer ? "*" : "");
  }
  std::string text = subject.variable->is_constant_memory ? "__constant__ " : "__device__ ";
  text += parameter.type.name;
  for (const std::int64_t side : subject.variable->sides) text += "[" + std::to_string(side) + "]";
  return text;
}

std::map<std::string, Number> numeric_macros(const Program& program) {
  std::map<std::string, Number> macros;
  for (const auto& [name, text] : program.macros) {
    try {
      if (const auto number = Expression(text).literal()) macros[name] = *number;
    } catch (const LineError&) {  // NOLINT(bugprone-empty-catch): 0xff or 10UL gets no slider
    }
  }
  return macros;
}

class Binder {
 public:
  explicit Binder(const Draft& draft)
      : draft_(draft), lines_(draft.directives), macros_(numeric_macros(*draft.program)) {
    plan_.programs = {draft.program};
    plan_.result = -1;
    plan_.block_is_fixed = true;
    plan_.block_dimensions = 1;
  }

  KernelPlan bind_all() {
    std::map<std::string, Number> names = macros_;
    for (const Launchable& each : draft_.launches) {
      Scope scope(lines_, draft_.planning, each.lines,
                  chosen_block(draft_.file, draft_.planning, each.lines), names);
      add_launch(each, scope);
      if (&each == &draft_.launches.front()) add_macros(scope);
      add_helper_numbers(scope);
      names["previous.blocks"] = {static_cast<double>(plan_.launches.back().grid.count())};
    }
    refuse_idle_lines();
    if (plan_.result < 0) show_the_picture();
    return std::move(plan_);
  }

 private:
  void add_launch(const Launchable& each, Scope& scope) {
    const KernelLines& lines = each.lines;
    Launch launch{.kernel = each.signature->name, .block = scope.block()};
    launch.is_cooperative = each.traits->syncs_grid;
    for (std::size_t i = 0; i < each.signature->parameters.size(); ++i) {
      launch.arguments.push_back(
          argument_for(each.signature->parameters[i], each.traits->parameters.at(i), scope));
    }
    for (const Subject& subject : draft_.subjects) {
      if (subject.variable != nullptr) bind_variable(subject, scope);
    }
    launch.grid = scope.sides(lines.blocks->value, lines.blocks->line, "blocks", 0, INT32_MAX);
    if (lines.shared_bytes) {
      launch.shared_bytes = scope.whole(lines.shared_bytes->value, lines.shared_bytes->line,
                                        "shared-bytes", 0, INT32_MAX);
    }
    const BlockValue& block = lines.block->value;
    const Dim3 shown = scope.shown_block();
    if (plan_.block_is_fixed) plan_.block = shown;
    plan_.block_is_fixed = plan_.block_is_fixed && block.is_fixed;
    const std::array sides{shown.x, shown.y, shown.z};
    for (int axis = 1; axis < 3; ++axis) {
      if (each.traits->reads_thread_index[axis] || sides[axis] > 1 ||
          axis < std::ssize(block.sides)) {
        plan_.block_dimensions = std::max(plan_.block_dimensions, axis + 1);
      }
    }
    const bool is_plain = std::ranges::all_of(
        block.sides, [](const Expression& side) { return side.literal().has_value(); });
    const std::string plain =
        plan_.block_dimensions == 1 ? std::to_string(shown.x) : to_text(shown);
    const bool is_users = chosen_block(draft_.file, draft_.planning, lines).has_value();
    plan_.texts.push_back({launch.kernel,
                           (is_users || is_plain ? plain : to_text(block.sides)) +
                               (block.is_whole_warps ? " warps"
                                : block.is_flat      ? " flat"
                                                     : "") +
                               (block.is_fixed ? " fixed" : ""),
                           to_text(lines.blocks->value),
                           lines.shared_bytes ? lines.shared_bytes->value.text() +
                                                    (lines.opts_in_to_shared() ? " opt-in" : "")
                                              : "",
                           host_code(launch, *each.signature, lines), lines.opts_in_to_shared(),
                           each.block_is_guessed && !is_users, each.uses.reads_block_size});
    plan_.launches.push_back(std::move(launch));
  }

  const Subject& subject_named(const std::string& name) const {
    return *std::ranges::find(draft_.subjects, name,
                              [](const Subject& each) { return each.parameter.name; });
  }

  Argument argument_for(const Parameter& parameter, const ptx::Use& use, Scope& scope) {
    const Subject& subject = subject_named(parameter.name);
    // A GPU keeps a surface and a 2D texture in an array, which nothing else can reach.
    const auto is_array = [](const ptx::Use& each) {
      return each.object && each.object->kind != TextureArgument::Kind::Linear;
    };
    if ((parameter.is_pointer || use.object) != subject.parameter.is_pointer ||
        is_array(use) != is_array(subject.first_use) || subject.variable != nullptr) {
      throw lines_.error(0, "arg " + parameter.name,
                         "the kernels use this name for different things; rename one");
    }
    if (use.object) return object_for(subject, *use.object, scope);
    if (parameter.is_pointer) return {buffer_for(subject, scope)};
    return {.value = value_for(subject, parameter.type, scope)};
  }

  Argument object_for(const Subject& subject, const ptx::ObjectUse& use, Scope& scope) {
    const int buffer = buffer_for(subject, scope);
    const auto found = lines_.args.find(subject.parameter.name);
    const Stated<ArgValue> line =
        found != lines_.args.end() ? found->second : Stated<ArgValue>{BufferValue{}};
    try {
      return {.buffer = buffer,
              .texture =
                  texture_argument(use, plan_.buffers[buffer], std::get<BufferValue>(line.value))};
    } catch (const LineError& error) {
      throw lines_.error(line.line, "arg " + subject.parameter.name, error.what());
    }
  }

  void bind_variable(const Subject& subject, Scope& scope) {
    const Parameter& parameter = subject.parameter;
    const auto line = lines_.args.find(parameter.name);
    if (line == lines_.args.end() && !draft_.inputs.bytes.contains(parameter.name)) return;
    const bool is_number = line != lines_.args.end() && subject.variable->sides.empty() &&
                           std::holds_alternative<NumberValue>(line->second.value);
    if (!is_number) {
      buffer_for(subject, scope);
    } else if (!buffers_.contains(parameter.name)) {
      const std::vector<std::byte> value = value_for(subject, parameter.type, scope);
      add_buffer(subject,
                 table_buffer({parameter.name, parameter.type, subject.variable},
                              {reinterpret_cast<const char*>(value.data()), value.size()}));
    }
  }

  int add_buffer(const Subject& subject, Buffer buffer) {
    buffer.is_written = subject.last_storing >= 0;
    plan_.buffers.push_back(std::move(buffer));
    return buffers_[subject.parameter.name] = static_cast<int>(plan_.buffers.size()) - 1;
  }

  int buffer_for(const Subject& subject, Scope& scope) {
    const std::string& name = subject.parameter.name;
    if (const auto made = buffers_.find(name); made != buffers_.end()) return made->second;
    BufferRequest request{name, subject.parameter.type, subject.variable};
    if (!lines_.args.contains(name)) {
      return add_buffer(subject, table_buffer(request, draft_.inputs.bytes.at(name)));
    }
    const Stated<ArgValue>& line = lines_.args.at(name);
    const auto* said = std::get_if<BufferValue>(&line.value);
    if (said == nullptr) {
      throw lines_.error(line.line, "arg " + name,
                         "it is a " + type_text(subject) +
                             "; use result, picture, random, zeros, ones, ramp, values, file or "
                             "scratch");
    }
    request.line = {*said, line.line};
    const int index = add_buffer(
        subject,
        make_buffer(request, {draft_.planning.picture, draft_.planning, lines_, draft_.file.folder},
                    scope));
    if (said->is_result) plan_.result = index;
    note({.name = name, .type = type_text(subject), .value = to_text(*said), .buffer = index});
    return index;
  }

  std::vector<std::byte> value_for(const Subject& subject, const ElementType& type, Scope& scope) {
    const std::string& name = subject.parameter.name;
    const std::string key = "arg " + name;
    std::vector<std::byte> bytes(type.bytes());
    if (!lines_.args.contains(name)) {
      const std::string& supplied = draft_.inputs.bytes.at(name);
      if (supplied.size() != bytes.size()) {
        throw lines_.error(0, key, "the filter has a value of this name, of another type");
      }
      std::memcpy(bytes.data(), supplied.data(), bytes.size());
      return bytes;
    }
    const auto& [said, line] = lines_.args.at(name);
    const auto write = [&, &line = line](const Expression& expression, std::size_t channel) {
      Number number = scope.value(expression, line, key);
      std::byte* to = &bytes[channel * bytes_of(type.scalar)];
      write_scalar(type.scalar, number.value, to);
      number.is_whole = !is_real(type.scalar);
      if (number.is_whole && read_scalar(type.scalar, to) != number.value) {
        throw lines_.error(line, key, shortest(number.value) + " does not fit " + type.name);
      }
      return number;
    };
    if (const auto* number = std::get_if<NumberValue>(&said)) {
      note_number(key, name, type_text(subject), *number, write(number->expression, 0));
      for (int channel = 1; channel < type.channels; ++channel) write(number->expression, channel);
      return bytes;
    }
    const auto& listed = std::get<BufferValue>(said);
    if (type.channels == 1 || (listed.data != Data::Values && listed.data != Data::Zeros) ||
        std::ssize(listed.values) > type.channels) {
      throw lines_.error(line, key,
                         "it is a " + type.name + ", not a pointer; use " +
                             (type.channels == 1 ? "a number, as in \"3 in 0..31\""
                                                 : "zeros, or values with one for each member"));
    }
    for (std::size_t i = 0; i < listed.values.size(); ++i) write(listed.values[i], i);
    note({.name = name, .type = type_text(subject), .value = to_text(listed)});
    return bytes;
  }

  void note(Binding binding) {
    if (binding.key.empty()) binding.key = "arg " + binding.name;
    binding.is_guessed = draft_.guessed.contains(binding.key);
    const bool is_own = !draft_.inputs.numbers.contains(binding.name);
    if (is_own && noted_.insert(binding.key).second) plan_.bindings.push_back(std::move(binding));
  }

  void note_number(const std::string& key, const std::string& name, const std::string& type,
                   const NumberValue& said, Number number) {
    Binding binding{key, name, type, to_text(said), false, -1, number, said.range};
    if (!binding.range && said.expression.literal()) binding.range = range_around(number);
    note(binding);
  }

  void add_macros(Scope& scope) {
    for (const auto& [name, line] : lines_.defines) {
      note_number("define " + name, name, "", line.value,
                  scope.value(line.value.expression, line.line, "define " + name));
    }
    for (const auto& [name, number] : macros_) {
      note_number("define " + name, name, "", {Expression(to_text(number))}, number);
    }
  }

  /// Numbers that are no parameter, and that other lines build on.
  void add_helper_numbers(Scope& scope) {
    for (const auto& [name, line] : lines_.args) {
      const auto* said = std::get_if<NumberValue>(&line.value);
      if (said == nullptr || !scope.was_used(name)) continue;
      const auto is_it = [&name = name](const Subject& each) {
        return each.parameter.name == name;
      };
      if (std::ranges::any_of(draft_.subjects, is_it)) continue;
      note_number("arg " + name, name, "", *said, scope.value(said->expression, line.line, ""));
    }
  }

  /// An `arg` line for nothing in the file is a slip of the pen.
  void refuse_idle_lines() const {
    const Program& program = *draft_.program;
    const bool hides_a_template = program.kernels.size() < program.kernel_names.size();
    if (hides_a_template || lines_.args_are_borrowed || !draft_.file.built_in.empty()) return;
    std::set<std::string> names;
    for (const Variable& variable : program.variables) names.insert(variable.name);
    for (const Signature& kernel : program.kernels) {
      for (const Parameter& parameter : kernel.parameters) names.insert(parameter.name);
    }
    for (const auto& [name, line] : lines_.args) {
      const auto builds_on_it = [&name = name](const auto& define) {
        return define.second.value.expression.text().find(name) != std::string::npos;
      };
      if (names.contains(name) || noted_.contains("arg " + name) ||
          draft_.inputs.numbers.contains(name) ||
          std::ranges::any_of(lines_.defines, builds_on_it)) {
        continue;
      }
      throw lines_.error(
          line.line, "arg " + name,
          "no kernel has a parameter of this name" +
              (names.empty() ? "" : "; use " + either({names.begin(), names.end()})));
    }
  }

  void show_the_picture() {
    const Planning& planning = draft_.planning;
    plan_.has_result = false;
    plan_.result = static_cast<int>(plan_.buffers.size());
    plan_.buffers.push_back({.name = "picture",
                             .element = {"uchar4", Scalar::U8, 4},
                             .rows = planning.size.height,
                             .columns = planning.size.width,
                             .contents = planning.picture.as(Input::Rgba, planning.params)});
  }

  const Draft& draft_;
  const Directives& lines_;
  std::map<std::string, Number> macros_;
  KernelPlan plan_;
  std::map<std::string, int> buffers_;
  std::set<std::string> noted_;
};

}  // namespace

std::optional<Dim3> chosen_block(const KernelFile& file, const Planning& planning,
                                 const LaunchLines& lines) {
  const auto is_fixed = [&](const LaunchLines& each) {
    const auto& block = each.block ? each.block : file.directives.all.block;
    return block && block->value.is_fixed;
  };
  // Where a user's file fixes every block, a block that is still given can only be meant for them.
  const bool overrides =
      file.built_in.empty() && std::ranges::all_of(file.directives.kernels, is_fixed);
  return overrides || !is_fixed(lines) ? planning.block : std::nullopt;
}

KernelPlan bind(const Draft& draft) {
  return Binder(draft).bind_all();
}

}  // namespace wg
