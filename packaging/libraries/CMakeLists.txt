# The libraries that conda-forge lacks for Windows, or has only with GPL code or a very new libstdc++.
# scripts/package builds them from Debian's sources, in the folder SOURCES, into CMAKE_INSTALL_PREFIX.
cmake_minimum_required(VERSION 3.25)
project(warpglass_libraries C CXX)
include(ExternalProject)

# source_of(NAME): sets `source` to the folder of that Debian package, and installs its licence.
macro(source_of name)
  file(GLOB source ${SOURCES}/${name}-*)
  get_filename_component(folder ${source} NAME)
  install(FILES ${source}/debian/copyright DESTINATION licences RENAME ${folder})
endmacro()

set(level -O2)
if(WARPGLASS_UNOPTIMISED)
  set(level -O0)
endif()
function(cmake_library name folder)
  ExternalProject_Add(${name} SOURCE_DIR ${folder} CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE}
    -Wno-dev --no-warn-unused-cli --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib
    -DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX} -DCMAKE_INSTALL_RPATH=$ORIGIN
    -DCMAKE_INSTALL_MESSAGE=NEVER -DCMAKE_POSITION_INDEPENDENT_CODE=ON
    "-DCMAKE_CXX_FLAGS_RELEASE=${level} -DNDEBUG -w" ${ARGN})
endfunction()

source_of(fmtlib)
cmake_library(fmt ${source} -DFMT_TEST=OFF -DFMT_DOC=OFF)

source_of(giflib)
set(sources dgif_lib.c gifalloc.c gif_err.c gif_hash.c openbsd-reallocarray.c)
list(TRANSFORM sources PREPEND ${source}/)
add_library(gif STATIC ${sources})
set_target_properties(gif PROPERTIES POSITION_INDEPENDENT_CODE ON COMPILE_OPTIONS ${level})
install(TARGETS gif DESTINATION lib)
install(FILES ${source}/gif_lib.h DESTINATION include)

source_of(dav1d)
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
file(CONFIGURE OUTPUT meson.ini CONTENT "[binaries]
c = '${CMAKE_C_COMPILER}'\nar = '${CMAKE_AR}'\nstrip = '${CMAKE_STRIP}'
windres = ['${CMAKE_RC_COMPILER}', '--preprocessor=${CMAKE_C_COMPILER}', '--preprocessor-arg=-E', '--preprocessor-arg=-xc']
[host_machine]
system = '${system}'\ncpu_family = 'x86_64'\ncpu = 'x86_64'\nendian = 'little'\n")
ExternalProject_Add(dav1d SOURCE_DIR ${source}
  CONFIGURE_COMMAND meson setup ${source} --cross-file ${PROJECT_BINARY_DIR}/meson.ini
                    --prefix ${CMAKE_INSTALL_PREFIX} --libdir lib --default-library static
                    --buildtype plain -Dc_args=${level} -Db_ndebug=true -Denable_asm=false
                    -Denable_tools=false -Denable_tests=false
  BUILD_COMMAND "" INSTALL_COMMAND ninja install)

# These two are under the LGPL. They stay shared libraries, so that a user can replace them.
source_of(libde265)
# Its own build would spend most of its time on an encoder.
cmake_library(de265 ${CMAKE_CURRENT_SOURCE_DIR}/de265 -DSOURCE=${source})

source_of(libheif)
# cuda/platform/windows/threads.cpp says why it starts no threads on Windows.
cmake_library(heif ${source} -DENABLE_PARALLEL_TILE_DECODING=$<PLATFORM_ID:Linux>
              -DWITH_EXAMPLES=OFF -DENABLE_PLUGIN_LOADING=OFF -DBUILD_TESTING=OFF
              -DWITH_GDK_PIXBUF=OFF -DWITH_LIBDE265=ON -DWITH_DAV1D=ON -DWITH_X265=OFF
              -DWITH_AOM_DECODER=OFF -DWITH_AOM_ENCODER=OFF -DWITH_SvtEnc=OFF -DWITH_RAV1E=OFF)
add_dependencies(heif de265 dav1d)
install(FILES /usr/share/common-licenses/LGPL-3 /usr/share/common-licenses/GPL-3 DESTINATION licences)
