#include "emulator/run/print.hpp"

#include <cstdio>
#include <cstring>

#include "core/geometry.hpp"
#include "platform/system.hpp"

namespace wg::emu {
namespace {

constexpr int print_steps = 200;
constexpr int print_steps_per_byte = 4;
constexpr int conversion_steps = 100;

/// From `pointer` to the end of its region; empty for a bad one.
std::string_view bytes_from(const Warp& warp, int lane, std::uint64_t pointer) {
  const Address address = Address::of(pointer);
  const Window* window = warp.block->window_of(address);
  if (window == nullptr) return {};
  const std::int64_t offset = address.offset - window->origin;
  if (offset < 0 || offset >= window->region->bytes) return {};
  const std::byte* memory = window->memory + (warp.index * warp_size + lane) * window->lane_stride;
  return {reinterpret_cast<const char*>(memory + offset),
          static_cast<std::size_t>(window->region->bytes - offset)};
}

std::string string_at(const Warp& warp, int lane, std::uint64_t pointer) {
  const std::string_view bytes = bytes_from(warp, lane, pointer).substr(0, max_printf_bytes);
  return std::string(bytes.substr(0, bytes.find('\0')));
}

/// One thread's `printf`. Each conversion is written anew for the C library, from checked parts.
class Printer {
 public:
  Printer(const Warp& warp, int lane, std::string_view format, std::uint64_t arguments)
      : warp_(warp), lane_(lane), format_(format), arguments_(bytes_from(warp, lane, arguments)) {
    while (!format_.empty() && text_.size() < max_printf_bytes) {
      if (format_[0] == '%') {
        convert();
      } else {
        text_ += take_character();
      }
    }
    text_.resize(std::min(text_.size(), max_printf_bytes));
  }

  const std::string& text() const { return text_; }
  int argument_count() const { return argument_count_; }
  bool has_too_many() const { return has_too_many_; }

 private:
  char take_character() {
    if (format_.empty()) return '\0';
    const char first = format_[0];
    format_.remove_prefix(1);
    return first;
  }

  std::string_view take_any_of(std::string_view characters) {
    const std::string_view taken = format_.substr(0, format_.find_first_not_of(characters));
    format_.remove_prefix(taken.size());
    return taken;
  }

  /// One that is missing reads as zero.
  template <class T>
  T take_argument() {
    used_bytes_ = (divide_up(used_bytes_, sizeof(T)) + 1) * sizeof(T);
    ++argument_count_;
    T value{};
    if (used_bytes_ <= arguments_.size()) {
      std::memcpy(&value, &arguments_[used_bytes_ - sizeof(T)], sizeof(T));
    }
    return value;
  }

  int take_size() {
    constexpr int most = max_printf_bytes;
    if (format_.starts_with('*')) {
      take_character();
      return std::clamp(take_argument<int>(), -most, most);
    }
    int size = 0;
    for (const char digit : take_any_of("0123456789"))
      size = std::min(size * 10 + digit - '0', most);
    return size;
  }

  template <class T>
  void append(const std::string& conversion, T value) {
    std::array<char, max_printf_bytes + 1> text;
    const std::string format = "%" + flags_ + "*.*" + conversion;
    const int size =
        std::snprintf(text.data(), text.size(), format.c_str(), width_, precision_, value);
    text_.append(text.data(), std::clamp<int>(size, 0, max_printf_bytes));
  }

  void convert() {
    const std::string_view whole = format_;
    take_character();
    flags_ = take_any_of("-+ #0");
    width_ = take_size();
    precision_ = take_any_of(".").empty() ? -1 : take_size();
    const std::string_view length = take_any_of("hlzjt");
    const char letter = take_character();
    if (letter != '%' && argument_count_ >= max_printf_arguments) {
      has_too_many_ = true;
      text_ += whole.substr(0, whole.size() - format_.size());
      return;
    }
    const auto is_one_of = [&](std::string_view all) { return all.find(letter) != all.npos; };
    const bool is_wide = length == "l" ? long_bytes == 8 : !length.empty() && length[0] != 'h';
    if (letter == '%') {
      text_ += '%';
    } else if (is_one_of("diouxX") && is_wide) {
      append({'l', 'l', letter}, take_argument<long long>());
    } else if (is_one_of("diouxX")) {
      append(std::string(length == "hh"            ? "hh"
                         : length.starts_with('h') ? "h"
                                                   : "") +
                 letter,
             take_argument<int>());
    } else if (is_one_of("fFeEgGaA")) {
      append({letter}, take_argument<double>());
    } else if (letter == 'c') {
      append("c", take_argument<int>());
    } else if (letter == 'p') {
      flags_ += '#';
      append("llx", take_argument<long long>());
    } else if (letter == 's') {
      const auto pointer = take_argument<std::uint64_t>();
      append("s", pointer == 0 ? "(null)" : string_at(warp_, lane_, pointer).c_str());
    } else {
      text_ += whole.substr(0, whole.size() - format_.size());
    }
  }

  const Warp& warp_;
  int lane_;
  std::string_view format_;
  std::string_view arguments_;
  std::size_t used_bytes_ = 0;
  int argument_count_ = 0;
  bool has_too_many_ = false;
  std::string text_;

  // Of the conversion in hand.
  std::string flags_;
  int width_ = 0;
  int precision_ = -1;
};

}  // namespace

void print(Warp& warp, const Segment& call, LaneMask lanes) {
  for (const int lane : LanesOf{lanes}) {
    const std::string format =
        string_at(warp, lane, warp.lanes<std::uint64_t>(call.inputs[0])[lane]);
    const Printer printer(warp, lane, format, warp.lanes<std::uint64_t>(call.inputs[1])[lane]);
    for (const Slot result : call.outputs) {
      warp.lanes<std::uint64_t>(result)[lane] = printer.argument_count();
    }
    const std::int64_t bytes = std::ssize(format) + std::ssize(printer.text());
    warp.block->budget.spend(print_steps + print_steps_per_byte * bytes +
                             conversion_steps * printer.argument_count());
    warp.block->observer->on_print(printer.text());
    if (printer.has_too_many()) {
      warp.block->observer->on_fault(
          warp.fault(RunFault::Kind::LongPrintf, call.last(), 1U << lane));
    }
  }
}

RunFault failed_assertion(const Warp& warp, const Segment& call, LaneMask lanes) {
  RunFault fault = warp.fault(RunFault::Kind::Assert, call.last(), lanes);
  const int lane = std::countr_zero(lanes);
  fault.text = string_at(warp, lane, warp.lanes<std::uint64_t>(call.inputs[0])[lane]);
  return fault;
}

}  // namespace wg::emu
