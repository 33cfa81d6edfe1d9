#include "planning/guess.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/spelling.hpp"
#include "planning/textures.hpp"

namespace wg {
namespace {

constexpr const char* real_slider = "1.0 in 0..4";
constexpr const char* whole_slider = "3 in 0..31";

std::string slider_for(const Parameter& parameter) {
  const bool real = is_real(parameter.type.scalar);
  if (parameter.type.scalar == Scalar::Bool) return "1 in 0..1";
  if (name_has_any(parameter.name, {"thresh"})) return real ? "0.5 in 0..1" : "128 in 0..255";
  if (real) return real_slider;
  if (name_has_any(parameter.name, {"iter"})) return "100 in 1..1000";
  if (name_has_any(parameter.name, {"bin"})) return "256 in 1..256";
  return name_has_any(parameter.name, {"channels"}) ? "3 in 1..4" : whole_slider;
}

/// A different value for each member of a vector. A struct of unlike members stays zeros.
std::string telling_members(const ElementType& type) {
  if (type.channels > 4) return "zeros";
  std::string text = "values";
  for (int i = 0; i < type.channels; ++i)
    text.append(is_real(type.scalar) ? " 0." : " ").append(std::to_string(2 * i + 3));
  return text;
}

BlockValue block_for(const Launchable& launch) {
  if (!launch.tile) return read_block(launch.traits->reads_block_index[1] ? "16x16" : "256");
  BlockValue block;
  for (const std::string& side : launch.tile->sides) block.sides.emplace_back(side);
  block.is_fixed = !launch.uses.reads_block_size;
  return block;
}

class Guesser {
 public:
  Guesser(const std::vector<Subject>& subjects, const std::set<std::string>& supplied,
          Directives& directives)
      : directives_(directives) {
    for (const Subject& subject : subjects) {
      if (!supplied.contains(subject.parameter.name)) subjects_.push_back(&subject);
    }
  }

  std::set<std::string> guess_arguments() {
    is_square_ = wants_a_square();
    const Subject* result = find_result();
    for (const Subject* subject : subjects_) {
      subject->parameter.is_pointer ? guess_buffer(*subject, subject == result)
                                    : guess_number(*subject);
    }
    return guessed_;
  }

  void guess_launch(Launchable& launch) const {
    const bool in_2d = launch.traits->reads_block_index[1];
    launch.block_is_guessed = !launch.lines.block;
    if (!launch.lines.block) launch.lines.block = {block_for(launch)};
    if (launch.lines.blocks) return;
    const std::string across = is_square_ ? side : "width";
    const std::string down = is_square_ ? side : "height";
    std::string count = across + " * " + down;
    for (const Parameter& parameter : launch.signature->parameters) {
      const auto is_count = [&](const Subject* subject) {
        return subject->parameter.name == parameter.name && subject->role == Role::Count;
      };
      if (!is_square_ && std::ranges::any_of(subjects_, is_count)) count = parameter.name;
    }
    const bool has_halo = launch.tile && !launch.tile->steps.empty();
    const std::vector<std::string> steps =
        has_halo ? launch.tile->steps : std::vector<std::string>{"block.x", "block.y"};
    launch.lines.blocks = {
        read_sides(in_2d ? fmt::format("up({}, {}), up({}, {})", across, steps[0], down, steps[1])
                         : fmt::format("up({}, {})", count, steps[0]))};
  }

 private:
  static constexpr const char* side = "min(width, height)";

  bool has_line(const Subject& subject) const {
    return directives_.args.contains(subject.parameter.name);
  }
  BufferValue* buffer_line(const Subject& subject) const {
    const auto line = directives_.args.find(subject.parameter.name);
    return line == directives_.args.end() ? nullptr : std::get_if<BufferValue>(&line->second.value);
  }
  void add(const Subject& subject, const std::string& value) {
    directives_.args.emplace(subject.parameter.name, Stated<ArgValue>{read_arg(value)});
    guessed_.insert("arg " + subject.parameter.name);
  }

