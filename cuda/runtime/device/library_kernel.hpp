// The kernels of cuBLAS and cuRAND. They run as plain C++, but take their place in a stream, have
// their accesses checked and get an estimated time, as a program's own kernels do.
#pragma once

#include "runtime/device/device.hpp"

namespace wg::runtime {

/// A matrix in device memory, column after column. A vector is a matrix of one row.
struct LibraryOperand {
  const char* role = "";  ///< as the library's manual names it: "A"
  Address address = 0;
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  /// In elements, from one column to the next. Where it is negative, the last column comes first.
  std::int64_t stride = 1;
};

class LibraryKernel {
 public:
  using Body = std::function<void(LibraryKernel&)>;

  /// Gives the stream with that handle a kernel that is named after the present call.
  static void launch(Device& device, Address stream, Body body);

  /// With no gaps between the columns. What lies past the allocation is reported, and reads as 0.
  template <class T>
  std::vector<T> read(const LibraryOperand& operand) {
    const Location start = locate(operand, sizeof(T), AccessKind::Load);
    std::vector<T> values(operand.rows * operand.columns);
    move_columns(operand, start, sizeof(T), std::as_writable_bytes(std::span(values)),
                 AccessKind::Load);
    return values;
  }

  /// `make` returns the values, and is called once the operand is known to be good.
  template <class Make>
  void write(const LibraryOperand& operand, Make make) {
    constexpr int element_bytes = sizeof(make()[0]);
    const Location start = locate(operand, element_bytes, AccessKind::Store);
    auto values = make();
    move_columns(operand, start, element_bytes, std::as_writable_bytes(std::span(values)),
                 AccessKind::Store);
  }

  /// For the estimate: each thread of a warp does a share of `count` instructions, for each of
  /// which an SM is busy for `cycles`.
  void count_arithmetic(double count, double cycles, Limit limit);

  const Card& card() const { return device_.card; }
  std::stop_token stop() const { return device_.stop.get_token(); }

 private:
  /// Thrown where a card would end the kernel with an illegal address.
  struct Crash {};

  LibraryKernel(Device& device, const CallSite& site, Footprint& footprint)
      : device_(device), site_(site), footprint_(footprint) {}

  Location locate(const LibraryOperand& operand, int element_bytes, AccessKind kind);
  void move_columns(const LibraryOperand& operand, const Location& start, int element_bytes,
                    std::span<std::byte> values, AccessKind kind);
  void report(FindingKind kind, const Allocation* allocation, const std::string& text,
              const char* cuda_reports);
  Cost finish();

  Device& device_;
  const CallSite& site_;
  Footprint& footprint_;
  double moved_bytes_ = 0;
  double arithmetic_ms_ = 0;
  Limit arithmetic_limit_ = Limit::Issue;
};

}  // namespace wg::runtime
