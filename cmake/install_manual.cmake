# Installs the manual, and the licences of all that is built into the program.
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES third_party/NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/third_party)
install(DIRECTORY docs TYPE DOC)

function(install_licence name file)
  if(EXISTS ${file})
    file(REAL_PATH ${file} file)
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${name})
  endif()
endfunction()

foreach(package fonts-inter fonts-jetbrains-mono libcli11-dev nlohmann-json3-dev libstb-dev
                python3-glad libcereal-dev libfmt-dev libxxhash-dev)
  install_licence(${package} /usr/share/doc/${package}/copyright)
endforeach()
# Debian's notices refer to these texts.
foreach(name Apache-2.0 CC0-1.0)
  install_licence(${name} /usr/share/common-licenses/${name})
endforeach()
file(GLOB boost /usr/share/doc/libboost1.*-dev/copyright)
foreach(file IN LISTS boost)
  install_licence(boost ${file})
endforeach()
# GCC's notice also covers libbacktrace.
install_licence(gcc /usr/share/doc/libgomp1/copyright)
install_licence(dear-imgui ${imgui_home}/imgui/LICENSE.txt)
install_licence(implot ${imgui_home}/implot/LICENSE)
install_licence(glfw ${imgui_home}/glfw/LICENSE.md)
