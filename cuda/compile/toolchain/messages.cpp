#include "compile/toolchain/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compile/source_file.hpp"

namespace wg::toolchain {
namespace {

constexpr std::size_t max_message_letters = 400;
constexpr std::size_t max_link_faults = 10;

/// A library that programs in the emulator cannot use.
struct LackingLibrary {
  std::string_view name;
  std::string_view header_start;
  std::string_view call_start;
};

constexpr LackingLibrary lacking_libraries[] = {{"cuDNN", "cudnn", "cudnn"},
                                                {"cuSPARSE", "cusparse", "cusparse"},
                                                {"cuSOLVER", "cusolver", "cusolver"},
                                                {"cuFFT", "cufft", "cufft"},
                                                {"cuBLASLt", "cublasLt", "cublasLt"},
                                                {"NCCL", "nccl", "nccl"},
                                                {"MPI", "mpi.h", "MPI_"},
                                                {"MPI", "mpi/", "ompi_"},
                                                {"NVRTC", "nvrtc", "nvrtc"},
                                                {"NPP", "npp", "npp"},
                                                {"nvJPEG", "nvjpeg", "nvjpeg"},
                                                {"NVML", "nvml", "nvml"}};

std::string library_refusal(std::string_view library, std::string_view use) {
  return fmt::format(
      "This program uses {} (`{}`), which warpglass does not emulate. Run it on a "
      "machine with a GPU.",
      library, use);
}

/// Empty for a function that is none of CUDA's.
std::string call_refusal(std::string_view name) {
  const auto is_of = [&](std::string_view start) {
    return name.starts_with(start) && name.size() > start.size() && !contains(name, "(");
  };
  for (const LackingLibrary& library : lacking_libraries) {
    if (is_of(library.call_start)) return library_refusal(library.name, name);
  }
  if (is_of("cu") && std::isupper(name[2]) != 0) return library_refusal("CUDA's driver API", name);
  if (is_of("cublas")) return library_refusal("a call of cuBLAS's", name);
  if (is_of("curand")) return library_refusal("a call of cuRAND's", name);
  if (is_of("cudaGL") || is_of("cudaGraphics"))
    return library_refusal("CUDA's link to OpenGL", name);
  return {};
}

/// clang's 'name' becomes `name`, and the text becomes a sentence.
std::string as_sentence(std::string text) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = 0; (at = text.find('\'', at)) != npos; ++at) {
    if (!is_letter(at - 1) || !is_letter(at + 1)) text[at] = '`';
  }
  if (text.size() > max_message_letters)
    text = text.substr(0, text.rfind(' ', max_message_letters)) + " ..";
  if (is_letter(0)) text[0] = static_cast<char>(std::toupper(text[0]));
  return text.ends_with('?') ? text : text + '.';
}

struct LogPlace {
  fs::path file;
  int line = 0;
  int column = 0;
};

/// "/a/b.cu:7:12" or "/a/b.cu:7".
LogPlace log_place(std::string_view text) {
  std::vector<int> numbers;
  for (std::size_t at = 0; numbers.size() < 2 && (at = text.rfind(':')) != npos;) {
    if (text.find_first_not_of("0123456789", at + 1) != npos) break;
    numbers.insert(numbers.begin(), static_cast<int>(number_at(text.substr(at + 1))));
    text = text.substr(0, at);
  }
  if (numbers.empty() || text.starts_with('<')) return {};
  numbers.resize(2);
  return {real_path(text), numbers[0], numbers[1]};
}

std::string missing_header_message(std::string_view name, const Workshop& workshop) {
  std::string message = fmt::format("The header `{}` was not found. ", name);
  for (const char* of_windows :
       {"windows.h", "Windows.h", "conio.h", "stdafx.h", "tchar.h", "io.h"}) {
    if (name == of_windows && !programs_are_for_windows)
      return message + "It belongs to Windows, so remove it and what needs it.";
  }
  if (name.starts_with("helper_")) {
    return message + "It comes with NVIDIA's cuda-samples. Name their `Common` folder with -I.";
  }
  return message + (workshop.settings().reach.is_limited && !workshop.settings().reach.has_nearby
                        ? "Put it beside the source."
                        : "Put it beside the source, name its folder with -I, or install the "
                          "package that has it.");
}

