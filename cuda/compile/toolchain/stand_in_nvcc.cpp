// What warpglass does when it is started as `nvcc`.
#include <fmt/core.h>

#include <iostream>

#include "compile/toolchain/front_end.hpp"
#include "compile/toolchain/stand_in_toolkit.hpp"
#include "compile/toolchain/steps.hpp"
#include "platform/shared_library.hpp"

namespace wg {
namespace toolchain {
namespace {

/// Build tools read these lines, so they keep nvcc's form.
void print_version() {
  std::cout << fmt::format(
      "nvcc: NVIDIA (R) Cuda compiler driver\n"
      "This is warpglass's stand-in, which builds programs for its emulator.\n"
      "Cuda compilation tools, release {0}.{1}, V{0}.{1}.0\n",
      tools().cuda_major, tools().cuda_minor);
}

/// CMake learns the toolkit's folders, the default card and how to link from `nvcc -v`.
void print_settings() {
  std::cerr << fmt::format(R"(#$ _HERE_={0}/bin
#$ TOP={0}
#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice
#$ PATH={0}/bin:{1}
#$ INCLUDES="-I{0}/include"
#$ LIBRARIES="-L{0}/lib64"
#$ clang -arch compute_{2} -D__CUDA_ARCH__={2}0
#$ c++ -Wl,--start-group "-L{0}/lib64" -lcudadevrt -lcudart_static -lrt -lpthread -ldl -Wl,--end-group
)",
                           stand_in_toolkit().string(),
                           std::getenv("PATH") != nullptr ? std::getenv("PATH") : "",
                           reference_arch);
}

void print_findings(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    std::string place = finding.file;
    for (const int number : {finding.line, finding.column}) {
      if (number > 0) place += fmt::format(":{}", number);
    }
    const std::string kind =
        finding.kind == FindingKind::Compile ? "error" : kind_name(finding.kind);
    std::cerr << fmt::format("{}: {}: {}\n", place, kind, finding.message);
  }
}

/// A running executable cannot be written to, but it can be replaced.
void deliver(const fs::path& made, const fs::path& output) {
  if (output == "/dev/null") return;
  std::error_code error;
  if (is_file(output)) fs::remove(output, error);
  if (!fs::copy_file(made, output, error)) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", output.string(), error.message()));
  }
}

class StandIn {
 public:
  explicit StandIn(Workshop& workshop) : workshop_(workshop), options_(workshop.options()) {
    for (const fs::path& input : options_.inputs) {
      if (!is_file(input)) throw std::runtime_error("there is no file " + input.string());
      if (!options_.output.empty() && real_path(input) == real_path(options_.output)) {
        throw std::runtime_error(fmt::format("{} is both an input and the output", input.string()));
      }
      if (options_.language_of(input) != Language::Linkable) sources_.push_back(input);
    }
  }

  /// Returns the file that was linked, if any.
  fs::path build() {
    using enum Options::Goal;
    if (options_.goal == Preprocessed || options_.goal == Dependencies) {
      std::string text;
      for (const fs::path& source : sources_) text += preprocess(source, workshop_);
      if (options_.output.empty()) {
        std::cout << text;
      } else {
        write_file(options_.output, text);
      }
    } else if (options_.goal == Object || options_.goal == Ptx) {
      compile_each();
    } else if (options_.goal == DeviceLink) {
      const ObjectFile object = link_device_code(objects(), workshop_);
      show_resources(object);
      deliver(object.path.empty() ? empty_object() : object.path, output_or("a_dlink.o"));
    } else if (options_.goal == Archive) {
      make_archive();
    } else {
      deliver(link_program(objects(), workshop_), output_or("a.out"));
      return output_or("a.out");
    }
    return {};
  }

 private:
  fs::path output_or(const fs::path& usual) const {
    return options_.output.empty() ? options_.output_folder / usual : options_.output;
  }

  void show_resources(const ObjectFile& object) const {
    if (!options_.shows_resources || !object.device_code) return;
    for (const Signature& kernel : object.device_code->optimized.kernels) {
      const auto [registers, shared_bytes, local_bytes] = kernel.resources;
      std::cerr << fmt::format(
          "ptxas info    : Compiling entry function '{}' for 'sm_{}'\n"
          "ptxas info    : Used {} registers, {} bytes smem, {} bytes stack frame\n",
          kernel.symbol, reference_arch, registers, shared_bytes, local_bytes);
    }
  }

