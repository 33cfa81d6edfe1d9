// CUDA's header, with the names that older programs expect of it.
#ifdef __CUDA__
#include_next <cuda_runtime_api.h>
#else
#include <driver_types.h>
#include_next <cuda_runtime_api.h>
#include <warpglass/old_runtime.h>
#endif
