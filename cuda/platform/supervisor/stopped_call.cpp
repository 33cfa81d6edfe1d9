#include "platform/supervisor/stopped_call.hpp"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <unistd.h>

// This must come after the C library's header, which in older versions lacks the request below.
#include <linux/ptrace.h>

#include <algorithm>
#include <climits>
#include <csignal>

namespace wg {

StoppedCall::StoppedCall(int thread) : thread_(thread) {
  ptrace_syscall_info info{};
  exists_ = syscall(SYS_ptrace, PTRACE_GET_SYSCALL_INFO, thread, sizeof info, &info) > 0 &&
            info.op == PTRACE_SYSCALL_INFO_SECCOMP;
  index_ = info.seccomp.ret_data;
  std::ranges::copy(info.seccomp.args, arguments_.begin());
}

bool StoppedCall::read(std::uint64_t address, void* bytes, std::size_t size) const {
  const iovec here{bytes, size};
  const iovec there{reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
  return process_vm_readv(thread_, &here, 1, &there, 1, 0) == static_cast<ssize_t>(size);
}

std::string StoppedCall::read_path(std::uint64_t address) const {
  // No piece crosses into another page, which might not be mapped.
  std::array<char, 256> piece{};
  std::string path;
  while (path.size() < PATH_MAX) {
    const std::size_t size = piece.size() - address % piece.size();
    if (!read(address, piece.data(), size)) break;
    const std::string_view text(piece.data(), size);
    const std::size_t end = text.find('\0');
    path += text.substr(0, end);
    if (end != std::string_view::npos) return path;
    address += size;
  }
  return "";
}

void StoppedCall::answer(int error) const {
  user_regs_struct registers{};
  iovec place{&registers, sizeof registers};
  bool is_done = syscall(SYS_ptrace, PTRACE_GETREGSET, thread_, NT_PRSTATUS, &place) == 0;
#if defined(__x86_64__)
  registers.orig_rax = -1;
  registers.rax = -error;
#elif defined(__aarch64__)
  int no_call = -1;
  iovec number{&no_call, sizeof no_call};
  is_done =
      is_done && syscall(SYS_ptrace, PTRACE_SETREGSET, thread_, NT_ARM_SYSTEM_CALL, &number) == 0;
  registers.regs[0] = -error;
#else
  is_done = false;
#endif
  is_done = is_done && syscall(SYS_ptrace, PTRACE_SETREGSET, thread_, NT_PRSTATUS, &place) == 0;
  if (!is_done) kill(thread_, SIGKILL);  // the call must not go ahead
}

}  // namespace wg
