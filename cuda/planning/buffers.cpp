#include "planning/buffers.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <random>

#include "core/npy.hpp"
#include "core/text.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

ElementType element_in(const ElementType& type, Form form) {
  if (form == Form::None) return type;
  const bool packs_a_pixel = form == Form::Rgba && type.channels == 1 &&
                             (type.scalar == Scalar::U32 || type.scalar == Scalar::I32);
  return {type.name, packs_a_pixel ? Scalar::U8 : type.scalar, channels_of(form)};
}

/// Scalar number `i` is `value(i)`, which is asked for each in order.
template <class Value>
ContentsPtr generated(const Buffer& buffer, const std::string& key, Value value) {
  const Scalar scalar = buffer.element.scalar;
  const auto make = [scalar, value = std::move(value)](std::span<std::byte> bytes) mutable {
    const std::size_t step = bytes_of(scalar);
    for (std::size_t i = 0; i < bytes.size() / step; ++i) {
      write_scalar(scalar, value(i), &bytes[i * step]);
    }
  };
  return shared_contents(fmt::format("{} {}", static_cast<int>(scalar), key), buffer.bytes(), make);
}

ContentsPtr random_contents(const Buffer& buffer) {
  std::seed_seq seed(buffer.name.begin(), buffer.name.end());
  const bool real = is_real(buffer.element.scalar);
  return generated(buffer, "random " + buffer.name,
                   [real, random = std::mt19937(seed)](std::size_t /*i*/) mutable {
                     const std::uint32_t bits = random();
                     return real ? (bits >> 8) * 0x1p-24 : bits >> 24;
                   });
}

/// Whether `scalar` holds `value`. A real type may round it, as it does any number.
bool holds(Scalar scalar, double value) {
  std::array<std::byte, 8> bytes{};
  write_scalar(scalar, value, bytes.data());
  const double held = read_scalar(scalar, bytes.data());
  return is_real(scalar) ? std::isfinite(held) == std::isfinite(value) : held == value;
}

struct NpyFile {
  fs::path path;
  NpyLayout layout;
};

