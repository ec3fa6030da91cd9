# What CMake would undo if the toolchain file set it. scripts/cross puts this beside that file.

# CMake sets it only when it runs on macOS itself.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)

# Zig's linker takes no list of exports, so a library's operator new could take the place of an engine's. LLD links
# instead, with the runtime that scripts/cross has copied from Zig.
file(GLOB zig_runtime ${CMAKE_CURRENT_LIST_DIR}/lib/runtime/*)
list(JOIN zig_runtime "\" \"" zig_runtime)
string(JOIN " " CMAKE_CXX_CREATE_SHARED_LIBRARY
  "clang -target arm64-apple-macos11 -mlinker-version=700 --ld-path=/usr/bin/ld64.lld-19 -nostdlib -dynamiclib"
  "-Wl,-dead_strip,-x <LINK_FLAGS> -install_name <TARGET_INSTALLNAME_DIR><TARGET_SONAME> -o <TARGET> <OBJECTS>"
  "<LINK_LIBRARIES> \"${zig_runtime}\"")
