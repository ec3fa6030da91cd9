# Zig's Clang, which brings the C library's interface for any version of Linux or macOS, and links libc++ statically.
# scripts/cross makes a toolchain file of this, with ZIG, ZIG_TARGET and CMAKE_SYSTEM_NAME set above it.
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/zig-macos-rules.cmake)
else()
  set(CMAKE_SHARED_LINKER_FLAGS_RELEASE_INIT -s)
endif()
set(CMAKE_C_COMPILER ${ZIG} cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target ${ZIG_TARGET})
foreach(language IN ITEMS C CXX)
  # Unlike Clang, Zig adds both of these unless it is told not to.
  set(CMAKE_${language}_FLAGS_INIT "-g0 -fno-sanitize=undefined")
  set(CMAKE_${language}_ARCHIVE_CREATE "\"${ZIG}\" ar qc <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_APPEND "\"${ZIG}\" ar q <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "\"${ZIG}\" ranlib <TARGET>")
endforeach()

# A library is one file, which is ready to ship as it is built.
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)
set(CMAKE_SKIP_RPATH ON)
set(CMAKE_INSTALL_NAME_DIR @rpath)
set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
set(CMAKE_INSTALL_NAME_TOOL never-needed)
set(CMAKE_RANLIB true)