  void compile_each() {
    if (sources_.size() > 1 && !options_.output.empty()) {
      throw std::runtime_error("-o names one file, but there are several sources to compile");
    }
    const std::vector<ObjectFile> made = compile_objects(sources_, workshop_);
    for (std::size_t i = 0; i < made.size(); ++i) {
      show_resources(made[i]);
      if (options_.goal == Options::Goal::Object) {
        deliver(made[i].path, output_or(sources_[i].stem() += ".o"));
      } else if (made[i].device_code) {
        write_file(output_or(sources_[i].stem() += ".ptx"), made[i].device_code->optimized.ptx);
      } else {
        throw std::runtime_error("-ptx needs a .cu file, and cannot be used with -rdc=true");
      }
    }
  }

  /// The inputs in order, with each source compiled.
  Paths objects() {
    const std::vector<ObjectFile> made = compile_objects(sources_, workshop_);
    auto next = made.begin();
    Paths paths = options_.inputs;
    for (fs::path& path : paths) {
      if (options_.language_of(path) == Language::Linkable) continue;
      show_resources(*next);
      path = (next++)->path;
    }
    return paths;
  }

  fs::path empty_object() {
    const Words arguments = {"-c", "-x", "c", workshop_.new_file(".c", "")};
    return workshop_.new_file(".o", workshop_.run_late_step(arguments, options_.inputs[0]));
  }

  void make_archive() {
    const fs::path archive = workshop_.new_path(".a");
    ProcessRequest request{.command = {"ar", "qcs", archive}};
    for (const fs::path& object : objects()) request.command.push_back(object);
    const ProcessResult result = run_process(request);
    if (!result.succeeded()) throw std::runtime_error("ar failed: " + result.errors);
    deliver(archive, output_or("a.a"));
  }

  Workshop& workshop_;
  const Options& options_;
  Paths sources_;
};

/// clang would name its own output in a dependency file, and put the file beside that.
void complete_dependency_flags(Options& options) {
  Words& flags = options.dependency_flags;
  const auto has = [&](const char* flag) { return std::ranges::count(flags, flag) > 0; };
  if (!has("-MD") && !has("-MMD")) return;
  fs::path object = options.output.empty() ? options.inputs[0].stem() += ".o" : options.output;
  if (!has("-MT")) append(flags, {"-MT", object});
  if (!has("-MF")) append(flags, {"-MF", object.replace_extension(".d")});
}

int act_as_nvcc(Words arguments) {
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const char* flags = std::getenv(name)) append(arguments, split(flags, " "));
  }
  Options options = read_options(arguments);
  if (options.goal == Options::Goal::Version) {
    print_version();
    return 0;
  }
  if (options.is_verbose) print_settings();
  if (options.is_dry_run) return 0;
  if (options.inputs.empty()) throw std::runtime_error("there is no file to compile");
  complete_dependency_flags(options);
  Workshop workshop({.options = options,
                     .base_folder = fs::current_path(),
                     .main_source = real_path(options.inputs[0])},
                    {});
  try {
    const fs::path linked = StandIn(workshop).build();
    print_findings(workshop.warnings());
    if (!options.runs || linked.empty()) return 0;
    ProcessRequest request{.command = {fs::absolute(linked)}, .captures = false};
    append(request.command, options.run_arguments);
    return run_process(request).exit_status();
  } catch (const BuildFailure& failure) {
    print_findings(workshop.warnings());
    print_findings(failure.faults);
    return 1;
  }
}

}  // namespace
}  // namespace toolchain

bool is_stand_in_nvcc(const std::filesystem::path& started_as) {
  return started_as.filename() == "nvcc";
}

bool is_emulated_executable(const std::filesystem::path& path) {
  return toolchain::is_file(path) && needs_library(path, runtime_library_name);
}

int run_stand_in_nvcc(const std::vector<std::string>& arguments) {
  try {
    return toolchain::act_as_nvcc(arguments);
  } catch (const std::runtime_error& error) {
    std::cerr << "nvcc (warpglass): " << error.what() << '\n';
    return 1;
  }
}

}  // namespace wg
