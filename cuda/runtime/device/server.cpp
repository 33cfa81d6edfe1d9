#include "runtime/device/server.hpp"

#include <fmt/core.h>

#include "runtime/error_names.hpp"

namespace wg::runtime {
namespace {

constexpr std::size_t longest_name_bytes = 4096;
constexpr std::size_t longest_call_bytes = std::size_t{512} << 20;  // a module's device code
/// Host code between two calls counts in the times of events only if it takes longer than this.
/// Less would add noise to times that are otherwise the same in each run.
constexpr double least_counted_host_ms = 1;

std::string why_lacking(const std::string& call) {
  const auto has = [&](const char* part) { return call.find(part) != std::string::npos; };
  if (has("Peer") || has("P2P") || has("MultiDevice"))
    return "It is for several GPUs, and the emulator is one.";
  if (has("Graphics"))
    return "It shares memory with a graphics library, which the emulator cannot.";
  return "The emulator lacks it, though it may work on a GPU.";
}

Finding finding_of(const CallError& error, const Call& call) {
  const std::string name = error.code_name.empty() ? error_name(error.code) : error.code_name;
  const bool is_launch = call.kernel != nullptr;
  Finding finding = finding_at(
      is_launch && error.kind == FindingKind::Api ? FindingKind::Launch : error.kind, *call.site,
      fmt::format("{} fails with {}. {}",
                  is_launch ? "the launch of `" + *call.kernel + "`" : "`" + call.site->call + "`",
                  name, error.cause));
  finding.buffer = error.buffer;
  finding.cuda_reports = error.kind == FindingKind::Unsupported
                             ? "Nothing: this is a limit of the emulator, not of CUDA."
                         : is_launch
                             ? fmt::format(
                                   "Nothing, unless the program calls cudaGetLastError(), which "
                                   "returns {}. The kernel does not run.",
                                   name)
                             : fmt::format("The call returns {}, and does nothing else.", name);
  return finding;
}

}  // namespace

Server::Server(Device& device, Link& link, int notices)
    : device_(device), link_(link), notices_(notices), watch_(device) {
  add_device_calls(table_);
  add_memory_calls(table_);
  add_copy_calls(table_);
  add_stream_calls(table_);
  add_graph_calls(table_);
  add_kernel_calls(table_);
  add_array_calls(table_);
  add_texture_calls(table_);
  add_cublas_helper_calls(table_);
  add_cublas_arithmetic_calls(table_);
  add_curand_calls(table_);
}

void Server::serve() {
  try {
    while (!device_.stop.stop_requested() && wait_for_call()) handle_call();
  } catch (const LinkClosed&) {
    return;  // the program has ended, and its process says how
  }
}

void Server::take_notices() {
  for (Notice notice; receive_packet(notices_, &notice, sizeof notice);) watch_.take(notice);
}

bool Server::wait_for_call() {
  const auto start = std::chrono::steady_clock::now();
  for (bool has_call = false; !has_call;) {
    has_call = link_.wait(notices_, std::chrono::milliseconds(250));
    take_notices();
    const std::optional<std::chrono::seconds>& limit = device_.request.host_timeout;
    if (has_call || !limit || std::chrono::steady_clock::now() - start < *limit) continue;
    // A program that gets only a share of a busy machine has until it has used that much CPU time.
    has_stalled_ = !watch_.is_running() || watch_.busy_time() >= *limit;
    if (has_stalled_) return false;
  }
  watch_.note_call();
  return true;
}

const CallSite& Server::site_of(const CallHeader& header, std::string call, std::string file) {
  const auto [entry, is_new] = device_.names->sites.try_emplace({header.code_address, call});
  if (is_new) {
    const int nth = calls_on_line_[{call, file, header.line}]++;
    entry->second = {std::move(call), std::move(file), header.line, nth};
  }
  return entry->second;
}

int Server::result_of(const CallTable::Entry* entry, std::string_view arguments) {
  try {
    if (entry == nullptr) refuse_as_unsupported(why_lacking(device_.call.site->call));
    if (device_.sticky_error() != 0 && entry->kind != CallKind::Stateless)
      return device_.sticky_error();
    entry->handle(device_, arguments);
    return cudaSuccess;
  } catch (const CallError& error) {
    if (!error.cause.empty()) device_.report.add_fault(finding_of(error, device_.call));
    return error.code;
  } catch (const std::bad_alloc&) {
    return give_up("this computer has too little free memory to go on. Use a smaller input.");
  } catch (const LinkClosed&) {
    throw;
  } catch (const std::exception& error) {
    return give_up(fmt::format("warpglass could not carry out this call: {}", error.what()));
  }
}

int Server::give_up(std::string why) {
  device_.report.add_fault(finding_at(FindingKind::Error, *device_.call.site, std::move(why)));
  device_.stop.request_stop();
  return cudaErrorUnknown;
}

void Server::handle_call() {
  const auto header = link_.get<CallHeader>();
  std::string name = link_.get_text(longest_name_bytes);
  const CallSite& site = site_of(header, std::move(name), link_.get_text(longest_name_bytes));
  const std::string arguments = link_.get_text(longest_call_bytes);
  device_.call = {&site, header.thread, header.has_per_thread_default != 0};
  if (header.host_ms > least_counted_host_ms && header.host_ms < 1e9 &&
      device_.request.watcher == nullptr) {
    device_.streams.host().time_ms += header.host_ms;
  }

  const CallTable::Entry* entry = table_.find(site.call);
  device_.history.start_call(device_.streams.host().time_ms);
  const std::int32_t result = result_of(entry, arguments);
  device_.history.end_call(site, device_.call.kernel, device_.streams.host().time_ms,
                           result == cudaSuccess ? nullptr : error_name(result));
  ProgramRun& run = device_.run;
  if (entry != nullptr && entry->kind == CallKind::Listed &&
      run.call_count++ < std::int64_t{max_recorded_calls}) {
    run.calls.push_back({&site, device_.call.kernel, device_.call.stream, error_name(result)});
  }
  if (device_.stop.stop_requested()) return;  // the program must not go on with half a result
  link_.put(Order::Return, result, std::int32_t{device_.sticky_error()});
  link_.flush();
}

}  // namespace wg::runtime