/// Sets the kind too. Returns an empty text for a message that clang words well enough.
std::string plainer_error(const ClangMessage& message, const Workshop& workshop,
                          FindingKind& kind) {
  const std::string& text = message.text;
  const std::string_view name = between(text, "'", "'");
  if (contains(text, "' file not found") && !contains(text, "use \"quotes\"")) {
    for (const LackingLibrary& library : lacking_libraries) {
      if (!name.starts_with(library.header_start)) continue;
      kind = FindingKind::Unsupported;
      return library_refusal(library.name, name);
    }
    return missing_header_message(name, workshop);
  }
  if (text.starts_with("UTF-16")) return "The file is in UTF-16. Save it as UTF-8.";
  if (text.starts_with("cannot open file") && workshop.settings().reach.is_limited) {
    return fmt::format(
        "The header `{}` is outside the folders that this program may read. Put it "
        "beside the source, or name its folder with -I.",
        workshop.name_of(real_path(name)));
  }
  if ((text.starts_with("reference to __global__ function") &&
       !contains(text, "in __host__ function")) ||
      text.starts_with("kernel launch from") ||
      contains(message.hint, "call to __global__ function from") ||
      contains(text, "'cudaLaunchDevice'") || contains(text, "'cudaGetParameterBuffer'")) {
    kind = FindingKind::Unsupported;
    return "This launches a kernel from a kernel (dynamic parallelism), which warpglass does not "
           "emulate. Launch it from host code, or run the program on a GPU.";
  }
  if (text.starts_with("reference to __host__ function") ||
      contains(message.hint, "call to __host__ function from")) {
    return fmt::format(
        "`{}` is a host function, and device code cannot call it. If it is yours, "
        "mark it `__device__`.",
        name);
  }
  if (name.starts_with("__fetch_builtin_")) {
    return "Only device code has `threadIdx`, `blockIdx`, `blockDim` and `gridDim`. Mark this "
           "function `__global__` or `__device__`.";
  }
  if (text.starts_with("kernel call to non-global function")) {
    return fmt::format("`{}` is launched, but it is no kernel. Mark it `__global__`.", name);
  }
  if (text.starts_with("reference to __device__ function") ||
      contains(message.hint, "call to __device__ function from")) {
    return fmt::format(
        "`{}` is a device function, and host code cannot call it. If it is yours, "
        "mark it `__host__ __device__`.",
        name);
  }
  if (text.starts_with("reference to __host__ variable")) {
    return fmt::format(
        "`{}` is a host variable, and device code cannot use it. Pass it to the "
        "kernel as an argument.",
        name);
  }
  if (text.starts_with("call to global function")) {
    return fmt::format(
        "`{0}` is a kernel, so its call needs a grid and a block: "
        "`{0}<<<blocks, threads>>>(...)`.",
        name);
  }
  if (text == "no template named 'texture'" || text == "no template named 'surface'") {
    return fmt::format(
        "CUDA 12 removed `{}<...>` references. Use a texture or surface object instead.", name);
  }
  if (text.starts_with("use of undeclared identifier 'cublas") && !contains(text, "did you mean")) {
    kind = FindingKind::Unsupported;
    return call_refusal(name);
  }
  if (text.starts_with("use of undeclared identifier") && !contains(text, "did you mean")) {
    return fmt::format(
        "`{}` is not declared. Declare it before this line, or include the header that does.",
        name);
  }
  return {};
}

}  // namespace