NpyFile find_npy(const fs::path& folder, const std::string& name) {
  try {
    const fs::path path = fs::canonical(folder / name);
    if (*path.lexically_relative(fs::canonical(folder)).begin() == "..") {
      throw std::runtime_error("data files must be in the kernel's folder or below it");
    }
    const std::uintmax_t bytes = fs::file_size(path);
    std::string start(std::min<std::uintmax_t>(bytes, 4096), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return {path, read_npy_layout(start, bytes)};
  } catch (const fs::filesystem_error& error) {
    throw LineError(name + ": " + error.code().message());
  } catch (const std::runtime_error& error) {
    throw LineError(name + ": " + error.what());
  }
}

std::ifstream data_of(const NpyFile& file) {
  std::ifstream stream(file.path, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(file.layout.data_start));
  return stream;
}

double next_value(std::istream& stream, Scalar scalar) {
  std::array<std::byte, 8> value{};
  stream.read(reinterpret_cast<char*>(value.data()), bytes_of(scalar));
  return read_scalar(scalar, value.data());
}

/// Throws `LineError` where a value would change on its way into the buffer.
ContentsPtr npy_contents(const Buffer& buffer, const NpyFile& file) {
  std::error_code ignored;
  const auto saved = fs::last_write_time(file.path, ignored).time_since_epoch().count();
  const std::string key = fmt::format("file {} {}", saved, file.path.string());
  const Scalar scalar = file.layout.scalar;
  const auto stream = std::make_shared<std::ifstream>(data_of(file));
  if (scalar == buffer.element.scalar) {
    // Not by way of a double, which would round large 64-bit integers.
    return shared_contents(key, buffer.bytes(), [stream](std::span<std::byte> bytes) {
      stream->read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    });
  }
  std::ifstream values = data_of(file);
  for (std::int64_t i = 0; i < file.layout.count(); ++i) {
    const double value = next_value(values, scalar);
    if (holds(buffer.element.scalar, value)) continue;
    throw LineError(fmt::format(
        "element {} of {} is {}, which does not fit `{}`. Convert the array before you save it, or "
        "change the parameter's type",
        i, file.path.filename().string(), shortest(value), buffer.element.name));
  }
  return generated(buffer, key,
                   [stream, scalar](std::size_t /*i*/) { return next_value(*stream, scalar); });
}

class BufferMaker {
 public:
  BufferMaker(const BufferRequest& request, const BufferSources& sources, Scope& scope)
      : request_(request), said_(request.line.value), sources_(sources), scope_(scope) {}

  Buffer make() {
    buffer_ = {.name = request_.name,
               .element = element_in(request_.type, said_.form),
               .symbol = request_.variable != nullptr ? request_.variable->symbol : "",
               .type_bytes = request_.type.bytes()};
    if (said_.data == Data::File) npy_ = find_npy(sources_.folder, said_.file);
    set_extent();
    const double bytes = static_cast<double>(std::max<std::int64_t>(buffer_.rows, 1)) *
                         static_cast<double>(buffer_.columns) * buffer_.element.bytes();
    if (bytes > max_buffer_bytes) {
      throw LineError("it would take " + fixed(bytes / (1 << 30), 1) +
                      " GiB, and a buffer must be under 2 GiB");
    }
    if (request_.variable != nullptr && buffer_.bytes() > variable_bytes()) {
      throw LineError("the variable has only " + grouped(variable_bytes()) + " bytes");
    }
    buffer_.contents = contents();
    return buffer_;
  }

 private:
  std::string key() const { return "arg " + request_.name; }

  std::int64_t variable_bytes() const {
    std::int64_t bytes = request_.type.bytes();
    for (const std::int64_t side : request_.variable->sides) bytes *= side;
    return bytes;
  }

  void set_extent() {
    const int channels = buffer_.element.channels;
    const auto set = [&](std::int64_t rows, std::int64_t count) {
      buffer_.rows = rows;
      buffer_.columns = std::max<std::int64_t>(count / std::max<std::int64_t>(rows, 1), 1);
    };
    const auto side = [&](const Expression& expression) {
      return scope_.whole(expression, request_.line.line, key(), 1, max_buffer_bytes);
    };
    if (!said_.extent.empty()) {
      buffer_.rows = said_.extent.size() == 2 ? side(said_.extent.front()) : 0;
      buffer_.columns = side(said_.extent.back());
    } else if (request_.variable != nullptr) {
      const std::vector<std::int64_t>& sides = request_.variable->sides;
      set(sides.size() > 1 ? sides.front() : 0, variable_bytes() / buffer_.element.bytes());
    } else if (said_.data == Data::Values) {
      set(0, divide_up(std::ssize(said_.values), channels));
    } else if (npy_) {
      const std::vector<std::int64_t>& shape = npy_->layout.shape;
      const bool is_matrix = shape.size() > 2 || (shape.size() == 2 && shape[1] != channels) ||
                             (shape.size() == 2 && channels == 1);
      set(is_matrix ? shape.front() : 0, npy_->layout.count() / channels);
    } else if (said_.data == Data::Transposed) {
      set(sources_.problem.size.width, sources_.problem.size.area());
    } else {
      set(sources_.problem.size.height, sources_.problem.size.area());
    }
  }

  ContentsPtr contents() {
    const std::int64_t scalars = buffer_.count() * buffer_.element.channels;
    switch (said_.data) {
      case Data::None:
      case Data::Scratch:
        return nullptr;
      case Data::Picture:
        return sources_.picture.as(buffer_, sources_.problem.params);
      case Data::Mirrored:
        return sources_.picture.as(buffer_, sources_.problem.params, Turn::Mirrored);
      case Data::Transposed:
        return sources_.picture.as(buffer_, sources_.problem.params, Turn::Transposed);
      case Data::Random:
        return random_contents(buffer_);
      case Data::Zeros:
        return shared_contents("zeros", buffer_.bytes(), [](std::span<std::byte> /*bytes*/) {});
      case Data::Ones:
        return generated(buffer_, "ones", [](std::size_t /*i*/) { return 1.0; });
      case Data::Ramp: {
        // Narrow integers wrap round, as a host loop's `a[i] = i` would.
        const Scalar scalar = buffer_.element.scalar;
        const bool is_signed = scalar == Scalar::I8 || scalar == Scalar::I16;
        const int bits = is_real(scalar) ? 32 : std::min(8 * bytes_of(scalar), 32);
        const std::size_t mask = (std::size_t{1} << (bits - (is_signed ? 1 : 0))) - 1;
        return generated(buffer_, "ramp",
                         [mask](std::size_t i) { return static_cast<double>(i & mask); });
      }
      case Data::File:
        if (npy_->layout.count() != scalars) {
          throw LineError(said_.file + " has " + grouped(npy_->layout.count()) +
                          " values, and the buffer takes " + grouped(scalars));
        }
        return npy_contents(buffer_, *npy_);
      case Data::Values:
        break;
    }
    if (std::ssize(said_.values) > scalars) {
      throw LineError("there are " + grouped(std::ssize(said_.values)) +
                      " values, and the buffer takes " + grouped(scalars));
    }
    std::vector<double> values;
    std::string listed = "values";
    for (const Expression& each : said_.values) {
      values.push_back(scope_.value(each, request_.line.line, key()).value);
      if (!holds(buffer_.element.scalar, values.back()))
        throw LineError(shortest(values.back()) + " does not fit `" + buffer_.element.name + "`");
      listed += " " + shortest(values.back());
    }
    return generated(buffer_, listed,
                     [values](std::size_t i) { return i < values.size() ? values[i] : 0; });
  }

  const BufferRequest& request_;
  const BufferValue& said_;
  const BufferSources& sources_;
  Scope& scope_;
  Buffer buffer_;
  std::optional<NpyFile> npy_;
};

}  // namespace

Buffer make_buffer(const BufferRequest& request, const BufferSources& sources, Scope& scope) {
  try {
    return BufferMaker(request, sources, scope).make();
  } catch (const LineError& error) {
    throw sources.directives.error(request.line.line, "arg " + request.name, error.what());
  }
}

Buffer table_buffer(const BufferRequest& request, const std::string& bytes) {
  std::int64_t count = std::ssize(bytes) / request.type.bytes();
  if (request.variable != nullptr) {
    std::int64_t room = 1;
    for (const std::int64_t side : request.variable->sides) room *= side;
    count = std::min(count, room);
  }
  Buffer buffer{.name = request.name,
                .element = request.type,
                .columns = count,
                .symbol = request.variable != nullptr ? request.variable->symbol : "",
                .type_bytes = request.type.bytes()};
  buffer.contents = shared_contents(
      "table " + bytes, buffer.bytes(),
      [bytes](std::span<std::byte> to) { std::memcpy(to.data(), bytes.data(), to.size()); });
  return buffer;
}

}  // namespace wg
