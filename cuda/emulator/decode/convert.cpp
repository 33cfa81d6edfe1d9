// `cvt`. A real narrower than a float goes by way of a double.
#include <bit>

#include "emulator/decode/decoder.hpp"

namespace wg::emu {
namespace {

constexpr int tf32_dropped_bits = 13;

/// A real type, with the name that its operations have: "f16" for `f16x2`.
struct RealFormat {
  Type type;
  std::string name;

  bool is_small() const { return !type.is_real(); }
  int part_bits() const { return type.is_pair ? type.bits / 2 : type.bits; }
};

RealFormat take_format(Decoder& in) {
  std::string_view name;
  const Type type = in.take_type(&name);
  return {type, std::string(name.substr(0, name.find('x')))};
}

double largest_finite(const std::string& format) {
  return format == "e4m3"   ? 448
         : format == "e5m2" ? 57344
         : format == "f16"  ? 65504
         : format == "bf16" ? 0x1.fep127
                            : 0x1.ffcp127;
}

std::int64_t highest_of(Type type) {
  return static_cast<std::int64_t>(~std::uint64_t{0} >>
                                   (64 - type.bits + (type.is_signed() ? 1 : 0)));
}

/// `value` fills a register as a `from`.
Value clamped(Builder& build, Value value, Type from, Type to) {
  if (from.is_signed() && (!to.is_signed() || to.bits < from.bits)) {
    const std::int64_t lowest = to.is_signed() ? -highest_of(to) - 1 : 0;
    value = build.apply("max", from, {value, build.constant(lowest, from.is_wide())});
  }
  if (static_cast<std::uint64_t>(highest_of(to)) < static_cast<std::uint64_t>(highest_of(from))) {
    value = build.apply("min", from, {value, build.constant(highest_of(to), from.is_wide())});
  }
  return value;
}

Value integer_to_integer(Decoder& in, Type from, Type to) {
  Builder& build = in.build;
  const bool saturates = in.take("sat");
  Value value = in.read(1, from);
  if (saturates || to.bits > from.bits) value = build.extended(value, from);
  const Type whole{from.kind, std::max(from.bits, 32)};
  if (saturates) value = clamped(build, value, whole, to);
  return build.extended(build.resized(value, whole, to.is_wide()), to);
}

Value real_to_integer(Builder& build, Value real, Type from, Type to) {
  const Type whole{to.kind, std::max(to.bits, 32)};
  const std::string name =
      std::string(to.is_signed() ? "to.s" : "to.u") + (to.is_wide() ? "64" : "32");
  const Value value = clamped(build, build.apply(name, from, {real}), whole, to);
  if (!to.is_wide() && !from.is_wide()) return value;
  // NaN gives 0 between narrow types, and otherwise only the top bit.
  const std::uint64_t top_bit = (to.is_signed() ? ~std::uint64_t{0} : 1) << (to.bits - 1);
  return build.select(build.apply("nan", from, {real, real}), build.constant(top_bit, to.is_wide()),
                      value);
}

/// What `cvt` does between reading and writing a real.
class RealConversion {
 public:
  RealConversion(Decoder& in, RealFormat from, RealFormat to)
      : build_(in.build),
        from_(std::move(from)),
        to_(std::move(to)),
        rounding_(in.take("rna") ? Rounding::NearestAway : in.take_rounding()),
        to_whole_(in.take_one_of({"rni", "rzi", "rmi", "rpi"})),
        limit_(in.take_one_of({"sat", "relu"})),
        flushes_(in.take("ftz")),
        stays_finite_(in.take("satfinite")) {
    if (rounding_ == Rounding::NearestAway && to_.name != "tf32") throw UnknownForm{};
  }

  Value operator()(Value value) {
    Type type = from_.type;
    if (from_.name == "bf16" && to_.type == type_f32 && !flushes_ && limit_.empty()) {
      return build_.apply("shl", type_u32, {value, build_.constant(16)});
    }
    if (type.is_integer()) {
      const Value whole = build_.extended(value, type);
      type = to_.type == type_f32 ? type_f32 : type_f64;
      value = build_.with_rounding(rounding_, [&] { return to_real(whole, from_.type, type); });
    } else if (from_.is_small()) {
      value = build_.apply("from." + from_.name, type_u32, {value});
      type = to_.type.is_integer() ? type_f32 : type_f64;
      value = to_real(value, type_f64, type);
    }
    if (flushes_ && type == type_f32) {
      value = build_.apply("settle_nan", type, {build_.apply("ftz", type, {value})});
    }
    if (!to_whole_.empty() && !(to_whole_ == "rzi" && to_.type.is_integer())) {
      value = build_.apply(to_whole_, type, {value});
    }
    if (to_.type.is_integer()) return real_to_integer(build_, value, type, to_.type);

    if (!limit_.empty()) value = build_.apply(limit_, type, {value});
    if (to_.is_small()) return with_nan_kept(to_small(to_real(value, type, type_f64)), value);
    if (type == to_.type) {
      return to_whole_.empty() ? value : build_.apply("settle_nan", type, {value});
    }
    value = build_.with_rounding(rounding_, [&] { return to_real(value, type, to_.type); });
    if (from_.is_small()) value = build_.apply("settle_nan", to_.type, {value});
    return flushes_ && to_.type == type_f32 ? build_.apply("ftz", type_f32, {value}) : value;
  }