const Words& warning_flags() {
  static const Words flags = split(
      "-Wno-everything -Wunused-comparison -Wunused-value -Wno-unused-result -Wuninitialized "
      "-Wno-uninitialized-const-reference -Wno-uninitialized-const-pointer -Wformat "
      "-Wno-format-security "
      "-Wno-format-zero-length -Wreturn-type -Wparentheses -Wno-logical-op-parentheses "
      "-Wno-bitwise-op-parentheses -Wno-shift-op-parentheses -Wno-dangling-else "
      "-Wno-parentheses-equality -Wno-bitwise-conditional-parentheses -Wmisleading-indentation "
      "-Wempty-body -Warray-bounds -Wdivision-by-zero -Wsizeof-pointer-memaccess "
      "-Wsizeof-pointer-div -Wsizeof-array-argument -Wmemset-transposed-args "
      "-Wreturn-stack-address "
      "-Wself-assign -Winteger-overflow -Wshift-count-overflow -Winfinite-recursion "
      "-Wfor-loop-analysis -Wxor-used-as-pow -Wmismatched-new-delete -Wfree-nonheap-object "
      "-Wunsequenced -Wstring-compare -Wabsolute-value -Wtautological-overlap-compare "
      "-Wtautological-constant-out-of-range-compare -Wimplicit-function-declaration "
      "-Werror=non-pod-varargs",
      " ");
  return flags;
}

std::vector<ClangMessage> read_clang_log(std::string_view log, const Workshop& workshop) {
  std::vector<ClangMessage> messages;
  const auto take_place = [&](ClangMessage& message, const LogPlace& place) {
    if (!message.file.empty() || place.line == 0 || !workshop.is_own(place.file)) return;
    message.file = place.file;
    message.line = place.line;
    message.column = place.column;
  };
  LogPlace included_at;
  for (const std::string_view line : lines_of(log)) {
    if (line.starts_with("In file included from ") && line.ends_with(':')) {
      const LogPlace place = log_place(line.substr(22, line.size() - 23));
      if (place.line > 0 && workshop.is_own(place.file)) included_at = place;
      continue;
    }
    std::string_view label;
    for (const std::string_view each :
         {": fatal error: ", ": error: ", ": warning: ", ": note: "}) {
      if (line.find(each) < (label.empty() ? npos : line.find(label))) label = each;
    }
    if (label.empty()) continue;
    const LogPlace place = log_place(line.substr(0, line.find(label)));
    const std::string_view text = line.substr(line.find(label) + label.size());
    if (label != ": note: ") {
      if (!messages.empty()) take_place(messages.back(), included_at);
      ClangMessage& message = messages.emplace_back();
      message.is_error = label != ": warning: ";
      message.text = text;
      take_place(message, place);
      message.is_in_own_file = !message.file.empty();
    } else if (!messages.empty()) {
      take_place(messages.back(), place);
      const std::string_view hint = between(text, " not viable: ", "\n");
      if (messages.back().hint.empty()) messages.back().hint = hint;
    }
  }
  if (!messages.empty()) take_place(messages.back(), included_at);
  std::erase_if(messages, [](const ClangMessage& message) {
    // The second follows each use of `threadIdx` in host code.
    return message.is_error ? message.text.starts_with("too many errors") ||
                                  message.text.starts_with("cannot find suitable getter")
                            : !message.is_in_own_file;
  });
  return messages;
}

Finding finding_of(const ClangMessage& message, const Workshop& workshop) {
  Finding finding{.kind = message.is_error ? FindingKind::Compile : FindingKind::Warning,
                  .file = workshop.name_of(message.file.empty() ? workshop.settings().main_source
                                                                : message.file),
                  .line = message.line,
                  .column = message.column};
  if (message.is_error) {
    finding.message = plainer_error(message, workshop, finding.kind);
  } else if (message.text == "equality comparison result unused") {
    finding.message =
        "This compares with `==` and does nothing with the answer. To assign, write `=`.";
  } else if (message.text.starts_with("using the result of an assignment as a condition")) {
    finding.message = "This condition assigns with `=`. To compare, write `==`.";
  }
  if (finding.message.empty()) {
    finding.message = as_sentence(message.text + (message.hint.empty() ? "" : ": " + message.hint));
  }
  return finding;
}

