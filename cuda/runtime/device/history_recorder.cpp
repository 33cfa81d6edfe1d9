#include "runtime/device/history_recorder.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/device/access_shapes.hpp"
#include "runtime/device/saved_launch.hpp"
#include "runtime/device/variable_names.hpp"

namespace wg::runtime {
namespace {

/// For the launches that are kept unasked. Any other is got by running the program again.
constexpr std::int64_t most_kept_bytes = std::int64_t{384} << 20;

MemoryBlock::Kind block_kind_of(const Allocation& allocation) {
  if (allocation.kind == MemoryKind::Managed) return MemoryBlock::Kind::Managed;
  return is_on_device(&allocation) ? MemoryBlock::Kind::Device : MemoryBlock::Kind::Pinned;
}

/// Which argument of a copy is that end of it; -1 where no argument is just the pointer.
int argument_of_end(const std::string& call, bool is_source) {
  if (call.starts_with("cudaMemcpy3D") || !call.starts_with("cudaMemcpy")) return -1;
  if (!is_source) return 0;
  return call.find("ToArray") != std::string::npos ? 3 : call.starts_with("cudaMemcpy2D") ? 2 : 1;
}

}  // namespace

void HistoryRecorder::add(TimelineEvent event) {
  busy_until_ms_ = std::max(busy_until_ms_, event.end_ms);
  event.start_ms -= skipped_ms_;
  event.end_ms -= skipped_ms_;
  history_.is_cut = history_.events.size() == max_recorded_calls;
  if (!history_.is_cut) history_.events.push_back(event);
}

void HistoryRecorder::start_call(double host_ms) {
  report_.take_new_fault();  // what the host did since its last call is not this call's fault
  call_start_ms_ = host_ms;
  if (host_ms > busy_until_ms_) skipped_ms_ += host_ms - std::exchange(busy_until_ms_, host_ms);
}

void HistoryRecorder::end_call(const CallSite& site, const std::string* kernel, double host_ms,
                               const char* error) {
  if (!is_on()) return;
  using enum TimelineEvent::Kind;
  TimelineEvent event{.site = &site, .start_ms = host_ms, .end_ms = host_ms};
  const auto add_for_block = [&](TimelineEvent::Kind kind, int block) {
    event.kind = kind;
    event.to = block;
    event.bytes = history_.blocks[block].bytes;
    add(event);
  };
  if (host_ms > call_start_ms_) {
    add({.kind = Wait, .site = &site, .start_ms = call_start_ms_, .end_ms = host_ms});
  }
  const auto& records = allocations_.records();
  for (auto made = records.upper_bound(newest_serial_); made != records.end(); ++made) {
    newest_serial_ = made->first;
    if (made->second.site != nullptr) add_for_block(Allocate, block_of(*made->second.allocation));
  }
  if (freed_ >= 0) add_for_block(Free, std::exchange(freed_, -1));
  if (error == nullptr) return;
  add({.kind = Refused,
       .site = &site,
       .kernel = kernel,
       .start_ms = host_ms,
       .end_ms = host_ms,
       .fault = report_.take_new_fault(),
       .error = error});
}

void HistoryRecorder::note_free(const Allocation& allocation, const CallSite& site) {
  if (!is_on()) return;
  freed_ = block_of(allocation);
  history_.blocks[freed_].freed_at = &site;
  latest_snapshots_.erase(freed_);
}

int HistoryRecorder::block_of(const Allocation& allocation) {
  const auto [known, is_new] = blocks_.try_emplace(allocation.serial, history_.blocks.size());
  if (is_new) {
    const Allocations::Record* record = allocations_.record_of(allocation);
    history_.blocks.push_back({.kind = block_kind_of(allocation),
                               .name = allocation.region.name,
                               .bytes = allocation.region.bytes,
                               .address = allocation.address,
                               .site = record != nullptr ? record->site : nullptr});
  }
  return known->second;
}

int HistoryRecorder::block_of(const Location& place, const CallSite& site, bool is_source,
                              std::int64_t bytes) {
  if (place.allocation != nullptr) return block_of(*place.allocation);
  const auto [name, is_new_site] = host_names_.try_emplace({&site, is_source});
  if (const int argument = argument_of_end(site.call, is_source); is_new_site && argument >= 0) {
    name->second = array_passed_at(site, allocations_.source_of(site), argument);
  }
  const auto [known, is_new] = host_arrays_.try_emplace(name->second);
  HostArray& array = known->second;
  if (is_new) {
    array.block = static_cast<int>(history_.blocks.size());
    history_.blocks.push_back({.kind = MemoryBlock::Kind::Ordinary, .name = name->second});
  }
  // Copies of neighbouring parts add up to the array's size.
  const Address end = place.address + bytes;
  const bool adjoins = place.address <= array.end && end >= array.begin;
  array.begin = adjoins ? std::min(array.begin, place.address) : place.address;
  array.end = adjoins ? std::max(array.end, end) : end;
  std::int64_t& size = history_.blocks[array.block].bytes;
  size = std::max(size, static_cast<std::int64_t>(array.end - array.begin));
  return array.block;
}

void HistoryRecorder::note_copy(const CallSite& site, const Location& to, const Location& from,
                                std::int64_t bytes) {
  if (!is_on()) return;
  using enum TimelineEvent::Kind;
  const bool is_to_device = is_on_device(to.allocation);
  work_.kind = is_to_device == is_on_device(from.allocation) ? Copy
               : is_to_device                                ? Upload
                                                             : Download;
  work_.bytes = bytes;
  work_.from = block_of(from, site, true, bytes);
  work_.to = block_of(to, site, false, bytes);
}

void HistoryRecorder::note_fill(const Location& to, std::int64_t bytes) {
  if (!is_on()) return;
  work_ = {.kind = TimelineEvent::Kind::Fill, .bytes = bytes, .to = block_of(*to.allocation)};
}

void HistoryRecorder::end_work(const CallSite& site, const std::string* kernel,
                               const Stream& stream, const Cost& cost) {
  TimelineEvent event = std::exchange(work_, {});
  if (!is_on()) return;
  if (kernel != nullptr) event.kind = TimelineEvent::Kind::Launch;
  event.site = &site;
  event.kernel = kernel;
  event.stream = stream.number;
  event.start_ms = stream.end.time_ms - cost.time_ms;
  event.end_ms = stream.end.time_ms;
  event.fault = report_.take_new_fault();
  add(event);
}

void HistoryRecorder::note_type(const Allocation& allocation, const ElementType& type) {
  if (!is_on() || type.name == "void" || type.bytes() == 0) return;
  ElementType& known = history_.blocks[block_of(allocation)].type;
  if (known.name.empty()) known = type;
}

std::map<int, SnapshotPtr> HistoryRecorder::take_snapshots() {
  constexpr std::int64_t bookkeeping_bytes = 128;
  std::map<int, SnapshotPtr> all;
  allocations_.memory().for_each_live([&](Allocation& allocation) {
    // The compiler's own variables, such as the text of a `printf`, mean nothing to the user.
    const bool is_own =
        allocations_.record_of(allocation) != nullptr || blocks_.contains(allocation.serial);
    if (!is_own) return;
    const int block = block_of(allocation);
    SnapshotPtr& latest = latest_snapshots_[block];
    const std::span<const std::byte> bytes = allocation.bytes;
    std::span<const std::byte> marks = allocation.written_marks();
    if (!marks.empty() && std::memchr(marks.data(), 0, marks.size()) == nullptr) marks = {};
    const auto are_equal = [](std::span<const std::byte> one, std::span<const std::byte> other) {
      return one.size() == other.size() &&
             (one.empty() || std::memcmp(one.data(), other.data(), one.size()) == 0);
    };
    if (!latest || !are_equal(latest->bytes, bytes) || !are_equal(latest->written, marks)) {
      latest = std::make_shared<Snapshot>(
          Snapshot{{bytes.begin(), bytes.end()}, {marks.begin(), marks.end()}});
      kept_bytes_ += std::ssize(bytes) + std::ssize(marks);
    }
    kept_bytes_ += bookkeeping_bytes;
    all[block] = latest;
  });
  return all;
}

/// Gives each of the launch's buffers the type and the width that its declaration or its accesses
/// show, unless it has them already.
void HistoryRecorder::take_shapes(const Plan& plan, const std::stop_token& stop) {
  const std::vector<AccessShape> shapes = access_shapes(plan, stop);
  const std::vector<Variable>& variables = plan.program(0).variables;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Buffer& buffer = plan.buffers[i];
    const auto variable = std::ranges::find(variables, buffer.symbol, &Variable::symbol);
    const Allocation* allocation = allocations_.memory().find(buffer.address);
    if (allocation == nullptr || allocation->is_freed) continue;
    if (!buffer.symbol.empty() && variable == variables.end()) continue;
    MemoryBlock& block = history_.blocks[block_of(*allocation)];
    if (block.name.empty()) block.name = buffer.name;
    if (variable != variables.end()) {
      block.type = variable->type;
      if (variable->sides.size() > 1) block.width = variable->sides.back();
    }
    if (block.type.name.empty()) block.type = shapes[i].element;
    if (block.width != 0 || shapes[i].row_bytes == 0) continue;
    // A picture's channels often lie side by side in an array of bytes.
    const std::int64_t step = shapes[i].step_bytes;
    if (block.type.bytes() == 1 && (step == 3 || step == 4) && shapes[i].row_bytes % step == 0) {
      block.type = {"uchar" + std::to_string(step), Scalar::U8, static_cast<int>(step)};
    }
    if (shapes[i].row_bytes % block.type.bytes() == 0)
      block.width = shapes[i].row_bytes / block.type.bytes();
  }
}

