# Language level, warnings and sanitizers for all host code.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# For the picture decoders that are built here.
set(WARPGLASS_LIGHT_OPTIMISATION -O1)
# For code that runs a few times for each frame, command or call. A wheel is built only once.
# At this level GCC takes a new `std::stop_source` for an unset value.
set(WARPGLASS_LEAST_OPTIMISATION -Og "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
if(SKBUILD)
  set(WARPGLASS_LEAST_OPTIMISATION -O1)
endif()
# For loops over a warp's lanes.
set(WARPGLASS_FULL_OPTIMISATION -O2 -ftree-vectorize "$<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>")
if(WARPGLASS_UNOPTIMISED)
  set(CMAKE_C_FLAGS_RELEASE "-O0 -DNDEBUG")
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
  set(WARPGLASS_LIGHT_OPTIMISATION -O0)
  set(WARPGLASS_LEAST_OPTIMISATION -O0)
  set(WARPGLASS_FULL_OPTIMISATION -O0)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

# Kernel files carry nvcc's `#pragma unroll`. Designated initialisers leave defaults unnamed.
set(warnings -Wall -Wextra -Wno-unknown-pragmas -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND warnings -Wno-restrict)  # GCC bug 105329: false alarms on std::string's operator+
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  list(APPEND warnings -Wno-deprecated-declarations)  # libstdc++ 12's own std::stable_sort earns it
endif()
# Looking for what to warn of takes time, and only those who change the code need it.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${WARPGLASS_WERROR}>,${warnings};-Werror,-w>>")
# GCC vectorises a loop over reals only where it can neither set errno nor trap.
add_compile_options(-fno-math-errno -fno-trapping-math)
# GCC then collects its garbage seldom, which saves a tenth of its time.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(--param=ggc-min-heapsize=1200000)
endif()

if(WARPGLASS_SANITIZE)
  # Unoptimised code builds sooner, and inlining can hide a fault. The presets use clang, which
  # builds such code in half of the time that GCC takes.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
  set(WARPGLASS_LIGHT_OPTIMISATION -O0)
  set(WARPGLASS_LEAST_OPTIMISATION -O0)
  set(WARPGLASS_FULL_OPTIMISATION -O1)  # or the emulator would be too slow to test
  set(sanitize -fsanitize=${WARPGLASS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitize}>")
  add_link_options(-fsanitize=${WARPGLASS_SANITIZE})
endif()
