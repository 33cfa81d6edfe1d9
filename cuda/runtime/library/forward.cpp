#include "runtime/library/forward.hpp"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "platform/program/link.hpp"
#include "platform/program/own_process.hpp"
#include "runtime/library/lacking_call.hpp"
#include "runtime/protocol.hpp"

namespace wg::runtime {
namespace {

struct AddressRange {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

Link* device_link = nullptr;  ///< null in a copy that `fork` has made
std::mutex link_mutex;
std::atomic<int> sticky_error = 0;
std::atomic<int> thread_count = 0;
/// The memory that is shared with the device. A signal handler reads these, so they never move.
std::array<AddressRange, 4096> shared_ranges;
std::atomic<std::size_t> shared_range_count = 0;

thread_local cudaError_t thread_error = cudaSuccess;
thread_local bool is_in_call = false;
thread_local int thread_number = 0;
thread_local double returned_at_ms = 0;

template <class Pointer>
Pointer take_pointer() {
  return device_link->get<Pointer>();
}

void send_notice(Notice notice) {
  if (device_link == nullptr) return;
  const CodePlace place = current_place_in_handler();
  notice.line = place.line;
  std::strncpy(notice.file.data(), place.file, notice.file.size() - 1);
  notice.input_has_ended = has_input_ended();
  send_packet(inherited_file(notice_file), &notice, sizeof notice);
}

const AddressRange* range_around(std::uint64_t address) {
  for (const AddressRange& range : std::span(shared_ranges).first(shared_range_count)) {
    if (address - range.address < range.bytes) return &range;
  }
  return nullptr;
}

bool open_guarded_page(std::uint64_t address, bool is_write) {
  const AddressRange* range = range_around(address);
  if (range == nullptr) return false;
  send_notice({.address = address, .kind = Notice::Kind::Touched, .is_write = is_write});
  // The system allows only so many separate ranges. Past that, every page is opened.
  return set_page_access(address - address % guard_page_bytes, guard_page_bytes,
                         PageAccess::ReadAndWrite) ||
         set_page_access(range->address, range->bytes, PageAccess::ReadAndWrite);
}

bool map_shared_range(Link& link) {
  const auto range = link.get<AddressRange>();
  const auto offset = link.get<std::uint64_t>();
  const bool replaces = link.get<bool>();
  if (shared_range_count == shared_ranges.size() ||
      (offset != mapped_piecemeal &&
       !map_file_at(inherited_file(memory_file), offset, range.address, range.bytes, replaces))) {
    return false;
  }
  if (range_around(range.address) != nullptr) return true;
  shared_ranges[shared_range_count] = range;
  ++shared_range_count;
  return true;
}

/// Carries out one order other than `Return`.
void obey(Order order, Link& link) {
  switch (order) {
    case Order::Read: {
      const void* from = take_pointer<const void*>();
      link.write(from, link.get<std::uint64_t>());
      return link.flush();
    }
    case Order::Write: {
      void* to = take_pointer<void*>();
      return link.read(to, link.get<std::uint64_t>());
    }
    case Order::Print:
    case Order::PrintError: {
      const std::string text = link.get_text(SIZE_MAX);
      std::FILE* stream = order == Order::Print ? stdout : stderr;
      std::fwrite(text.data(), 1, text.size(), stream);
      std::fflush(stream);
      return;
    }
    case Order::Map:
      link.put(map_shared_range(link));
      return link.flush();
    case Order::Protect: {
      const auto range = link.get<AddressRange>();
      set_page_access(range.address, range.bytes, link.get<PageAccess>());
      return;
    }
    case Order::RunFunction: {
      const auto function = take_pointer<cudaHostFn_t>();
      function(take_pointer<void*>());
      link.put(true);
      return link.flush();
    }
    case Order::RunCallback: {
      const auto callback = take_pointer<cudaStreamCallback_t>();
      void* data = take_pointer<void*>();
      callback(take_pointer<cudaStream_t>(), cudaSuccess, data);
      link.put(true);
      return link.flush();
    }
    case Order::Return:
      return;
  }
}

int exchange(const OutgoingCall& call, const CodePlace& place, double host_ms) {
  const std::scoped_lock lock(link_mutex);
  Link& link = *device_link;
  link.put(CallHeader{place.address, host_ms, place.line, thread_number,
                      call.has_per_thread_default ? 1 : 0});
  link.put_text(call.name);
  link.put_text(place.file);
  link.put_text(call.arguments);
  link.flush();
  for (Order order{}; (order = link.get<Order>()) != Order::Return;) obey(order, link);
  const auto result = link.get<std::int32_t>();
  sticky_error = link.get<std::int32_t>();
  return result;
}

void watch_clock() {
  watch_next_clock_read([] { send_notice({.kind = Notice::Kind::ReadClock}); });
}

/// The system calls this before any code of the program's own. Only Linux passes the arguments.
[[gnu::constructor]] void connect_to_device(int argc, char** argv) {
  const std::string options = take_environment(link_variable);
  if (options.empty()) restart_under_warpglass(argc, argv);
  const auto has = [&](char option) { return options.find(option) != std::string::npos; };
  for (const int file : {link_file, notice_file, memory_file})
    keep_from_children(inherited_file(file));
  if (has(option_input)) make_standard_input(inherited_file(input_file));
  device_link = new Link(UniqueFd(inherited_file(link_file)));
  keep_line_ends();
  on_fork([] { device_link = nullptr; });
  current_place();  // reads the debug information now, and not in a signal handler

  const auto on_crash = [](std::uint64_t address, bool is_write) {
    send_notice({.address = address, .kind = Notice::Kind::Crashed, .is_write = is_write});
  };
  const auto on_busy = +[] { send_notice({.kind = Notice::Kind::Busy}); };
  watch_process({open_guarded_page, on_crash, has(option_busy) ? on_busy : nullptr});
  watch_clock();
  std::atexit([] { send_notice({.kind = Notice::Kind::Exited}); });
}

}  // namespace

int send_call(const OutgoingCall& call) {
  if (device_link == nullptr) return cudaErrorInitializationError;
  if (is_in_call) return cudaErrorNotPermitted;  // from a stream's host function
  if (thread_number == 0) thread_number = ++thread_count;
  const int saved_errno = errno;
  const double host_ms = thread_cpu_ms() - returned_at_ms;
  is_in_call = true;
  int result = 0;
  try {
    result = exchange(call, call.place ? *call.place : current_place(), host_ms);
  } catch (const LinkClosed&) {
    std::_Exit(1);  // the device process has gone, and so has whoever would read a message
  }
  is_in_call = false;
  watch_clock();
  returned_at_ms = thread_cpu_ms();
  errno = saved_errno;
  return result;
}

int refuse_call(const char* name) {
  return forward({name});
}

cudaError_t last_error() {
  return sticky_error != 0 ? static_cast<cudaError_t>(sticky_error.load()) : thread_error;
}

void set_last_error(cudaError_t error) {
  thread_error = error;
}

}  // namespace wg::runtime
