#include "compile/toolchain/front_end.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compile/compile.hpp"
#include "compile/hash.hpp"
#include "compile/source_file.hpp"
#include "compile/text/saved_text.hpp"
#include "compile/toolchain/back_end.hpp"
#include "compile/toolchain/host_unit.hpp"
#include "compile/toolchain/messages.hpp"
#include "compile/toolchain/preludes.hpp"

namespace wg::toolchain {
namespace {

/// The optimizer runs later, on the edited code. A mistake such as a null pointer or a missing
/// `return` stays what the student wrote, and gives it no right to drop the code around it.
constexpr std::string_view ir_flags =
    "-S -emit-llvm -O2 -Xclang -disable-llvm-passes -fdebug-compilation-dir=/ -fno-strict-aliasing "
    "-fno-delete-null-pointer-checks -fno-strict-return -fno-finite-loops "
    "-Xclang -no-enable-noundef-analysis";

/// nvcc leaves host code unoptimized, so programs come to rely on what the stack and the heap
/// happen to hold. That is most often zero.
constexpr std::string_view host_ir_flags =
    "-gdwarf-4 -gline-tables-only -fPIC -fno-semantic-interposition -ffp-contract=off -fwrapv "
    "-fno-omit-frame-pointer "
    "-fno-optimize-sibling-calls -ftrivial-auto-var-init=zero -fno-builtin-malloc "
    "-fno-builtin-free "
    "-fno-assume-sane-operator-new";

/// clang looks for no toolkit of its own. The version tells it how to launch a kernel.
constexpr std::string_view cuda_flags =
    "-x cuda -nocudainc -nocudalib --cuda-path=/nonexistent --no-offload-new-driver "
    "-Xclang -target-sdk-version=12.1 -Xclang -fcuda-allow-variadic-functions -fgnu-keywords";

/// What one run of clang's front end gave.
struct Half {
  std::string ir;
  std::vector<ClangMessage> messages;
  Paths headers;
};

/// One that is too large to show has no text, but its lines still have numbers.
SourceFile readable_file(const std::string& name, std::string_view bytes) {
  try {
    return source_from_bytes(name, bytes);
  } catch (const KernelError&) {
    return {name, ""};
  }
}

std::vector<Finding> as_findings(const std::vector<Diagnostic>& diagnostics, FindingKind kind) {
  std::vector<Finding> findings;
  findings.reserve(diagnostics.size());
  for (const Diagnostic& each : diagnostics) {
    findings.push_back({.kind = kind,
                        .file = each.file,
                        .line = each.line,
                        .column = each.column,
                        .message = each.message});
  }
  return findings;
}

class FrontEnd {
 public:
  FrontEnd(const fs::path& source, Workshop& workshop)
      : typed_(source),
        source_(real_path(source)),
        workshop_(workshop),
        options_(workshop.options()),
        sources_(scan_sources(source_, options_, workshop.settings().reach, own_text())),
        language_(options_.language_of(source)) {
    if (!is_file(source_)) workshop.fail(source_, 0, "There is no such file.");
    // An editor or a course may have given a CUDA file the ending .cpp.
    if (language_ == Language::Cpp && sources_.has_device_code && options_.language.empty())
      language_ = Language::Cuda;
  }

