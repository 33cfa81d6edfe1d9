// cuRAND's host calls, with its default generator.
#include <cmath>
#include <numbers>

#include "runtime/device/call_table.hpp"
#include "runtime/device/library_kernel.hpp"
#include "runtime/device/xorwow.hpp"

namespace wg::runtime {
namespace {

struct CurandStatus {
  int code;
  const char* name;
};
constexpr CurandStatus curand_not_initialized{101, "CURAND_STATUS_NOT_INITIALIZED"};
constexpr CurandStatus curand_type_error{103, "CURAND_STATUS_TYPE_ERROR"};
constexpr CurandStatus curand_out_of_range{104, "CURAND_STATUS_OUT_OF_RANGE"};
constexpr CurandStatus curand_odd_length{105, "CURAND_STATUS_LENGTH_NOT_MULTIPLE"};

[[noreturn]] void refuse_in_curand(CurandStatus status, std::string cause,
                                   FindingKind kind = FindingKind::Api) {
  throw CallError{
      .code = status.code, .cause = std::move(cause), .kind = kind, .code_name = status.name};
}

struct RandomGenerator {
  bool is_on_host = false;
  Address stream = 0;
  std::uint64_t seed = 0;
  std::uint64_t offset =
      0;  ///< it counts the turns that are taken, and a new seed goes on from there
  std::optional<XorwowTurns> turns;  ///< made when first needed after a change
};

/// A captured graph keeps a generator after it is destroyed.
using RandomGenerators = std::map<Address, std::shared_ptr<RandomGenerator>>;

const std::shared_ptr<RandomGenerator>& random_generator(Device& device, Address handle) {
  const RandomGenerators& all = device.state<RandomGenerators>();
  const auto found = all.find(handle);
  if (found != all.end()) return found->second;
  refuse_in_curand(
      curand_not_initialized,
      "Its generator did not come from `curandCreateGenerator`, or has been destroyed.");
}

RandomGenerator& restarted_generator(Device& device, Address handle) {
  RandomGenerator& generator = *random_generator(device, handle);
  generator.turns.reset();
  return generator;
}

template <bool IsOnHost>
void create_generator(Device& device, Pointer<Address> handle, int type) {
  static const std::map<int, std::string> lacking{
      {121, "MRG32k3a"}, {141, "MTGP32"}, {142, "MT19937"}, {161, "Philox"}, {200, "Sobol"},
      {201, "Sobol"},    {202, "Sobol"},  {203, "Sobol"},   {204, "Sobol"}};
  constexpr int default_type = 100;
  constexpr int xorwow_type = 101;
  if (lacking.contains(type)) {
    refuse_in_curand(curand_type_error,
                     "The emulator lacks the " + lacking.at(type) +
                         " generator in host calls. Use `CURAND_RNG_PSEUDO_DEFAULT`.",
                     FindingKind::Unsupported);
  }
  if (type != default_type && type != xorwow_type)
    refuse_in_curand(curand_type_error, "That is no `curandRngType_t`.");
  if (handle.address == 0) refuse_in_curand(curand_not_initialized, "It is given a null pointer.");
  const Address made = device.streams.new_handle();
  device.host.write(handle, made);
  device.state<RandomGenerators>()[made] =
      std::make_shared<RandomGenerator>(RandomGenerator{IsOnHost});
}

void set_random_ordering(Device& device, Address handle, int ordering) {
  constexpr int best = 100;
  constexpr int seeded = 102;
  constexpr int legacy = 103;
  restarted_generator(device, handle);
  if (ordering == seeded) {
    refuse_in_curand(curand_out_of_range, "The emulator lacks `CURAND_ORDERING_PSEUDO_SEEDED`.",
                     FindingKind::Unsupported);
  }
  if (ordering < best || ordering > legacy)
    refuse_in_curand(curand_out_of_range, "This generator has no such ordering.");
}

/// From just above 0 up to 1.
template <class T>
T uniform_from(Xorwow& source) {
  const std::uint64_t first = source.next();
  if constexpr (std::is_same_v<T, float>) {
    return static_cast<float>(first) * 0x1p-32F + 0x1p-33F;
  } else {
    return static_cast<double>(first ^ std::uint64_t{source.next()} << 21) * 0x1p-53 + 0x1p-54;
  }
}

/// Box and Muller's method.
template <class T>
std::array<T, 2> normals_from(Xorwow& source, T mean, T deviation) {
  const T radius = std::sqrt(-2 * std::log(uniform_from<T>(source)));
  const T angle = 2 * std::numbers::pi_v<T> * uniform_from<T>(source);
  return {std::sin(angle) * radius * deviation + mean, std::cos(angle) * radius * deviation + mean};
}

/// `draw` makes an array of results from one generator's turn.
template <class Draw>
void generate_random(Device& device, Address handle, Address out, std::uint64_t count, Draw draw) {
  using Drawn = std::invoke_result_t<Draw, Xorwow&>;
  const std::shared_ptr<RandomGenerator> generator = random_generator(device, handle);
  if (count % Drawn().size() != 0) {
    refuse_in_curand(curand_odd_length,
                     "Normal numbers are made in pairs, so the count must be even.");
  }
  if (count == 0) return;
  const auto make = [generator, draw](std::uint64_t wanted) {
    if (!generator->turns) generator->turns.emplace(generator->seed, generator->offset);
    std::vector<typename Drawn::value_type> values;
    values.reserve(wanted);
    for (; values.size() < wanted; ++generator->offset) {
      for (const auto value : draw(generator->turns->next_turn())) values.push_back(value);
    }
    return values;
  };
  if (!generator->is_on_host) {
    const LibraryOperand target{"outputPtr", out, 1,
                                static_cast<std::int64_t>(std::min(count, std::uint64_t{1} << 60))};
    return LibraryKernel::launch(device, generator->stream, [=](LibraryKernel& kernel) {
      kernel.write(target, [&] { return make(count); });
    });
  }
  constexpr std::uint64_t batch = 1 << 20;
  for (std::uint64_t done = 0; done < count; done += batch) {
    const auto values = make(std::min(batch, count - done));
    device.host.write_bytes(out + done * sizeof values[0], std::as_bytes(std::span(values)));
  }
}

template <class T>
void generate_uniform(Device& device, Address handle, Address out, std::uint64_t count) {
  generate_random(device, handle, out, count,
                  [](Xorwow& source) { return std::array{uniform_from<T>(source)}; });
}

template <class T, bool IsLogarithm>
void generate_normal(Device& device, Address handle, Address out, std::uint64_t count, T mean,
                     T deviation) {
  generate_random(device, handle, out, count, [=](Xorwow& source) {
    const std::array<T, 2> pair = normals_from(source, mean, deviation);
    return IsLogarithm ? std::array{std::exp(pair[0]), std::exp(pair[1])} : pair;
  });
}

}  // namespace

void add_curand_calls(CallTable& table) {
  using enum CallKind;
  table.add("curandCreateGenerator", Unlisted, create_generator<false>);
  table.add("curandCreateGeneratorHost", Unlisted, create_generator<true>);
  table.add("curandDestroyGenerator", Unlisted, [](Device& device, Address handle) {
    const bool frees_on_device = !random_generator(device, handle)->is_on_host;
    device.state<RandomGenerators>().erase(handle);
    if (frees_on_device) device.wait_for_all();
  });
  table.add("curandSetStream", Unlisted, [](Device& device, Address handle, Address stream) {
    random_generator(device, handle)->stream = stream;
  });
  table.add("curandSetPseudoRandomGeneratorSeed", Unlisted,
            [](Device& device, Address handle, std::uint64_t seed) {
              restarted_generator(device, handle).seed = seed;
            });
  table.add("curandSetGeneratorOffset", Unlisted,
            [](Device& device, Address handle, std::uint64_t offset) {
              restarted_generator(device, handle).offset = offset;
            });
  table.add("curandSetGeneratorOrdering", Unlisted, set_random_ordering);
  table.add("curandGenerateSeeds", Unlisted,
            [](Device& device, Address handle) { restarted_generator(device, handle); });
  for (const char* name : {"curandGenerateLongLong", "curandSetQuasiRandomGeneratorDimensions"}) {
    table.add(name, Unlisted, [](Device& device, Address handle) {
      random_generator(device, handle);
      refuse_in_curand(curand_type_error, "It is only for a quasirandom generator.");
    });
  }

  table.add("curandGenerate", Listed,
            [](Device& device, Address handle, Address out, std::uint64_t count) {
              generate_random(device, handle, out, count,
                              [](Xorwow& source) { return std::array{source.next()}; });
            });
  table.add("curandGenerateUniform", Listed, generate_uniform<float>);
  table.add("curandGenerateUniformDouble", Listed, generate_uniform<double>);
  table.add("curandGenerateNormal", Listed, generate_normal<float, false>);
  table.add("curandGenerateNormalDouble", Listed, generate_normal<double, false>);
  table.add("curandGenerateLogNormal", Listed, generate_normal<float, true>);
  table.add("curandGenerateLogNormalDouble", Listed, generate_normal<double, true>);
}

}  // namespace wg::runtime