/// LLVM's linker gives the place on a line of its own. This puts its log in GNU ld's words.
static std::string in_gnu_words(std::string_view log) {
  std::string text;
  for (const std::string_view line : lines_of(log)) {
    const std::string_view rest = log.substr(line.data() - log.data());
    const std::string_view undefined = between(line, "undefined symbol: ", "\n");
    const std::string_view repeated = between(line, "duplicate symbol: ", "\n");
    const std::string_view library = between(line, "unable to find library ", "\n");
    const std::string_view mention = between(rest, "\n>>> ", "\n");
    std::string_view place = between(mention, " (", ")");
    for (const char* start : {"referenced by ", "defined at "}) {
      if (programs_are_for_windows && mention.starts_with(start))
        place = between(mention, start, "\n");
    }
    text +=
        !undefined.empty()  ? fmt::format("ld: {}: undefined reference to `{}'", place, undefined)
        : !repeated.empty() ? fmt::format("ld: {}: multiple definition of `{}'", place, repeated)
        : !library.empty()  ? fmt::format("ld: cannot find {}:", library)
                            : std::string(line);
    text += '\n';
  }
  return text;
}

std::vector<Finding> link_faults(std::string_view linkers_log, const Workshop& workshop) {
  const std::string log = in_gnu_words(linkers_log);
  std::vector<Finding> faults;
  std::set<std::string> causes;
  for (const std::string_view line : lines_of(log)) {
    Finding fault{.kind = FindingKind::Compile,
                  .file = workshop.name_of(workshop.settings().main_source)};
    std::string name(between(line, "undefined reference to `", "'"));
    const std::string_view repeated = between(line, "multiple definition of `", "'");
    const std::string_view library = between(line, "cannot find -l", ":");
    replace_all(name, "__device_stub__", "");
    if (name == "main") {
      fault.message = "The program has no `main()`. Name the file that has it too.";
    } else if (name.starts_with("__kmpc_") || name.starts_with("omp_")) {
      fault.message =
          "This program uses OpenMP, whose library is not installed. Install it (on "
          "Debian or Ubuntu: sudo apt-get install libomp5-19).";
    } else if (name.starts_with("__warpglass_device_link")) {
      fault.message = "Files that were compiled with -dc or -rdc=true must be linked by nvcc.";
    } else if (fault.message = call_refusal(name); !fault.message.empty()) {
      fault.kind = FindingKind::Unsupported;
    } else if (!name.empty()) {
      fault.message = fmt::format(
          "`{}` is declared but never defined. Name the source file or the "
          "library (-l) that has it too.",
          name);
    } else if (!repeated.empty()) {
      fault.message = fmt::format(
          "`{}` is defined in two files. Keep one definition, or mark it "
          "`inline` if it is in a header.",
          repeated);
      replace_all(fault.message, "__device_stub__", "");
    } else if (!library.empty()) {
      fault.message = fmt::format(
          "The library `{0}` (-l{0}) was not found. Install the package "
          "that has it, or name its folder with -L.",
          library);
    } else {
      continue;
    }
    // "/usr/bin/ld: /a/b.cu:7: undefined reference", perhaps with "(.text+0x8):" after the line.
    std::string_view head =
        line.substr(0, std::min(line.find(": undefined"), line.find(": multiple")));
    if (const std::size_t at = head.find("ld: "); at != npos) head.remove_prefix(at + 4);
    const LogPlace place = log_place(head.substr(0, head.find(":(")));
    if (place.line > 0 && workshop.is_own(place.file)) {
      fault.file = workshop.name_of(place.file);
      fault.line = place.line;
    }
    // A refusal names its library once.
    const bool is_refusal = fault.kind == FindingKind::Unsupported;
    const std::string cause = fault.message.substr(0, is_refusal ? fault.message.find('(') : npos);
    if (causes.insert(cause).second && faults.size() < max_link_faults)
      faults.push_back(std::move(fault));
  }
  if (!faults.empty()) return faults;
  return {{.kind = FindingKind::Compile,
           .file = workshop.name_of(workshop.settings().main_source),
           .message = as_sentence(
               fmt::format("The program could not be linked: {}", log.substr(0, log.find('\n'))))}};
}

}  // namespace wg::toolchain
