# Runs at installation. Copies what `programs` load from the folder `libraries` into `destination`.
# Every system that the wheel is for has these itself.
set(of_system "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so.*)$" "^api-ms-win-"
              "^(kernel|user|gdi|shell|advapi|imm)32\\.dll$")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR needed
     DIRECTORIES ${libraries}/bin PRE_EXCLUDE_REGEXES ${of_system})
set(folder $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${destination})
file(MAKE_DIRECTORY ${folder})
foreach(library IN LISTS needed)
  cmake_path(IS_PREFIX libraries ${library} NORMALIZE is_ours)
  if(NOT is_ours)
    message(FATAL_ERROR "The program needs ${library}, which other systems may lack")
  endif()
  # A wheel cannot hold a link, so this copies the file itself.
  get_filename_component(name ${library} NAME)
  file(COPY_FILE ${library} ${folder}/${name})
endforeach()
