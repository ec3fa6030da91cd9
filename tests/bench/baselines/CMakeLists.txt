# These targets only hold the baselines to the project's warnings and linter. The programs that are measured are built
# by ./prepare, so that no preset or option can change their compiler flags.
pkg_check_modules(baseline_enet REQUIRED IMPORTED_TARGET libenet)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/swarm.pb.h ${generated}/swarm.pb.cc
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND ${PROTOC} --cpp_out ${generated} -I ${CMAKE_CURRENT_SOURCE_DIR} swarm.proto
  DEPENDS swarm.proto)
add_custom_target(baseline_messages DEPENDS ${generated}/swarm.pb.h)

add_library(floor_baseline OBJECT floor.cpp)
tactus_configure(floor_baseline)
target_link_libraries(floor_baseline PRIVATE PkgConfig::tactus_sodium)

add_library(enet_baseline OBJECT enet.cpp)
tactus_configure(enet_baseline)
add_dependencies(enet_baseline baseline_messages)
target_include_directories(enet_baseline SYSTEM PRIVATE ${generated})
target_link_libraries(enet_baseline PRIVATE PkgConfig::baseline_enet PkgConfig::tactus_protobuf)
