#include <bitset>
#include <cmath>

#include "observers/check/wording.hpp"

namespace wg {
namespace {

/// What sums in another order, or a fused multiply-add, may change: a share of the value.
double relative_rounding(Scalar scalar, const Rounding& rounding) {
  if (!rounding.of_reals) return 0;
  // Each addition may lose half a unit in the last place, of a sum that is half done on average.
  const auto of_sum = [&](double half_unit) {
    return half_unit * static_cast<double>(rounding.longest_sum) / 2;
  };
  switch (scalar) {
    case Scalar::F64:
      return std::max(1e-10, of_sum(0x1p-53));
    case Scalar::F32:
      return std::max(1e-4, of_sum(0x1p-24));
    case Scalar::F16:
      return 4e-3;
    case Scalar::BF16:
      return 3e-2;
    default:
      return 0;
  }
}

/// One side of a comparison.
struct Compared {
  const std::byte* data;
  Scalar scalar;
  int channels;

  std::int64_t offset(std::int64_t element, int channel) const {
    return (element * channels + std::min(channel, channels - 1)) * bytes_of(scalar);
  }
  double at(std::int64_t element, int channel) const {
    return read_scalar(scalar, data + offset(element, channel));
  }
};

/// How many channels to compare: gray counts as red, green and blue, and alpha only against alpha.
/// 0 where the two cannot be compared.
int common_channels(int one, int other) {
  if (one == other) return one;
  const auto is_pixel = [](int channels) {
    return channels == 1 || channels == 3 || channels == 4;
  };
  return is_pixel(one) && is_pixel(other) ? 3 : 0;
}

/// The middle one of the different magnitudes among some of the numbers, so a value that is
/// repeated counts once. Zeros and what is not finite are left out.
double middle_magnitude(const std::byte* data, Scalar scalar, std::int64_t count) {
  const std::int64_t step = (count / 4096) | 1;
  std::vector<double> sizes;
  for (std::int64_t i = 0; i < count; i += step) {
    const double value = read_scalar(scalar, data + i * bytes_of(scalar));
    if (std::isfinite(value) && value != 0) sizes.push_back(std::abs(value));
  }
  std::ranges::sort(sizes);
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  if (sizes.size() == 1) return std::min(sizes.front(), 1.0);  // it may be a marker among zeros
  return sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
}

/// The mean magnitude of `side`. No value counts for more than a usual input or output does, so
/// that a marker such as FLT_MAX does not raise it.
double usual_magnitude(const Plan& plan, const Compared& side, std::int64_t count) {
  const std::int64_t numbers = count * side.channels;
  double most = middle_magnitude(side.data, side.scalar, numbers);
  for (const Buffer& input : plan.buffers) {
    const Scalar scalar = input.element.scalar;
    if (!input.contents || !is_real(scalar)) continue;
    const std::span<const std::byte> bytes = input.contents->bytes();
    most = std::max(most,
                    middle_magnitude(bytes.data(), scalar, std::ssize(bytes) / bytes_of(scalar)));
  }
  double sum = 0;
  for (std::int64_t i = 0; i < numbers; ++i) {
    const double value = read_scalar(side.scalar, side.data + i * bytes_of(side.scalar));
    if (std::isfinite(value)) sum += std::min(std::abs(value), most);
  }
  return sum / static_cast<double>(numbers);
}

/// Whether many bytes take only a few values, as those of a mask or of labels do. One more or less
/// is then another meaning, and no rounding.
bool are_labels(const Compared& side, std::int64_t count) {
  constexpr std::size_t most_labels = 16;
  std::bitset<256> seen;
  const std::int64_t numbers = count * side.channels;
  for (std::int64_t i = 0; i < numbers; ++i) seen.set(std::to_integer<int>(side.data[i]));
  // Labels count from 0. A few shades of a plain picture may lie anywhere.
  return (seen >> most_labels).none() && count >= 8 * static_cast<std::int64_t>(seen.count());
}

void note_difference(check::Difference& difference, std::int64_t offset, double value,
                     double expected, double allowed) {
  if (difference.offset < 0) {
    difference = {.offset = offset, .value = value, .expected = expected, .all_zeros = true};
    if (std::isfinite(value / expected)) difference.factor = value / expected;
  }
  difference.largest = std::max(difference.largest, std::abs(value - expected));
  difference.not_finite += std::isfinite(expected) && !std::isfinite(value) ? 1 : 0;
  difference.all_zeros &= value == 0;
  if (difference.factor && !(std::abs(value / *difference.factor - expected) <= 2 * allowed)) {
    difference.factor.reset();
  }
}

}  // namespace

void compare_result(const Plan& plan, std::span<const std::byte> result,
                    const Buffer& expected_form, std::span<const std::byte> expected,
                    const std::string& expected_name, CheckReport& report,
                    const Rounding& rounding) {
  if (!report.completed || report.cut_short) return;
  const Buffer& form = plan.result_buffer();
  const Compared got{result.data(), form.element.scalar, form.element.channels};
  Compared wanted{expected.data(), expected_form.element.scalar, expected_form.element.channels};
  // The same numbers may be grouped otherwise, as by a kernel that stores float4s.
  const bool same_numbers = got.scalar == wanted.scalar && form.bytes() == expected_form.bytes();
  if (same_numbers) wanted.channels = got.channels;
  const int channels = common_channels(got.channels, wanted.channels);
  if (channels == 0 || (!same_numbers && form.count() != expected_form.count())) {
    report.faults.push_back(check::describe_other_form(plan, report, expected_form, expected_name));
    return;
  }
  if (std::ssize(result) < form.bytes() || std::ssize(expected) < expected_form.bytes()) {
    throw std::invalid_argument("a result to compare is shorter than its form");
  }

  // A byte of a picture stands for 0 to 1, and may be rounded either way.
  const bool got_bytes = got.scalar == Scalar::U8;
  const bool wanted_bytes = wanted.scalar == Scalar::U8;
  const double scale = got_bytes && is_real(wanted.scalar)   ? 255
                       : wanted_bytes && is_real(got.scalar) ? 1.0 / 255
                                                             : 1;
  const bool is_exact = got_bytes && wanted_bytes &&
                        (form.rows == 0 || !rounding.of_bytes || are_labels(wanted, form.count()));
  const double level = is_exact ? 0 : got_bytes ? 1 : wanted_bytes ? scale : 0;
  const double share =
      std::max(relative_rounding(got.scalar, rounding), relative_rounding(wanted.scalar, rounding));
  // Where terms cancel, rounding is a share of the terms, for which the mean stands.
  const double least = share == 0 ? 0 : scale * usual_magnitude(plan, wanted, form.count());

  check::Difference difference;
  for (std::int64_t i = 0; i < form.count(); ++i) {
    if (!report.damage.empty() && report.damage[i] == Damage::Unwritten) continue;
    bool is_wrong = false;
    for (int channel = 0; channel < channels; ++channel) {
      const double value = got.at(i, channel);
      const double want = scale * wanted.at(i, channel);
      const double allowed = level + share * std::max(std::abs(want), least);
      if (value == want || (std::isnan(value) && std::isnan(want))) continue;
      if (std::isfinite(want) && std::abs(value - want) <= allowed) continue;
      note_difference(difference, got.offset(i, channel), value, want, allowed);
      is_wrong = true;
    }
    if (!is_wrong) continue;
    ++difference.count;
    report.damage.resize(form.count());
    if (report.damage[i] == Damage::None) report.damage[i] = Damage::Wrong;
  }
  if (difference.count == 0) return;
  if (difference.count == 1) difference.factor.reset();
  report.faults.push_back(check::describe_difference(plan, report, difference, expected_name));
}

}  // namespace wg