  /// A 2D kernel works on square matrices where one number serves for both its sides, or where it
  /// has more sides than a picture, as the product of `M`, `N` and `K` has.
  bool wants_a_square() const {
    std::set<Role> roles;
    bool is_guessed = false;
    bool serves_for_both = false;
    for (const Subject* subject : subjects_) {
      if (!subject->in_2d || subject->role == Role::Other) continue;
      const NumberUse& use = subject->number_use;
      const bool is_named_count = role_by_name(subject->parameter) == Role::Count;
      if (use.bounds_index && subject->role == Role::Count) continue;
      roles.insert(is_named_count ? Role::Count : subject->role);
      is_guessed = is_guessed || !has_line(*subject);
      serves_for_both |= use.bounds_y || use.multiplies_x || use.counts_loop;
    }
    if (roles == std::set{Role::Width}) return is_guessed && serves_for_both;
    return is_guessed && !(roles.contains(Role::Width) && roles.contains(Role::Height));
  }

  const Subject* find_result() const {
    const auto merit = [&](const Subject* subject) {
      const BufferValue* line = buffer_line(*subject);
      return std::tuple{line != nullptr && line->is_result, subject->last_storing,
                        line == nullptr || line->data != Data::Scratch,
                        name_has_any(subject->parameter.name, {"out", "res", "dst", "dest"}),
                        !subject->first_use.loads};
    };
    const auto best = std::ranges::max_element(subjects_, {}, merit);
    if (best == subjects_.end()) return nullptr;
    return std::get<0>(merit(*best)) || (*best)->last_storing >= 0 ? *best : nullptr;
  }

  Data data_for(const Subject& subject, bool is_result) const {
    const ptx::Use use = subject.first_use;
    if (subject.last_storing < 0) {
      return subject.variable != nullptr ? Data::Ones : Data::Picture;
    }
    if (use.atomics || subject.variable != nullptr) return Data::Zeros;
    if (!use.loads) return is_result ? Data::None : Data::Scratch;
    // A result that is read too is either changed in place, or else added to.
    const auto is_input = [&](const Subject* other) {
      return other != &subject && other->parameter.is_pointer && other->variable == nullptr &&
             other->first_use.loads;
    };
    return is_result && std::ranges::any_of(subjects_, is_input) ? Data::Zeros : Data::Picture;
  }

  /// Data on which a kernel that ignores or swaps its inputs gives another result.
  Data telling_data(Data usual, const Subject& subject) {
    if (usual == Data::Picture) return pictures_++ == 0 ? usual : Data::Random;
    const bool is_added_to =
        usual == Data::Zeros && subject.first_use.loads && !subject.first_use.atomics;
    // A product that adds to its result is often meant to start from zeros.
    return usual == Data::Ones || (is_added_to && !subject.in_2d) ? Data::Random : usual;
  }

  /// Likewise for a number: none is 0 or 1, and the first few differ.
  std::string telling_slider(const std::string& usual) {
    constexpr std::array reals{"1.7", "0.6", "2.3", "0.35", "3.1"};
    constexpr std::array wholes{"3", "5", "2", "7", "4"};
    if (usual == real_slider) return reals.at(reals_++ % reals.size()) + usual.substr(3);
    return usual == whole_slider ? wholes.at(wholes_++ % wholes.size()) + usual.substr(1) : usual;
  }

  void guess_buffer(const Subject& subject, bool is_result) {
    const bool is_new = !has_line(subject);
    if (is_new && subject.variable != nullptr && subject.variable->has_initialiser && !is_result) {
      return;
    }
    if (is_new) add(subject, "scratch");
    BufferValue* line = buffer_line(subject);
    if (line == nullptr) return;
    if (is_new || (line->data == Data::None && !line->is_result)) {
      line->data = data_for(subject, is_result);
      if (directives_.is_compared) line->data = telling_data(line->data, subject);
    }
    line->is_result = is_result;
    const bool has_own_extent = !line->extent.empty() || subject.variable != nullptr ||
                                line->data == Data::Values || line->data == Data::File;
    if (is_new && !has_own_extent && subject.first_use.atomics) {
      const std::string& name = subject.parameter.name;
      if (name_has_any(name, {"hist", "bin"})) line->extent = {Expression("256")};
      if (name_has_any(name, {"sum", "total", "counter"})) line->extent = {Expression("1")};
    }
    if (is_square_ && !has_own_extent && line->extent.empty()) {
      line->extent = {Expression(side), Expression(side)};
    }
  }

