// An array called `words`, as the operands of an `asm`. `way` is "=" for results, or else "".
#pragma once

#define __WARPGLASS_SHORT(way) way "h"(words[0])
#define __WARPGLASS_ONE(way) way "r"(words[0])
#define __WARPGLASS_TWO(way) way "r"(words[0]), way "r"(words[1])
#define __WARPGLASS_FOUR(way) __WARPGLASS_TWO(way), way "r"(words[2]), way "r"(words[3])
