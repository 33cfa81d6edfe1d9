// The program's own process, as the device process sees it.
#pragma once

#include "platform/program/link.hpp"
#include "platform/program/own_process.hpp"
#include "runtime/device/call_error.hpp"
#include "runtime/protocol.hpp"

namespace wg::runtime {

/// An address in the program. It is never a pointer here, because the program is not trusted.
using Address = std::uint64_t;

/// An argument that points to a `T` in the program.
template <class T>
struct Pointer {
  Address address = 0;
};

/// For use during a call, while the program waits. Each function throws `LinkClosed`.
class Host {
 public:
  explicit Host(Link& link) : link_(link) {}

  void read_bytes(Address from, std::span<std::byte> to);
  void write_bytes(Address to, std::span<const std::byte> from);

  /// These two refuse the call where the pointer is null.
  template <class T>
  T read(Pointer<T> from) {
    T value{};
    read_bytes(not_null(from.address), std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  template <class T>
  void write(Pointer<T> to, const std::type_identity_t<T>& value) {
    write_bytes(not_null(to.address), std::as_bytes(std::span(&value, 1)));
  }
  static Address not_null(Address address);

  void print(std::string_view text, Order where = Order::Print);
  bool map(Address address, std::uint64_t bytes, std::uint64_t offset, bool replaces);
  void protect(Address address, std::uint64_t bytes, PageAccess access);
  /// With a `stream`, the function is a `cudaStreamCallback_t`.
  void run_function(Address function, Address data, std::optional<Address> stream);

 private:
  Link& link_;
};

}  // namespace wg::runtime
