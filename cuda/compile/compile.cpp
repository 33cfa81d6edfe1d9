#include "compile/compile.hpp"

#include <fmt/core.h>

#include <list>
#include <mutex>

#include "compile/compilation.hpp"
#include "platform/child.hpp"

namespace wg {
namespace {

/// The programs that were last asked for.
class RecentPrograms {
 public:
  /// Null where it is not among them.
  ProgramPtr find(const std::string& hash) {
    const std::scoped_lock lock(mutex_);
    return bring_forward(hash);
  }

  /// Of two threads that made the same program, both get the first one's.
  ProgramPtr add(Program program) {
    const std::scoped_lock lock(mutex_);
    if (ProgramPtr known = bring_forward(program.hash)) return known;
    bytes_ += bytes_held(program);
    programs_.push_front(std::make_shared<const Program>(std::move(program)));
    for (; bytes_ > max_bytes && programs_.size() > 1; programs_.pop_back()) {
      bytes_ -= bytes_held(*programs_.back());
    }
    return programs_.front();
  }

 private:
  static constexpr std::size_t max_bytes = std::size_t{32} << 20;

  static std::size_t bytes_held(const Program& program) {
    std::size_t bytes = program.ptx.size();
    for (const SourceFile& file : program.files) bytes += file.text.size();
    for (const auto& [arch, code] : program.machine_code) bytes += code.size();
    return bytes;
  }

  ProgramPtr bring_forward(const std::string& hash) {
    const auto found = std::ranges::find(programs_, hash, &Program::hash);
    if (found == programs_.end()) return nullptr;
    programs_.splice(programs_.begin(), programs_, found);
    return programs_.front();
  }

  std::mutex mutex_;
  std::list<ProgramPtr> programs_;  ///< the latest first
  std::size_t bytes_ = 0;
};

}  // namespace

ProgramPtr compile(const CompileRequest& request, const std::stop_token& stop) {
  static RecentPrograms recent;
  if (request.files.empty()) throw KernelError("", 0, "there is no file to compile");
  const std::string& name = request.files[0].name;
  if (compiler_info().version == 0) throw KernelError(name, 0, compiler_info().problem);
  if (stop.stop_requested()) return nullptr;

  Compilation compilation(request);
  if (ProgramPtr known = recent.find(compilation.hash())) return known;
  try {
    return recent.add(compilation.run(stop));
  } catch (const ChildError& error) {
    if (error.kind == ChildError::Kind::Stopped) return nullptr;
    if (error.kind != ChildError::Kind::TimedOut)
      throw KernelError(name, 0, fmt::format("the compiler {}", error.what()));
    KernelError slow(name, 0, fmt::format("compiling takes more than {} s", request.max_seconds));
    slow.is_timeout = true;
    throw KernelError(slow);
  }
}

std::optional<int> best_arch(const Program& program, int arch) {
  std::optional<int> best;
  for (const auto& [built, code] : program.machine_code) {
    if (built / 10 == arch / 10 && built <= arch && !code.empty()) best = built;
  }
  return best;
}

CompileRequest request_of(const Program& program) {
  CompileRequest request{
      .files = program.files, .defines = program.defines, .as_written = program.as_written};
  for (const Signature& kernel : program.kernels) request.kernels.push_back(kernel.name);
  for (const auto& [arch, code] : program.machine_code) {
    if (arch != reference_arch) request.archs.push_back(arch);
  }
  return request;
}

}  // namespace wg
