#include "compile/toolchain/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/text.hpp"

namespace wg::toolchain {
namespace {

using Goal = Options::Goal;

/// `names` are separated by spaces.
bool is_among(std::string_view word, std::string_view names) {
  return std::ranges::count(split(names, " "), word) > 0;
}

// These choose among cards, debuggers and forms of output, and an emulated program needs none.
constexpr std::string_view idle_switches =
    "g G debug device-debug lineinfo generate-line-info pg profile keep save-temps clean "
    "expt-relaxed-constexpr expt-extended-lambda extended-lambda m64 src-in-ptx source-in-ptx "
    "forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts "
    "allow-unsupported-compiler Wno-deprecated-gpu-targets Wno-deprecated-declarations Wreorder "
    "Wdefault-stream-launch Wext-lambda-captures-this Wmissing-launch-bounds restrict no-compress "
    "extra-device-vectorization dlto dlink-time-opt lto display-error-number err-no use-local-env "
    "nodlink no-device-link noprof Wall Wextra pedantic";
constexpr std::string_view idle_settings =
    "arch gpu-architecture code gpu-code gencode generate-code ccbin compiler-bindir m machine O "
    "optimize cudart cudadevrt t threads keep-dir Xcudafe Xnvlink nvlink-options Xfatbin Xcicc "
    "Xarchive Werror diag-suppress diag-warn diag-error dopt split-compile ftemplate-depth "
    "ftemplate-backtrace-limit target-dir target-directory compress-mode ldir libdevice-directory "
    "static-global-template-stub device-entity-has-hidden-visibility Ofc Ofast-compile time";

/// Their calls are in the runtime library, or are refused by name when a program uses one.
bool is_cuda_library(std::string name) {
  if (name.ends_with("_static")) name.resize(name.size() - 7);
  return name.starts_with("npp") ||
         is_among(name,
                  "cudart cudadevrt cuda cublas cublasLt curand culibos cufft cufftw cusparse "
                  "cusolver cudnn nccl nvrtc nvJitLink nvjpeg nvToolsExt nvtx3interop mpi mpi_cxx");
}

class OptionReader {
 public:
  explicit OptionReader(Words arguments) : words_(std::move(arguments)) {}

  Options read() {
    while (next_ < words_.size()) {
      word_ = words_[next_++];
      if (!word_.starts_with('-')) {
        if (!word_.empty()) options_.inputs.emplace_back(word_);
      } else if (!read_switch() && !read_setting() && !read_host_flag(word_)) {
        throw std::runtime_error(
            fmt::format("`{}` is not an option of nvcc's that warpglass knows", word_));
      }
    }
    return std::move(options_);
  }

 private:
  /// The current word with no dashes before it.
  std::string bare() const { return word_.substr(word_.starts_with("--") ? 2 : 1); }
  bool is(std::string_view names) const { return is_among(bare(), names); }

  /// Of `-name value` or `-name=value`, and for a name of one letter, of `-Nvalue` too.
  std::optional<std::string> value_of(std::string_view names, bool may_be_joined = false) {
    const std::string word = bare();
    for (const std::string& name : split(names, " ")) {
      if (word == name) {
        if (next_ == words_.size())
          throw std::runtime_error(fmt::format("`{}` needs a value", word_));
        return words_[next_++];
      }
      if (word.starts_with(name + "=")) return word.substr(name.size() + 1);
      if (may_be_joined && name.size() == 1 && word_.starts_with("-" + name)) return word.substr(1);
    }
    return std::nullopt;
  }

