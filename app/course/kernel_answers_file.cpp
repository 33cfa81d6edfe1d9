#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/npy.hpp"
#include "course/kernel_answers.hpp"
#include "course/supplied_files.hpp"
#include "files/recovery.hpp"
#include "filters/registry.hpp"
#include "platform/atomic_file.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int answers_version = 1;

class AnswerWriter {
 public:
  explicit AnswerWriter(fs::path folder) : folder_(std::move(folder)) {}

  Json json_of(const KernelAnswer& answer) {
    ++number_;
    const Job& job = *answer.job;
    const PictureRequest& picture = job.picture->request();
    Json json{{"size", {picture.size.width, picture.size.height}},
              {"pattern", picture.pattern ? static_cast<int>(*picture.pattern) : -1},
              {"block_dimensions", job.plan.block_dimensions},
              {"may_round", answer.results->may_round},
              {"longest_sum", longest_sum_of(job.plan, {})},
              {"summed_inputs", answer.results->summed_inputs},
              {"exact_sums", save(job.plan.result_buffer(), "sums", answer.results->exact_sums)}};
    for (const Launch& launch : job.plan.launches) {
      const auto sides = [](Dim3 size) { return Json{size.x, size.y, size.z}; };
      json["launches"].push_back({{"kernel", launch.kernel},
                                  {"grid", sides(launch.grid)},
                                  {"block", sides(launch.block)}});
    }
    for (const Subject& subject : answer.outline.subjects)
      json["parameters"].push_back(json_of(subject));
    for (const Binding& binding : job.plan.bindings) {
      json["values"].push_back({{"name", binding.name},
                                {"value", binding.value},
                                {"buffer", binding.buffer},
                                {"number", binding.number ? to_text(*binding.number) : ""}});
    }
    for (const Buffer& buffer : job.plan.buffers) {
      json["buffers"].push_back(
          {{"name", buffer.name},
           {"type", json_of(buffer.element)},
           {"rows", buffer.rows},
           {"columns", buffer.columns},
           {"input", buffer.contents ? save(buffer, "input", buffer.contents->bytes()) : ""}});
    }
    for (const ExpectedOutput& output : answer.results->outputs) {
      Buffer buffer = job.plan.buffers[output.buffer];
      const std::string expected = save(buffer, "expected", output.bytes);
      buffer.element = {"", Scalar::U8, buffer.element.bytes()};
      json["outputs"].push_back({{"buffer", output.buffer},
                                 {"expected", expected},
                                 {"written", save(buffer, "written", output.marks)},
                                 {"is_counter", output.is_counter}});
    }
    return json;
  }

 private:
  static Json json_of(const ElementType& type) {
    return Json::array({type.name, static_cast<int>(type.scalar), type.channels});
  }

  static Json json_of(const Subject& subject) {
    const Parameter& parameter = subject.parameter;
    return {{"name", parameter.name},
            {"type", json_of(parameter.type)},
            {"is_pointer", parameter.is_pointer},
            {"is_const", parameter.points_to_const},
            {"is_variable", subject.variable != nullptr},
            {"is_loaded", subject.first_use.loads},
            {"is_stored", subject.last_storing >= 0},
            {"role", static_cast<int>(subject.role)}};
  }

  /// Returns the file's name, or nothing for no bytes.
  std::string save(const Buffer& form, const char* role, std::span<const std::byte> bytes) const {
    if (bytes.empty()) return "";
    std::vector<std::int64_t> shape{form.columns};
    if (form.rows > 0) shape.insert(shape.begin(), form.rows);
    if (form.element.channels > 1) shape.push_back(form.element.channels);
    // NumPy has no bfloat16, so those are kept as their bits.
    const Scalar scalar = form.element.scalar == Scalar::BF16 ? Scalar::U16 : form.element.scalar;
    std::string name = fmt::format("{}-{}-{}.npy", number_, form.name, role);
    std::ranges::replace(name, ':', '_');
    write_file_atomically((folder_ / name).string(), npy_bytes(scalar, shape, bytes));
    return name;
  }

  fs::path folder_;
  int number_ = 0;
};

/// Throws `std::exception` where the files make no sense.
class AnswerReader {
 public:
  AnswerReader(const Exercise& exercise, fs::path folder)
      : setup_{.kernel = exercise.answer},
        file_(kernel_file_of(setup_, Purpose::Trace)),
        folder_(std::move(folder)) {}

  KernelAnswer answer_of(const Json& json) const {
    Job job = job_of(json);
    ExpectedResults results{.may_round = json.at("may_round"),
                            .longest_sum = json.at("longest_sum").get<std::int64_t>()};
    for (const Json& each : json.at("outputs")) {
      const int index = each.at("buffer");
      const Buffer& buffer = job.plan.buffers.at(index);
      results.outputs.push_back({index, load(buffer, each.at("expected")),
                                 load(buffer, each.at("written")), each.at("is_counter")});
      require(!results.outputs.back().bytes.empty());
    }
    job.plan.result = results.outputs.at(0).buffer;
    for (const int index : json.at("summed_inputs")) {
      require(job.plan.buffers.at(index).contents != nullptr);
      results.summed_inputs.push_back(index);
    }
    results.exact_sums = load(job.plan.result_buffer(), json.at("exact_sums"));
    KernelAnswer answer{{std::make_shared<Job>(std::move(job))},
                        std::make_shared<ExpectedResults>(std::move(results))};
    for (const Json& each : json.at("parameters"))
      answer.outline.subjects.push_back(subject_of(each));
    return answer;
  }

