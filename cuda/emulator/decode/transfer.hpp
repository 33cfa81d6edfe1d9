// What the instructions that reach memory share.
#pragma once

#include "emulator/decode/decoder.hpp"

namespace wg::emu {

/// An access in the making.
struct Transfer {
  Op op;
  Type type;
  std::vector<Value> inputs;
};

/// Takes the suffixes for the space, the type and the vector.
Transfer start_transfer(Decoder& in);
/// Makes `address` and the instruction's guard the first two inputs.
void add_address(Decoder& in, const ptx::Operand& address, Transfer& transfer);

/// `mbarrier`, which is what `cuda::barrier` in shared memory is made of.
void decode_async_barrier(Decoder& in);
/// `cp.async.mbarrier.arrive`.
void decode_copy_arrival(Decoder& in);

}  // namespace wg::emu