  bool read_switch() {
    static const std::map<std::string_view, Goal> goals = {
        {"c compile dc device-c dw device-w", Goal::Object},
        {"link", Goal::Executable},
        {"shared", Goal::SharedLibrary},
        {"lib", Goal::Archive},
        {"dlink device-link", Goal::DeviceLink},
        {"ptx", Goal::Ptx},
        {"E preprocess", Goal::Preprocessed},
        {"M generate-dependencies MM generate-nonsystem-dependencies", Goal::Dependencies},
        {"V version h help", Goal::Version}};
    if (is("dc device-c")) options_.is_relocatable = true;
    if (is("M generate-dependencies")) options_.dependency_flags.emplace_back("-M");
    if (is("MM generate-nonsystem-dependencies")) options_.dependency_flags.emplace_back("-MM");
    for (const auto& [names, goal] : goals) {
      if (!is(names)) continue;
      // `-shared` only says how to link, if there is to be a link.
      if (goal != Goal::SharedLibrary || options_.goal == Goal::Executable) options_.goal = goal;
      return true;
    }
    if (is("cubin fatbin cuda optix-ir")) {
      throw std::runtime_error(fmt::format(
          "`{}` makes code for a real GPU, and warpglass builds only for its emulator", word_));
    }
    if (is("MD MMD MP")) {
      options_.dependency_flags.push_back(word_);
    } else if (is("use_fast_math use-fast-math")) {
      options_.has_fast_functions = options_.flushes_subnormals = true;
      options_.has_precise_division = options_.has_precise_root = false;
    } else if (is("w disable-warnings")) {
      options_.shows_warnings = false;
    } else if (is("res-usage resource-usage")) {
      options_.shows_resources = true;
    } else if (is("v verbose dryrun")) {
      options_.is_verbose = true;
      options_.is_dry_run |= is("dryrun");
    } else if (is("run")) {
      options_.runs = true;
    } else {
      return is(idle_switches);
    }
    return true;
  }

  bool read_setting() {
    static const std::map<std::string_view, bool Options::*> truths = {
        {"rdc relocatable-device-code", &Options::is_relocatable},
        {"fmad", &Options::fuses_multiply_add},
        {"ftz", &Options::flushes_subnormals},
        {"prec-div", &Options::has_precise_division},
        {"prec-sqrt", &Options::has_precise_root}};
    for (const auto& [names, truth] : truths) {
      if (const auto value = value_of(names)) {
        options_.*truth = *value == "true" || *value == "1";
        return true;
      }
    }
    if (value_of(idle_settings)) return true;
    if (const auto flags = value_of("Xcompiler compiler-options")) {
      read_host_flags(*flags);
    } else if (const auto flags = value_of("Xlinker linker-options")) {
      for (const std::string& flag : split(*flags, ", \""))
        options_.link_flags.push_back("-Wl," + flag);
    } else if (const auto flags = value_of("Xptxas ptxas-options")) {
      options_.shows_resources |= contains(*flags, "-v");
    } else if (const auto count = value_of("maxrregcount")) {
      options_.max_registers = static_cast<int>(number_at(*count));
    } else if (const auto stream = value_of("default-stream")) {
      if (*stream == "per-thread")
        options_.macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    } else if (const auto standard = value_of("std")) {
      read_standard(*standard);
    } else if (const auto file = value_of("optf options-file")) {
      read_options_file(*file);
    } else if (const auto arguments = value_of("run-args")) {
      append(options_.run_arguments, split(*arguments, ", "));
    } else if (const auto file = value_of("MF dependency-output")) {
      append(options_.dependency_flags, {"-MF", *file});
    } else if (const auto target = value_of("MT dependency-target-name")) {
      append(options_.dependency_flags, {"-MT", *target});
    } else if (const auto language = value_of("x")) {
      options_.language = *language;
    } else if (const auto folder = value_of("odir output-directory")) {
      options_.output_folder = *folder;
    } else if (const auto output = value_of("o output-file", true)) {
      options_.output = *output;
    } else {
      return read_path_or_macro();
    }
    return true;
  }

  bool read_path_or_macro() {
    if (const auto folders = value_of("isystem system-include")) {
      add_header_folders(*folders, options_.system_folders);
    } else if (const auto file = value_of("include pre-include")) {
      options_.forced_includes.push_back(is_file(*file) ? real_path(*file) : fs::path(*file));
    } else if (const auto folders = value_of("include-path I", true)) {
      add_header_folders(*folders, options_.include_folders);
    } else if (const auto macro = value_of("define-macro D", true)) {
      // nvcc takes `-DA,B` for two macros.
      const bool is_list = macro->find_first_of("(\"\\") == npos;
      for (const std::string& each : is_list ? split(*macro, ",") : Words{*macro}) {
        options_.macros.push_back("-D" + each);
      }
    } else if (const auto macro = value_of("undefine-macro U", true)) {
      options_.macros.push_back("-U" + *macro);
    } else if (const auto folders = value_of("library-path L", true)) {
      for (const std::string& folder : split(*folders, ","))
        options_.library_folders.push_back(real_path(folder));
    } else if (const auto libraries = value_of("library l", true)) {
      for (const std::string& name : split(*libraries, ",")) {
        if (!is_cuda_library(name) && !is_among(name, "gomp omp iomp5")) {
          options_.link_flags.push_back("-l" + name);
        }
      }
    } else {
      return false;
    }
    return true;
  }