  void guess_number(const Subject& subject) {
    const Parameter& parameter = subject.parameter;
    if (has_line(subject) || (subject.variable != nullptr && subject.variable->has_initialiser)) {
      return;
    }
    const auto has = [&](const char* name) {
      return std::ranges::any_of(subjects_, [&](const Subject* each) {
        return bare_letters(each->parameter.name) == name;
      });
    };
    const std::string name = bare_letters(parameter.name);
    const Role role = subject.role;
    const bool is_matrix_side =
        (name == "m" || name == "k") && has("m") && has("n") && !is_real(parameter.type.scalar);
    if (parameter.type.channels > 1) {
      const bool is_size =
          parameter.type.channels <= 3 && name_has_any(name, {"size", "dim", "res"});
      add(subject, is_size                   ? "values width height"
                   : directives_.is_compared ? telling_members(parameter.type)
                                             : "zeros");
    } else if (is_square_ && (role != Role::Other || is_matrix_side)) {
      add(subject, side);
    } else {
      add(subject, role == Role::Width       ? "width"
                   : role == Role::Height    ? "height"
                   : role == Role::Count     ? "width * height"
                   : directives_.is_compared ? telling_slider(slider_for(parameter))
                                             : slider_for(parameter));
    }
  }

  Directives& directives_;
  std::vector<const Subject*> subjects_;
  std::set<std::string> guessed_;
  bool is_square_ = false;
  std::size_t pictures_ = 0, reals_ = 0, wholes_ = 0;  ///< how many have been guessed
};

}  // namespace

std::vector<Subject> subjects_of(const Program& program, const std::vector<Launchable>& launches) {
  std::vector<Subject> subjects;
  for (int pass = 0; pass < std::ssize(launches); ++pass) {
    const ptx::KernelTraits& traits = *launches[pass].traits;
    const auto note = [&](const Parameter& parameter, const Variable* variable, const ptx::Use& use,
                          Role role, const NumberUse& number_use) {
      auto found = std::ranges::find(subjects, parameter.name,
                                     [](const Subject& each) { return each.parameter.name; });
      if (found == subjects.end()) {
        found = subjects.insert(
            found, {parameter, variable, use, -1, traits.reads_block_index[1], role, number_use});
      }
      if (parameter.is_pointer && !parameter.points_to_const && (use.stores || use.atomics)) {
        found->last_storing = pass;
      }
    };
    const std::vector<Parameter>& parameters = launches[pass].signature->parameters;
    const KernelUses& uses = launches[pass].uses;
    const std::vector<Role> roles = roles_of(*launches[pass].signature, uses);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      note(as_pointer_if_object(parameters[i], traits.parameters.at(i)), nullptr,
           traits.parameters.at(i), roles[i], uses.numbers[i]);
    }
    for (const Variable& variable : program.variables) {
      const auto use = traits.variables.find(variable.symbol);
      if (use == traits.variables.end()) continue;
      const bool is_buffer = !variable.sides.empty() || !variable.is_constant_memory;
      const Parameter parameter{variable.name, variable.type, is_buffer,
                                variable.is_constant_memory};
      note(parameter, &variable, use->second, role_by_name(parameter), {});
    }
  }
  return subjects;
}

std::set<std::string> guess_lines(const std::vector<Subject>& subjects,
                                  const std::set<std::string>& supplied, Directives& directives,
                                  std::vector<Launchable>& launches) {
  Guesser guesser(subjects, supplied, directives);
  std::set<std::string> guessed = guesser.guess_arguments();
  for (Launchable& launch : launches) guesser.guess_launch(launch);
  return guessed;
}

NumberRange range_around(Number start) {
  const double reach = std::max(std::abs(start.value) * 4, start.is_whole ? 16.0 : 1.0);
  const double least = start.value < 0 ? -reach : start.is_whole && start.value > 0 ? 1 : 0;
  return {{least, start.is_whole}, {reach, start.is_whole}};
}

}  // namespace wg
