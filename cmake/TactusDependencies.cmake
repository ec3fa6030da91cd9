# The libraries that a program must link with Tactus. Both the build and the installed package look for them here.
# Each macro takes REQUIRED or QUIET, and adds what it does not find to tactus_missing.

macro(tactus_find_module name module how)
  pkg_check_modules(tactus_${name} ${how} IMPORTED_TARGET ${module})
  if(NOT tactus_${name}_FOUND)
    list(APPEND tactus_missing ${module})
  endif()
endmacro()

macro(tactus_find_client_libraries how)
  find_package(PkgConfig REQUIRED)
  find_package(Threads REQUIRED)
  tactus_find_module(protobuf protobuf-lite ${how})
  tactus_find_module(sodium libsodium ${how})
  tactus_find_module(zstd libzstd ${how})
endmacro()

macro(tactus_find_server_libraries how)
  foreach(tactus_package IN ITEMS fmt spdlog tomlplusplus)
    find_package(${tactus_package} ${how})
    if(NOT ${tactus_package}_FOUND)
      list(APPEND tactus_missing ${tactus_package})
    endif()
  endforeach()
  tactus_find_module(httplib cpp-httplib ${how})
  # The CMake package would also demand civetweb and curl, for parts that Tactus does not use.
  tactus_find_module(prometheus prometheus-cpp-core ${how})
endmacro()

macro(tactus_find_viewer_libraries how)
  find_package(fmt ${how})
  if(NOT fmt_FOUND)
    list(APPEND tactus_missing fmt)
  endif()
  tactus_find_module(sdl sdl2>=2.0.18 ${how})
  tactus_find_module(sdl_gfx SDL2_gfx ${how})
endmacro()
