# Builds for 64-bit Windows 10 and 11, with conda-forge's MinGW. Debian 12's has a wrong `fmaf`.
set(CMAKE_SYSTEM_NAME Windows)
set(triple x86_64-w64-mingw32)
set(WARPGLASS_LIBRARIES $ENV{WARPGLASS_PACKAGING}/libraries/Library)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

set(CMAKE_RC_COMPILER ${work}/compiler/bin/${triple}-windres)
set(CMAKE_RC_FLAGS_INIT "--preprocessor=${CMAKE_C_COMPILER} --preprocessor-arg=-E --preprocessor-arg=-xc")
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# GCC does not align the stack for AVX on Windows (its bug 54412), so no move may rely on that.
set(CMAKE_C_FLAGS_INIT "-Wa,-muse-unaligned-vector-move")
set(CMAKE_CXX_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj")
# GCC 15 puts a part of std::string both into C++20 code and into its static library.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--allow-multiple-definition")
set(OpenMP_pthread_LIBRARY ${work}/compiler/${triple}/sysroot/usr/lib/libpthread.a CACHE FILEPATH "")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-s -static -Wl,--exclude-libs,ALL")
