// The order of a program's work, and its estimated times.
//
// The emulator does each piece of work as soon as it is asked for. Vector clocks record which
// pieces CUDA would have kept in order, so a race is found although it never happens here.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "runtime/device/host.hpp"

namespace wg::runtime {

/// One piece of work: the nth of its stream.
struct Stamp {
  std::size_t slot = 0;
  std::uint64_t tick = 0;
};

/// A point in the work: all that is sure to be done by then, and the time that it is reached.
struct Moment {
  std::vector<std::uint64_t> clock;  ///< by slot: that stream's last finished tick
  double time_ms = 0;

  bool follows(Stamp stamp) const {
    return stamp.slot < clock.size() && clock[stamp.slot] >= stamp.tick;
  }
  void wait_for(const Moment& other);
};

/// The parts of a card that can work at the same time.
enum class CardUnit : std::uint8_t { None, Kernels, Upload, Download };

struct Cost {
  CardUnit unit = CardUnit::None;
  double time_ms = 0;
  double share = 1;  ///< of the unit. A small grid leaves room for the kernels of other streams
};

struct Stream {
  int number = 0;  ///< as `CallRecord::stream`
  std::size_t slot = 0;
  bool is_blocking = true;  ///< it waits for the default stream, which waits for it
  int priority = 0;
  Moment end;  ///< of all that it has been given
  bool ends_with_kernel = false;

  Stamp latest() const { return {slot, end.clock[slot]}; }
};

struct Event {
  bool has_timing = true;
  std::optional<Moment> moment;  ///< none until it is recorded
};

/// "the default stream" or "stream 2".
std::string stream_name(int number);

class Streams {
 public:
  Streams();

  /// Each returns the handle that the program gets.
  Address create_stream(bool is_blocking, int priority = 0);
  Address create_event(bool has_timing);
  /// A number that no other handle has, for the handles of other things.
  Address new_handle() { return next_handle_ += 16; }

  // These refuse the call where the handle is not a live one.
  Stream& stream(Address handle);
  Event& event(Address handle);
  void destroy_stream(Address handle);
  void destroy_event(Address handle);

  Stream& default_stream() { return streams_.at(0); }
  Stream& own_stream_of(int thread);

  /// Moves the stream's end past all that new work in it must wait for, and stamps that work.
  Stamp start_work(Stream& stream);
  void finish_work(Stream& stream, const Cost& cost);

  /// What the host has waited for. All its threads count as one.
  Moment& host() { return host_; }
  /// The end of all work so far.
  Moment end_of_all() const;

 private:
  std::map<Address, Stream> streams_;
  std::map<Address, Event> events_;
  std::map<int, Address> thread_streams_;
  std::vector<Stamp> retired_;  ///< the last work of each destroyed stream, whose slot is unused
  Moment end_of_blocking_;      ///< of the streams that the default one waits for
  Moment end_of_destroyed_;
  Moment host_;
  std::array<double, 4> unit_free_at_ms_{};
  std::size_t slot_count_ = 1;
  int stream_count_ = 0;
  Address next_handle_ = 0x1000;
};

}  // namespace wg::runtime
