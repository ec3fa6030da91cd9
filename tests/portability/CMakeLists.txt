# Only what a replay needs, so that it builds quickly and for other processors. tests/e2e/slow_portability.py runs it.
cmake_minimum_required(VERSION 3.25)
project(tactus_portability CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(TACTUS_WERROR OFF)
include(${root}/cmake/TactusTargets.cmake)
# The floating-point flags come from this target, as they do for any game.
add_subdirectory(${root}/core core)

add_custom_command(
  OUTPUT control.pb.cc control.pb.h
  COMMAND protoc --cpp_out . -I ${root}/proto control.proto
  DEPENDS ${root}/proto/control.proto)

file(GLOB sources ${root}/proto/src/input/*.cpp ${root}/proto/src/messages/*.cpp ${root}/proto/src/recording/*.cpp
                  ${root}/proto/src/sim/*.cpp ${root}/proto/src/snapshot/*.cpp)
add_executable(replay main.cpp control.pb.cc ${sources})
target_include_directories(replay PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${root}/proto/src)
foreach(game IN ITEMS arena skirmish swarm)
  target_sources(replay PRIVATE ${root}/examples/${game}/${game}.cpp)
  target_include_directories(replay PRIVATE ${root}/examples/${game})
endforeach()
target_link_libraries(replay PRIVATE tactus_core_internal protobuf-lite zstd)
