// cuRAND's header would find its own copy of the first of these, and not ours.
#include <curand_mtgp32_kernel.h>
#include_next <curand_kernel.h>