  Halves compile() {
    for (;;) {
      const Words shared = source_flags();
      std::future<Half> device_half;
      if (language_ == Language::Cuda)
        device_half = in_parallel([&] { return run(shared, device_flags()); });
      Words of_host = shared;
      if (language_ == Language::Cuda) {
        append(of_host, {"-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                         workshop_.new_file(".binary", binary_placeholder)});
      }
      Half host = run(of_host, host_flags());
      Half device = device_half.valid() ? device_half.get() : Half{};
      append(device.messages, host.messages);
      if (drop_shared_constructors(device.messages)) continue;
      report(device.messages);
      append(device.headers, host.headers);
      return {std::move(host.ir), std::move(device.ir), own_files(device.headers)};
    }
  }

  std::string preprocessed() {
    Words arguments = option_flags();
    append(arguments, source_flags());
    append(arguments, {"--cuda-host-only", "-E", source_});
    append(arguments, options_.dependency_flags);
    ProcessResult result = workshop_.run_clang(arguments);
    report(read_clang_log(result.errors, workshop_));
    return std::move(result.output);
  }

 private:
  std::optional<std::string> own_text() const {
    const Workshop::Settings& settings = workshop_.settings();
    return source_ == settings.main_source ? settings.main_text : std::nullopt;
  }

  bool uses_openmp() const {
    return options_.uses_openmp || (options_.finds_openmp && sources_.uses_openmp);
  }

  Words language_flags() const {
    const int standard = std::max(options_.standard, sources_.uses_cuda_cpp ? 17 : 0);
    if (language_ == Language::C) return {"-x", "c", "-fcommon"};
    if (language_ == Language::Cpp) return {"-x", "c++", fmt::format("-std=gnu++{}", standard)};
    Words flags = split(cuda_flags, " ");
    append(flags,
           {fmt::format("-std=c++{}", standard), "--cuda-gpu-arch=" + gpu_name(workshop_),
            fmt::format("--cuda-feature={}", ptx_feature), "-include", "warpglass/prelude.h"});
    // With this, CUB makes its kernels for one card only.
    flags.push_back(fmt::format("-D__CUDA_ARCH_LIST__={}0", gpu_name(workshop_).substr(3)));
    if (options_.is_relocatable) {
      // This makes the names of a file's static kernels differ from those of other files. It is
      // given twice because clang 19 passes the plain flag to only one half.
      const std::string unit = "-cuid=" + hash_of(source_.string() + options_.output.string());
      append(flags, {"-fgpu-rdc", unit, "-Xclang", unit, "-D__CUDACC_RDC__"});
    }
    if (options_.has_fast_functions) {
      flags.emplace_back("-fgpu-approx-transcendentals");
      for (const char* name : {"expf", "exp10f", "log10f", "powf", "tanf"}) {
        flags.push_back(fmt::format("-D__nv_{0}=__nv_fast_{0}", name));
      }
    }
    return flags;
  }

  /// These are the same for any source of this language.
  Words option_flags() const {
    const Tools& found = tools();
    Words flags = {"--driver-mode=g++",
                   "-fno-caret-diagnostics",
                   "-fno-diagnostics-show-option",
                   "-fno-diagnostics-fixit-info",
                   "-ferror-limit=10",
                   "-ftemplate-backtrace-limit=0",
                   "-Wno-everything",
                   fmt::format("-D__WARPGLASS_CUDA_MAJOR={}", found.cuda_major),
                   fmt::format("-D__WARPGLASS_CUDA_MINOR={}", found.cuda_minor)};
    append(flags, language_flags());
    append(flags, warning_flags());
    append(flags, options_.macros);
    for (const fs::path& folder : options_.include_folders) append(flags, {"-I", folder});
    Paths system = options_.system_folders;
    system.push_back(found.own_headers);
    if (language_ == Language::Cuda) system.push_back(found.cuda_wrappers / "cuda_wrappers");
    if (found.cuda_wrappers != found.clang_headers) system.push_back(found.cuda_wrappers);
    // The system's own folder must keep its place, after those of the C++ library.
    const bool is_in_system = found.cuda_headers.front() == "/usr/include";
    if (!is_in_system) append(system, found.cuda_headers);
    system.push_back(found.cuda_headers.front() / "cccl");
    for (const fs::path& folder : system) append(flags, {"-isystem", folder});
    // These go before the system's, which may be those of another version of CUDA.
    append(flags, {is_in_system ? "-idirafter" : "-isystem", found.fallback_headers});
    append(flags, found.library_flags);
    return flags;
  }

  Words source_flags() {
    Words flags;
    for (const fs::path& header : options_.forced_includes) append(flags, {"-include", header});
    // `__FILE__` is the name as it was typed.
    const std::string typed_folder =
        typed_.has_parent_path() ? typed_.parent_path().string() + "/" : "";
    if (!contains(source_.string(), "=")) {
      flags.push_back(
          fmt::format("-fmacro-prefix-map={}/={}", source_.parent_path().string(), typed_folder));
    }
    for (const auto& [path, text] : sources_.files) {
      if (text.compiled == text.saved && (path != source_ || !own_text())) continue;
      append(flags, {"-Xclang", "-remap-file", "-Xclang",
                     path.string() + ";" + workshop_.new_file(".text", text.compiled).string()});
    }
    return flags;
  }

  Words host_flags() const {
    Words flags = split(host_ir_flags, " ");
    append(flags, options_.host_flags);
    append(flags, options_.dependency_flags);
    if (uses_openmp()) flags.emplace_back("-fopenmp=libomp");
    if (language_ == Language::Cuda) flags.emplace_back("--cuda-host-only");
    return flags;
  }

  Words device_flags() const {
    // The full debug information has the types of the kernels' parameters.
    Words flags = {"--cuda-device-only",
                   "-g",
                   "--cuda-noopt-device-debug",
                   "-fstandalone-debug",
                   "-Xclang",
                   "-mlink-builtin-bitcode",
                   "-Xclang",
                   tools().libdevice.string(),
                   options_.fuses_multiply_add ? "-ffp-contract=fast" : "-ffp-contract=off"};
    if (options_.flushes_subnormals) flags.emplace_back("-fgpu-flush-denormals-to-zero");
    // This half ignores the pragmas, and for a later version <omp.h> would rely on one.
    if (uses_openmp()) flags.emplace_back("-D_OPENMP=201511");
    return flags;
  }

  Half run(const Words& of_source, const Words& of_half) {
    const fs::path output = workshop_.new_path(".ll");
    const fs::path header_list = workshop_.new_path(".headers");
    Words arguments = option_flags();
    append(arguments, split(ir_flags, " "));
    append(arguments, of_half);
    Paths readable;
    // With -rdc, each source has flags of its own.
    if (!workshop_.settings().prelude_folder.empty() && language_ == Language::Cuda &&
        !options_.is_relocatable) {
      // That header takes as long as all the rest of a small program.
      if (sources_.starts_with_iostream && options_.forced_includes.empty())
        append(arguments, {"-include", "iostream"});
      if (const fs::path prelude = precompiled_prelude(arguments, workshop_); !prelude.empty()) {
        append(arguments, {"-Xclang", "-include-pch", "-Xclang", prelude});
        readable.push_back(prelude.parent_path());
      }
    }
    append(arguments, of_source);
    append(arguments, {"-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang",
                       header_list, source_, "-o", output});
    for (const auto& [path, text] : sources_.files) readable.push_back(path);
    const ProcessResult result = workshop_.run_clang(arguments, readable);
    Half half{read_clangs_text(output), read_clang_log(result.errors, workshop_)};
    if (!result.succeeded() && std::ranges::none_of(half.messages, &ClangMessage::is_error)) {
      workshop_.fail(source_, 0,
                     fmt::format("The compiler {}: {}", result.how(),
                                 between("\n" + result.errors, "\n", "\n")));
    }
    for (std::string header : split(read_clangs_text(header_list), "\n")) {
      replace_all(header, "\\\"", "\"");
      replace_all(header, "\\\\", "\\");
      half.headers.emplace_back(header);
    }
    return half;
  }

  /// Returns whether it changed a file, which must then be compiled again.
  bool drop_shared_constructors(const std::vector<ClangMessage>& messages) {
    // From the last line up, so that the places of the others stay right.
    std::set<std::tuple<fs::path, int, int>, std::greater<>> places;
    for (const ClangMessage& message : messages) {
      if (message.text == "initialization is not supported for __shared__ variables" &&
          message.is_in_own_file) {
        places.emplace(message.file, message.line, message.column);
      }
    }
    bool changed = false;
    for (const auto& [path, line, column] : places) {
      const auto file = sources_.files.find(path);
      if (file != sources_.files.end())
        changed |= drop_shared_constructor(file->second.compiled, line, column);
    }
    return changed;
  }

  void report(const std::vector<ClangMessage>& messages) const {
    std::vector<Finding> faults;
    std::vector<Finding> warnings;
    for (const ClangMessage& message : messages) {
      merge_findings(message.is_error ? faults : warnings, {finding_of(message, workshop_)});
    }
    for (const auto& [path, text] : sources_.files) {
      const SourceFile file = readable_file(workshop_.name_of(path), text.saved);
      append(warnings, as_findings(swallowed_lines(file), FindingKind::Warning));
      if (!faults.empty())
        blame_odd_characters(faults, as_findings(odd_characters(file), FindingKind::Compile));
    }
    workshop_.add_warnings(warnings);
    if (faults.empty()) return;
    // Other errors may follow from what is refused, and mending them would not help.
    const auto is_refusal = [](const Finding& fault) {
      return fault.kind == FindingKind::Unsupported;
    };
    if (std::ranges::any_of(faults, is_refusal)) std::erase_if(faults, std::not_fn(is_refusal));
    throw BuildFailure{faults};
  }

  std::vector<SourceFile> own_files(Paths headers) const {
    std::ranges::sort(headers);
    headers.erase(std::ranges::unique(headers).begin(), headers.end());
    headers.insert(headers.begin(), source_);
    workshop_.add_inputs(headers);
    const Reach& reach = workshop_.settings().reach;
    std::vector<SourceFile> files;
    for (const fs::path& header : headers) {
      if (!files.empty() && !workshop_.is_own(header.lexically_normal())) continue;
      const fs::path real = real_path(header);
      if (!files.empty() && !workshop_.is_own(real)) continue;
      const bool may_read =
          !reach.is_limited || sources_.files.contains(real) || is_within(real, reach.folders);
      if (!may_read || std::ranges::count(files, real.string(), &SourceFile::name) > 0) continue;
      files.push_back(readable_file(real.string(),
                                    real == source_ && own_text() ? *own_text() : read_file(real)));
    }
    return files;
  }

  fs::path typed_;
  fs::path source_;
  Workshop& workshop_;
  const Options& options_;
  Sources sources_;
  Language language_;
};

}  // namespace

Halves compile_halves(const fs::path& source, Workshop& workshop) {
  return FrontEnd(source, workshop).compile();
}

std::string preprocess(const fs::path& source, Workshop& workshop) {
  return FrontEnd(source, workshop).preprocessed();
}

}  // namespace wg::toolchain