 private:
  static void require(bool makes_sense) {
    if (!makes_sense) throw std::runtime_error("a value makes no sense");
  }

  static ElementType type_of(const Json& json) {
    const int scalar = json.at(1);
    const int channels = json.at(2);
    require(scalar >= 0 && scalar <= static_cast<int>(Scalar::F64) && channels >= 1 &&
            channels < 1 << 20);
    return {json.at(0), static_cast<Scalar>(scalar), channels};
  }

  static Subject subject_of(const Json& json) {
    static const Variable some_variable;  // pairing asks only whether there is one
    return {.parameter = {json.at("name"), type_of(json.at("type")), json.at("is_pointer"),
                          json.at("is_const")},
            .variable = json.at("is_variable") == true ? &some_variable : nullptr,
            .first_use = {.loads = json.at("is_loaded")},
            .last_storing = json.at("is_stored") == true ? 0 : -1,
            .role = static_cast<Role>(json.at("role").get<int>())};
  }

  Job job_of(const Json& json) const {
    Job job{
        .origin = {Origin::Kind::UsersFile, file_}, .setup = setup_, .options = {Purpose::Trace}};
    PictureRequest picture{
        .size = read_size(json.at("size").at(0).dump() + "x" + json.at("size").at(1).dump())};
    const int pattern = json.at("pattern");
    if (pattern >= 0 && pattern < std::ssize(pattern_names))
      picture.pattern = static_cast<Pattern>(pattern);
    job.picture = make_picture(picture);
    job.problem.size = picture.size;
    if (const Filter* filter = filter_of(*file_)) job.problem.params = resolve(filter->params, {});
    job.plan.block_dimensions = json.at("block_dimensions");
    for (const Json& each : json.at("launches")) {
      const auto sides = [](const Json& list) { return Dim3{list.at(0), list.at(1), list.at(2)}; };
      job.plan.launches.push_back({.kernel = each.at("kernel"),
                                   .grid = sides(each.at("grid")),
                                   .block = sides(each.at("block"))});
    }
    require(!job.plan.launches.empty());
    for (const Json& each : json.at("buffers")) job.plan.buffers.push_back(buffer_of(each));
    for (const Json& each : json.at("values")) {
      Binding binding{
          .name = each.at("name"), .value = each.at("value"), .buffer = each.at("buffer")};
      require(binding.buffer < std::ssize(job.plan.buffers));
      if (const std::string number = each.at("number"); !number.empty())
        binding.number = Expression(number).literal();
      job.plan.bindings.push_back(std::move(binding));
    }
    return job;
  }

  Buffer buffer_of(const Json& json) const {
    Buffer buffer{json.at("name"), type_of(json.at("type")), json.at("rows"), json.at("columns")};
    require(buffer.rows >= 0 && buffer.columns > 0 &&
            buffer.columns <=
                max_buffer_bytes / buffer.element.bytes() / std::max<std::int64_t>(buffer.rows, 1));
    if (Elements input = load(buffer, json.at("input")); !input.empty()) {
      buffer.contents = std::make_shared<Contents>(
          buffer.bytes(), [input = std::move(input)](std::span<std::byte> bytes) {
            std::ranges::copy(input, bytes.begin());
          });
    }
    return buffer;
  }

  Elements load(const Buffer& form, const std::string& name) const {
    if (name.empty()) return {};
    std::optional<std::string> bytes;
    if (is_file_below(folder_ / name, folder_))
      bytes = file_bytes(folder_ / name, max_buffer_bytes);
    if (!bytes) throw std::runtime_error("`" + name + "` cannot be read");
    const auto data =
        std::as_bytes(std::span(*bytes)).subspan(read_npy_layout(*bytes, bytes->size()).data_start);
    require(std::ssize(data) == form.bytes());
    return {data.begin(), data.end()};
  }

  Setup setup_;
  KernelFilePtr file_;
  fs::path folder_;
};

}  // namespace

void save_kernel_answers(const KernelAnswers& answers, const fs::path& index) {
  const ThreadWork& work = answers.work;
  Json json{{"version", answers_version},
            {"work", {work.most_accesses, work.accesses, work.requests}}};
  AnswerWriter writer(index.parent_path());
  for (const KernelAnswer& answer : answers.at_sizes)
    json["sizes"].push_back(writer.json_of(answer));
  write_file_atomically(index.string(), json.dump() + "\n");
}

KernelAnswers load_kernel_answers(const Exercise& exercise) {
  const fs::path index = exercise.folder() / exercise.results_path;
  try {
    const std::optional<std::string> text = file_bytes(index, max_source_bytes);
    if (!text) throw std::runtime_error("there is no such file");
    const Json json = Json::parse(*text);
    if (json.at("version") != answers_version)
      throw std::runtime_error("it needs a newer warpglass");
    const Json& work = json.at("work");
    KernelAnswers answers{
        .work = {.accesses = work.at(1), .requests = work.at(2), .most_accesses = work.at(0)}};
    const AnswerReader reader(exercise, index.parent_path());
    for (const Json& each : json.at("sizes")) answers.at_sizes.push_back(reader.answer_of(each));
    if (answers.at_sizes.empty()) throw std::runtime_error("it has no sizes");
    return answers;
  } catch (const KernelError&) {
    throw;
  } catch (const std::exception& error) {
    throw KernelError(
        exercise.file_name(), 0,
        fmt::format("its expected results, `{}`, cannot be read: {}. Keep the exercise "
                    "together with all the files that came with it.",
                    exercise.results_path, error.what()));
  }
}

}  // namespace wg
