// Keeps `cuda::memcpy_async` off Hopper's bulk copies, which the emulator lacks. They came with
// version 8.0 of PTX.
#pragma once

#include_next <cuda/std/__cccl/ptx_isa.h>

#undef __cccl_ptx_isa
#define __cccl_ptx_isa 780ULL
#undef __cccl_lib_local_barrier_arrive_tx
#undef __cccl_lib_experimental_ctk12_cp_async_exposure
