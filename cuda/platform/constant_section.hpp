// The assembler's words that go round constant data, for the files that the build embeds.
#pragma once

#ifdef _WIN32
#define WG_CONSTANTS_BEGIN ".section .rdata,\"dr\"\n"
#define WG_CONSTANTS_END "\n.text"
#else
#define WG_CONSTANTS_BEGIN ".pushsection .rodata\n"
#define WG_CONSTANTS_END "\n.popsection"
#endif