 private:
  Value to_real(Value value, Type from, Type to) {
    return from == to ? value : build_.apply(to.is_wide() ? "to.f64" : "to.f32", from, {value});
  }

  /// Most conversions to a small real make one NaN of all. Two keep the first bits of `source`'s.
  Value with_nan_kept(Value small, Value source) {
    const auto if_nan = [&](Value kept) {
      return build_.select(build_.apply("nan", from_.type, {source, source}), kept, small);
    };
    if (from_.type == type_f64) return if_nan(build_.apply("nan." + to_.name, type_f64, {source}));
    if (rounding_ != Rounding::NearestAway) return small;
    return if_nan(
        build_.apply("and", type_u32, {source, build_.constant(~0U << tf32_dropped_bits)}));
  }

  Value to_small(Value real) {
    if (stays_finite_) {
      const Value most =
          build_.constant(std::bit_cast<std::uint64_t>(largest_finite(to_.name)), true);
      real = build_.apply("satfinite", type_f64, {real, most});
    }
    const Value bits = build_.apply("to." + to_.name, type_f64,
                                    {real, build_.constant(static_cast<int>(rounding_))});
    return to_.name == "tf32"
               ? build_.apply("shl", type_u32, {bits, build_.constant(tf32_dropped_bits)})
               : bits;
  }

  Builder& build_;
  RealFormat from_;
  RealFormat to_;
  Rounding rounding_;
  std::string_view to_whole_;
  std::string_view limit_;
  bool flushes_;
  bool stays_finite_;
};

/// `cvt.pack.sat`: two clamped integers, below what is left of a third.
void decode_pack(Decoder& in) {
  Builder& build = in.build;
  in.ignore({"sat", "b32", "s32"});
  const Type to = in.take_type();
  if (to.bits > 16) throw UnknownForm{};
  const auto field = [&](std::size_t index) {
    return clamped(build, in.read(index, type_s32), type_s32, to);
  };
  Value result = build.packed(std::array{field(2), field(1)}, to.bits);
  if (to.bits == 8) result = build.packed(std::array{result, in.read(3, type_u32)}, 16);
  in.write(in.operand(0), result, type_u32);
}

}  // namespace

Value half_as_double(Builder& build, Value halves, int index, Type type, bool flushes) {
  const bool is_brain = type.kind == Type::Kind::Brain;
  Value bits = build.part(halves, index, 16);
  if (flushes) bits = build.apply(is_brain ? "ftz.bf16" : "ftz.f16", type_u32, {bits});
  return build.apply(is_brain ? "from.bf16" : "from.f16", type_u32, {bits});
}

Value double_as_half(Builder& build, Value real, Type type, bool flushes) {
  const bool is_brain = type.kind == Type::Kind::Brain;
  const Value nearest = build.constant(static_cast<int>(Rounding::Nearest));
  if (flushes) {
    // The least that would round to a normal if the exponent had no limit.
    const double least = is_brain ? 0x1.ffp-127 : 0x1.ffep-15;
    real = build.apply("zero_below", type_f64,
                       {real, real, build.constant(std::bit_cast<std::uint64_t>(least), true)});
  }
  return build.apply(is_brain ? "to.bf16" : "to.f16", type_f64, {real, nearest});
}

void decode_conversion(Decoder& in) {
  if (in.take("pack")) return decode_pack(in);
  const RealFormat from = take_format(in);
  const RealFormat to = take_format(in);
  if (from.type == type_predicate || to.type == type_predicate || from.name == "tf32")
    throw UnknownForm{};
  const Type written{to.type.kind, std::max(to.type.bits, 32)};
  if (from.type.is_integer() && to.type.is_integer()) {
    return in.write(in.operand(0), integer_to_integer(in, from.type, to.type), written);
  }
  RealConversion convert(in, from, to);
  const Value first = in.read(1, from.type);
  if (!to.type.is_pair) return in.write(in.operand(0), convert(first), written);

  const Value low = from.type.is_pair ? first : in.read(2, from.type);
  const Value high = from.type.is_pair ? in.build.part(first, 1, from.part_bits()) : first;
  in.write(in.operand(0), in.build.packed(std::array{convert(low), convert(high)}, to.part_bits()),
           written);
}

}  // namespace wg::emu
