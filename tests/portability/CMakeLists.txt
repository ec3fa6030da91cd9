# Only what a replay needs, so that it builds quickly and for other processors. tests/slow/slow_portability.py runs it.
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

set(topics features history input recording sim snapshot)
list(TRANSFORM topics REPLACE .+ ${root}/proto/src/\\0/*.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${topics} ${root}/proto/src/messages/goodbye.cpp ${root}/proto/src/messages/seating.cpp)
list(FILTER sources EXCLUDE REGEX "/recording/(checkpoint|room_image|save)[.]cpp$")
add_executable(replay main.cpp control.pb.cc ${sources})
set_target_properties(replay PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 18)
set_source_files_properties(control.pb.cc main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(replay PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${root}/proto/src ${root}/tests/core)
foreach(game IN ITEMS arena capture hockey skirmish swarm)
  target_sources(replay PRIVATE ${root}/examples/${game}/${game}.cpp)
  set_source_files_properties(${root}/examples/${game}/${game}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(replay PRIVATE ${root}/examples/${game})
endforeach()
target_link_libraries(replay PRIVATE tactus_core_internal protobuf-lite zstd)
