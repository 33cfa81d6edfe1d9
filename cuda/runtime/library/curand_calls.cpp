// The host calls of cuRAND that the emulator has. The toolchain refuses a program that makes any
// other. cuRAND's header may be missing where this is built, so the calls' types are given here.
#include "runtime/library/forwarded_call.hpp"

namespace wg::runtime::curand {

enum class Status : int { PreexistingFailure = 202 };

Status create(void** generator, int type);
Status plain(void* generator);
Status set_enum(void* generator, int value);
Status set_number(void* generator, std::uint64_t value);
Status fill(void* generator, void* out, std::size_t count);
Status fill_floats(void* generator, void* out, std::size_t count, float mean, float deviation);
Status fill_doubles(void* generator, void* out, std::size_t count, double mean, double deviation);

}  // namespace wg::runtime::curand

/// After a kernel has crashed, the device answers with an error of the runtime's.
template <>
wg::runtime::curand::Status wg::runtime::forward<wg::runtime::curand::Status>(
    const OutgoingCall& call) {
  return std::min(static_cast<curand::Status>(send_call(call)), curand::Status::PreexistingFailure);
}

// NOLINTBEGIN(readability-identifier-naming)
#define WG_FORWARD_LIKE(function, like, count) \
  WG_DEFINE(function, wg::runtime::curand::like, #function, count, false)

WG_FORWARD_LIKE(curandCreateGenerator, create, 2)
WG_FORWARD_LIKE(curandCreateGeneratorHost, create, 2)
WG_FORWARD_LIKE(curandDestroyGenerator, plain, 1)
WG_FORWARD_LIKE(curandSetStream, set_number, 2)
WG_FORWARD_LIKE(curandSetPseudoRandomGeneratorSeed, set_number, 2)
WG_FORWARD_LIKE(curandSetGeneratorOffset, set_number, 2)
WG_FORWARD_LIKE(curandSetGeneratorOrdering, set_enum, 2)
WG_FORWARD_LIKE(curandSetQuasiRandomGeneratorDimensions, set_enum, 2)
WG_FORWARD_LIKE(curandGenerateSeeds, plain, 1)
WG_FORWARD_LIKE(curandGenerate, fill, 3)
WG_FORWARD_LIKE(curandGenerateLongLong, fill, 3)
WG_FORWARD_LIKE(curandGenerateUniform, fill, 3)
WG_FORWARD_LIKE(curandGenerateUniformDouble, fill, 3)
WG_FORWARD_LIKE(curandGenerateNormal, fill_floats, 5)
WG_FORWARD_LIKE(curandGenerateNormalDouble, fill_doubles, 5)
WG_FORWARD_LIKE(curandGenerateLogNormal, fill_floats, 5)
WG_FORWARD_LIKE(curandGenerateLogNormalDouble, fill_doubles, 5)
// NOLINTEND(readability-identifier-naming)
