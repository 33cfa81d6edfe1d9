# Builds for any Linux with glibc 2.28 or newer, with conda-forge's GCC.
set(CMAKE_SYSTEM_NAME Linux)
set(triple x86_64-conda-linux-gnu)
set(WARPGLASS_LIBRARIES $ENV{WARPGLASS_PACKAGING}/libraries)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

# GLFW asks for this library, but loads it only when a window opens.
set(X11_X11_LIB X11 CACHE STRING "")
# Confinement makes system calls that are newer than this C library, and asks for them as it runs.
set(CMAKE_CXX_FLAGS_INIT "-isystem ${work}/kernel-headers -include ${work}/kernel-headers/new_calls.h")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,-rpath-link,${WARPGLASS_LIBRARIES}/lib")
# A library leaves the unwinding of the stack to the system's libgcc_s, as students' programs do.
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-s -static-libstdc++ -Wl,--exclude-libs,ALL")
