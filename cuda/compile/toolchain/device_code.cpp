#include "compile/toolchain/device_code.hpp"

#include <algorithm>

#include "compile/hash.hpp"
#include "core/archive.hpp"

namespace wg {
namespace toolchain {
namespace {

/// Each changes with the members of what follows it.
constexpr std::string_view code_mark = "warpglass device code 1\n";
constexpr std::string_view unit_mark = "warpglass relocatable device code 1\n";

[[noreturn]] void refuse_bytes() {
  throw std::runtime_error(
      "The program's device code is damaged, or was built by another version of warpglass. Build "
      "the program again.");
}

/// Reads what `to_archive` wrote. Unlike cereal's reader, it believes no length that is longer
/// than the bytes that are left.
class WaryReader {
 public:
  explicit WaryReader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }

 private:
  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) refuse_bytes();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t take_length() {
    std::uint64_t length = 0;
    read(length);
    return length;
  }

  void read(bool& value) { value = take(1)[0] != 0; }
  void read(std::string& text) { text = take(take_length()); }

  template <class Item>
  void read(std::vector<Item>& items) {
    for (std::uint64_t left = take_length(); left > 0; --left) read(items.emplace_back());
  }

  template <class Key, class Value>
  void read(std::map<Key, Value>& items) {
    for (std::uint64_t left = take_length(); left > 0; --left) {
      Key key{};
      read(key);
      read(items[key]);
    }
  }

  template <class Value>
  void read(std::optional<Value>& value) {
    if (take(1)[0] == 0) read(value.emplace());
  }

  template <class Item, std::size_t Count>
  void read(std::array<Item, Count>& items) {
    for (Item& item : items) read(item);
  }

  template <class Value>
  void read(Value& value) {
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (requires { value.serialize(*this); }) {
      value.serialize(*this);
    } else {
      serialize(*this, value);
    }
  }

  std::string_view rest_;
};

bool makes_sense(const ElementType& type) {
  return type.scalar <= Scalar::F64 && type.channels >= 1 &&
         type.channels <= (1 << 30) / bytes_of(type.scalar);
}

bool makes_sense(const Program& program) {
  const auto is_sound_kernel = [&](const Signature& kernel) {
    const auto [registers, shared_bytes, local_bytes] = kernel.resources;
    return kernel.start.file >= 0 && kernel.start.file < std::ssize(program.files) &&
           kernel.start.line >= 0 && kernel.last_line >= 0 && registers >= 0 && registers <= 255 &&
           shared_bytes >= 0 && shared_bytes <= 1 << 20 && local_bytes >= 0 &&
           std::ranges::all_of(
               kernel.parameters, [](auto& each) { return makes_sense(each.type); });
  };
  return !program.files.empty() && program.machine_code.empty() &&
         std::ranges::all_of(program.kernels, is_sound_kernel) &&
         std::ranges::all_of(program.variables, [](auto& each) { return makes_sense(each.type); });
}

}  // namespace

std::string embedded_form(const DeviceCode& code) {
  return to_archive(std::string(code_mark) + to_archive(code.optimized, code.unoptimized));
}

std::string embedded_form(const DeviceUnit& unit) {
  return std::string(unit_mark) + to_archive(to_archive(unit));
}

std::vector<DeviceUnit> embedded_units(std::string_view bytes) {
  std::vector<DeviceUnit> units;
  for (std::size_t at = 0; (at = bytes.find(unit_mark, at)) != npos;) {
    at += unit_mark.size();
    std::string unit;
    WaryReader(bytes.substr(at))(unit);
    WaryReader{unit}(units.emplace_back());
    if (units.back().files.empty()) refuse_bytes();
    at += unit.size();
  }
  return units;
}

}  // namespace toolchain

int compiled_arch(const Program& program) {
  return static_cast<int>(
      toolchain::number_at(toolchain::between(program.ptx, ".target sm_", "\n")));
}

DeviceCode read_device_code(std::string_view bytes) {
  using namespace toolchain;
  if (!bytes.starts_with(code_mark)) refuse_bytes();
  DeviceCode code;
  WaryReader(bytes.substr(code_mark.size()))(code.optimized, code.unoptimized);
  if (!makes_sense(code.optimized) || (code.unoptimized && !makes_sense(*code.unoptimized)))
    refuse_bytes();
  // Caches go by the hash, so a program may not choose its own.
  code.optimized.hash = hash_of(bytes);
  if (code.unoptimized) code.unoptimized->hash = hash_of("unoptimized " + code.optimized.hash);
  return code;
}

}  // namespace wg