  static void add_header_folders(const std::string& list, Paths& folders) {
    for (const fs::path folder : split(list, ",")) {
      if (!is_of_a_toolkit(folder)) folders.push_back(real_path(folder));
    }
  }

  void read_standard(const std::string& name) {
    if (!contains(name, "++")) return;  // C's
    static const std::map<std::string, int> years = {{"98", 11}, {"03", 11}, {"0x", 11}, {"11", 11},
                                                     {"1y", 14}, {"14", 14}, {"1z", 17}, {"17", 17},
                                                     {"2a", 20}, {"20", 20}, {"23", 23}};
    const auto year = years.find(name.substr(name.find("++") + 2));
    if (year == years.end()) {
      throw std::runtime_error(
          fmt::format("`{}` is no C++ standard. Use c++11, c++14, c++17 or c++20.", name));
    }
    options_.standard = year->second;
  }

  void read_options_file(const std::string& path) {
    if (!is_file(path) || ++options_files_ > 100) throw std::runtime_error("cannot read " + path);
    Words words(1);
    bool is_quoted = false;
    const std::string text = read_file(path);
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '"') {
        is_quoted = !is_quoted;
      } else if (!is_quoted && contains(" \t\r\n", text.substr(i, 1))) {
        words.emplace_back();
      } else {
        words.back() += text[text[i] == '\\' && i + 1 < text.size() ? ++i : i];
      }
    }
    words_.insert(words_.begin() + static_cast<std::ptrdiff_t>(next_), words.begin(), words.end());
  }

  /// Those that nvcc has too are read as nvcc's. Others that clang may not know are dropped.
  void read_host_flags(std::string flags) {
    replace_all(flags, "\\,", "\n");
    Words shared;
    for (std::string flag : split(flags, ", \"'")) {
      std::ranges::replace(flag, '\n', ',');
      const bool is_shared =
          flag.size() > 2 && flag[0] == '-' && contains("DUILl", flag.substr(1, 1));
      if (is_shared || flag == "-shared" || flag.starts_with("-std=")) {
        shared.push_back(flag);
      } else {
        read_host_flag(flag);
      }
    }
    words_.insert(words_.begin() + static_cast<std::ptrdiff_t>(next_), shared.begin(),
                  shared.end());
  }

  /// Returns whether it is a flag of a host compiler's.
  bool read_host_flag(const std::string& flag) {
    if (flag.starts_with("-fopenmp") || flag == "/openmp") {
      options_.uses_openmp = true;
    } else if (flag.starts_with("-Wl,") || flag == "-rdynamic") {
      options_.link_flags.push_back(flag);
    } else if (flag.starts_with("-march=") || flag.starts_with("-mavx") ||
               flag.starts_with("-msse") || flag.starts_with("-fvisibility") ||
               is_among(flag, "-mfma -mf16c")) {
      options_.host_flags.push_back(flag);
    } else {
      return flag == "-pthread" || (flag.size() > 2 && contains("OWfgm", flag.substr(1, 1)));
    }
    return true;
  }

  Words words_;
  std::size_t next_ = 0;
  std::string word_;
  int options_files_ = 0;
  Options options_;
};

}  // namespace

Language Options::language_of(const fs::path& input) const {
  const std::string name = input.filename().string();
  const std::string ending = lower_case(input.extension().string());
  if (is_among(ending, ".o .obj .a .so .lib") || contains(name, ".so.")) return Language::Linkable;
  if (language == "cu") return Language::Cuda;
  if (language == "c++" || name.ends_with(".C")) return Language::Cpp;
  if (language == "c" || ending == ".c") return Language::C;
  return is_among(ending, ".cpp .cc .cxx .c++") ? Language::Cpp : Language::Cuda;
}

bool is_of_a_toolkit(const fs::path& folder) {
  return is_file(folder / "cuda_runtime_api.h") || is_file(folder / "../cuda_runtime_api.h");
}

Options read_options(const Words& arguments) {
  return OptionReader(arguments).read();
}

}  // namespace wg::toolchain
