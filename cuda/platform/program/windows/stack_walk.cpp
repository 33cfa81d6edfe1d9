#include "platform/program/stack_walk.hpp"

#include <span>

#include "platform/program/windows/frames.hpp"

// libbacktrace, as GCC has it for <stacktrace>. No header declares these.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
using BacktraceError = void (*)(void* data, const char* message, int number);
extern "C" void* __glibcxx_backtrace_create_state(const char* file, int is_threaded,
                                                  BacktraceError on_error, void* data);
extern "C" int __glibcxx_backtrace_pcinfo(void* state, std::uintptr_t address,
                                          wg::CallVisitor visit, BacktraceError on_error,
                                          void* data);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace wg {

bool is_in_executable(std::uintptr_t address) {
  static const auto* const start = reinterpret_cast<const std::byte*>(GetModuleHandleW(nullptr));
  const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
      start + reinterpret_cast<const IMAGE_DOS_HEADER*>(start)->e_lfanew);
  return address - reinterpret_cast<std::uintptr_t>(start) < headers->OptionalHeader.SizeOfImage;
}

CallFrames::CallFrames(CONTEXT context) {
  constexpr int most_steps = 256;
  for (int step = 0; step < most_steps && context.Rip != 0 && count < addresses.size(); ++step) {
    // A return address belongs to what follows its call.
    if (is_in_executable(context.Rip)) addresses[count++] = context.Rip - (step > 0 ? 1 : 0);
    DWORD64 module = 0;
    if (RUNTIME_FUNCTION* function = RtlLookupFunctionEntry(context.Rip, &module, nullptr)) {
      void* handler_data = nullptr;
      DWORD64 frame = 0;
      RtlVirtualUnwind(UNW_FLAG_NHANDLER, module, context.Rip, function, &context, &handler_data,
                       &frame, nullptr);
    } else if (step == 0) {
      // It has no frame of its own.
      context.Rip = *reinterpret_cast<const DWORD64*>(context.Rsp);  // NOLINT(*-int-to-ptr)
      context.Rsp += sizeof context.Rip;
    } else {
      break;
    }
  }
}

void visit_frames(FrameVisitor visit, void* data) {
  CONTEXT context{};
  RtlCaptureContext(&context);
  const CallFrames frames = assumed_frames != nullptr ? *assumed_frames : CallFrames(context);
  for (const std::uintptr_t address : std::span(frames.addresses).first(frames.count)) {
    if (visit(data, address) != 0) return;
  }
}

void visit_calls_at(std::uintptr_t address, CallVisitor visit, void* data) {
  const BacktraceError ignore = [](void*, const char*, int) {};
  static std::array<char, 4096> executable{};
  static void* const state = [&] {
    GetModuleFileNameA(nullptr, executable.data(), executable.size());
    return __glibcxx_backtrace_create_state(executable.data(), 1, ignore, nullptr);
  }();
  __glibcxx_backtrace_pcinfo(state, address, visit, ignore, data);
}

}  // namespace wg
