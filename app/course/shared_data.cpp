#include "course/shared_data.hpp"

namespace wg {

namespace {

/// A line that depends on nothing else in the leader's file.
ArgValue plain_line(const Job& leader, const Binding& binding) {
  if (binding.number) return NumberValue{Expression(to_text(*binding.number))};
  ArgValue value = read_arg(binding.value);
  if (binding.buffer < 0) return value;
  const Buffer& buffer = leader.plan.buffers[binding.buffer];
  auto& line = std::get<BufferValue>(value);
  if (line.data == Data::File || line.data == Data::Values) {
    line = {.is_result = line.is_result, .data = Data::Zeros, .form = line.form};
  }
  line.extent.clear();
  if (buffer.rows > 0) line.extent.emplace_back(std::to_string(buffer.rows));
  line.extent.emplace_back(std::to_string(buffer.columns));
  return value;
}

/// "blur" for "filters::blur<3>".
std::string plain_kernel_name(const std::string& kernel) {
  const std::string name = kernel.substr(0, kernel.find('<'));
  return name.substr(name.rfind(':') + 1);
}

const Subject* subject_named(const KernelOutline& outline, const std::string& name) {
  const auto found = std::ranges::find(outline.subjects, name,
                                       [](const Subject& each) { return each.parameter.name; });
  return found == outline.subjects.end() ? nullptr : &*found;
}

void take_lines(const Job& leader, const KernelOutline& own, const Pairing& pairing,
                Directives& lines) {
  const bool has_the_result = pairing.contains(leader.plan.result_buffer().name);
  for (auto& [name, line] : lines.args) {
    auto* buffer = std::get_if<BufferValue>(&line.value);
    if (buffer != nullptr && has_the_result) buffer->is_result = false;
  }
  for (const Binding& binding : leader.plan.bindings) {
    ArgValue value = plain_line(leader, binding);
    // The leader's launch lines may be in use, and they have its names in them.
    const bool is_own = subject_named(own, binding.name) != nullptr ||
                        own.program->macros.contains(binding.name) ||
                        lines.defines.contains(binding.name);
    if (binding.number && !is_own)
      lines.args.insert_or_assign(binding.name, Stated<ArgValue>{value});
    const auto pair = pairing.find(binding.name);
    if (pair == pairing.end()) continue;
    // An `unsigned char*` may point to the bytes of a `uchar4`.
    if (binding.buffer >= 0 && subject_named(own, pair->second)->parameter.type.channels == 1) {
      const ElementType& element = leader.plan.buffers[binding.buffer].element;
      if (element.scalar == Scalar::U8 && (element.channels == 3 || element.channels == 4))
        std::get<BufferValue>(value).form = element.channels == 3 ? Form::Rgb : Form::Rgba;
    }
    lines.args.insert_or_assign(pair->second, Stated<ArgValue>{std::move(value)});
  }
}

void withhold_pictures(const KernelOutline& own, const Pairing& pairing, Directives& lines) {
  for (const Subject& subject : own.subjects) {
    const std::string& name = subject.parameter.name;
    const auto is_it = [&](const auto& pair) { return pair.second == name; };
    if (!subject.parameter.is_pointer || std::ranges::any_of(pairing, is_it)) continue;
    if (subject.variable == nullptr && subject.first_use.loads)
      lines.args.try_emplace(name, Stated<ArgValue>{BufferValue{.data = Data::Zeros}});
    const auto line = lines.args.find(name);
    auto* buffer =
        line == lines.args.end() ? nullptr : std::get_if<BufferValue>(&line->second.value);
    if (buffer == nullptr) continue;
    const bool would_be_guessed = buffer->data == Data::None && subject.first_use.loads;
    if (could_be_an_answer(buffer->data) || would_be_guessed) buffer->data = Data::Zeros;
  }
}

}  // namespace

std::optional<Leader> leader_of(const JobPtr& job, const std::stop_token& stop) {
  std::optional<KernelOutline> outline = outline_of(*job->origin.file, job->problem, stop);
  if (!outline) return {};
  const std::vector<Binding>& bindings = job->plan.bindings;
  for (Subject& subject : outline->subjects) {
    const auto given = std::ranges::find(bindings, subject.parameter.name, &Binding::name);
    if (given == bindings.end()) continue;
    if (given->value == "width") subject.role = Role::Width;
    if (given->value == "height") subject.role = Role::Height;
  }
  return Leader{job, std::move(*outline)};
}

bool could_be_an_answer(Data data) {
  return data == Data::Picture || data == Data::Mirrored || data == Data::Transposed ||
         data == Data::File;
}

void choose_kernel_like(const Leader& leader, KernelFile& file, const std::stop_token& stop) {
  std::vector<KernelLines>& chosen = file.directives.kernels;
  if (!chosen.empty()) return;
  const std::optional<KernelOutline> first = outline_of(file, leader.job->problem, stop);
  if (!first || first->program->kernels.size() == 1) return;
  const std::string theirs = plain_kernel_name(leader.job->plan.launches.front().kernel);
  std::pair<bool, int> most{false, INT32_MIN};
  KernelFile tried = file;
  for (const Signature& kernel : first->program->kernels) {
    tried.directives.kernels = {{{}, {kernel.name}}};
    const std::optional<KernelOutline> own = outline_of(tried, leader.job->problem, stop);
    if (!own) return;
    const auto pairs = std::ssize(pair_parameters(leader.outline.subjects, own->subjects));
    const std::pair merit{plain_kernel_name(kernel.name) == theirs,
                          static_cast<int>(2 * pairs - std::ssize(own->subjects))};
    if (merit <= most) continue;
    most = merit;
    chosen = tried.directives.kernels;
  }
}

Follower job_on_data_of(const Leader& leader, const Setup& setup, KernelFile file,
                        OtherPointers others, const std::stop_token& stop) {
  const Job& theirs = *leader.job;
  const std::optional<KernelOutline> own = outline_of(file, theirs.problem, stop);
  if (!own) return {};
  const Pairing pairing = pair_parameters(leader.outline.subjects, own->subjects);
  file.directives.args_are_borrowed = true;
  take_lines(theirs, *own, pairing, file.directives);
  if (others == OtherPointers::GetNoPicture) withhold_pictures(*own, pairing, file.directives);
  const JobPtr made = make_job(setup, std::make_shared<KernelFile>(std::move(file)), theirs.picture,
                               {theirs.options.purpose}, stop);
  if (!made) return {};
  Job job = *made;
  for (const Buffer& given : theirs.plan.buffers) {
    const auto pair = pairing.find(given.name);
    if (pair == pairing.end()) continue;
    const auto mine = std::ranges::find(job.plan.buffers, pair->second, &Buffer::name);
    if (mine != job.plan.buffers.end() && mine->bytes() == given.bytes() &&
        mine->element.scalar == given.element.scalar) {
      mine->contents = given.contents;
    }
  }
  return {std::make_shared<Job>(std::move(job)), pairing};
}

}  // namespace wg
