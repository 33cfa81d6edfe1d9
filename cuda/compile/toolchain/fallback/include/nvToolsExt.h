// NVTX's old name. Its calls need no library any more.
#include <nvtx3/nvToolsExt.h>
