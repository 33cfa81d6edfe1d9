# What `cmake --install` and the .deb hold: all that the program needs, its compiler included.
include(GNUInstallDirs)
install(TARGETS warpglass)
install(FILES assets/warpglass.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES assets/warpglass.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

include(${CMAKE_CURRENT_LIST_DIR}/install_manual.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/install_nvrtc.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)  # NVRTC is over 100 MB
set(CPACK_PACKAGE_CONTACT "The warpglass project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A desktop visualizer for teaching GPU programming. It also runs with no NVIDIA GPU.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# GLFW opens X11 and OpenGL at run time, and libheif from 1.16 its HEVC and AV1 decoders.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS libgl1 libx11-6 libxrandr2 libxcursor1 libxi6
       "libheif-plugin-libde265 | libheif1 (<< 1.16)"
       "libheif-plugin-dav1d | libheif-plugin-aomdec | libheif1 (<< 1.16)")
# Only whole programs need clang and its OpenMP library.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core fonts-droid-fallback
       "clang-19 | clang-20 | clang-21 | clang-22" "libomp5-19 | libomp5")
include(CPack)
