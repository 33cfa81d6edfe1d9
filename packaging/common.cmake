# What the two toolchain files share. WARPGLASS_PACKAGING is the folder that scripts/package fills.
set(work $ENV{WARPGLASS_PACKAGING})
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER ${work}/compiler/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${work}/compiler/bin/${triple}-g++)

# Libraries and headers come from that folder alone, and none from this machine.
set(CMAKE_FIND_ROOT_PATH ${WARPGLASS_LIBRARIES} ${work}/compiler)
set(CMAKE_PREFIX_PATH ${WARPGLASS_LIBRARIES})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${WARPGLASS_LIBRARIES}/lib/pkgconfig)