std::shared_ptr<KeptLaunch> HistoryRecorder::start_keeping(std::int64_t number,
                                                           bool is_first_of_kernel,
                                                           const Plan& plan,
                                                           const std::stop_token& stop) {
  // Its plan and the snapshots on either side may each need a copy of all memory.
  const std::int64_t live_bytes = allocations_.memory().live_bytes();
  const bool is_kept = request_.launch_to_keep != 0
                           ? number == request_.launch_to_keep
                           : is_first_of_kernel && kept_bytes_ + 3 * live_bytes <= most_kept_bytes;
  if (!request_.keeps_history || !is_kept) return nullptr;
  auto launch = std::make_shared<KeptLaunch>(
      KeptLaunch{number, save_launch(plan, allocations_.memory(), stop)});
  for (const Buffer& buffer : launch->plan.buffers) kept_bytes_ += buffer.bytes();
  take_shapes(launch->plan, stop);
  launch->before = take_snapshots();
  return launch;
}

void HistoryRecorder::finish_keeping(const std::shared_ptr<KeptLaunch>& launch) {
  launch->after = take_snapshots();
  history_.launches[launch->number] = launch;
}

/// What no kernel has used takes the type and the width of what it is copied to or from.
void HistoryRecorder::finish() {
  for (const TimelineEvent& event : history_.events) {
    if (event.from < 0) continue;
    for (const auto& [one, other] : {std::pair{event.from, event.to}, {event.to, event.from}}) {
      MemoryBlock& block = history_.blocks[one];
      if (!block.type.name.empty()) continue;
      block.type = history_.blocks[other].type;
      block.width = history_.blocks[other].width;
    }
  }
}

}  // namespace wg::runtime
