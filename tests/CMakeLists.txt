find_package(GTest REQUIRED)
find_package(Python3 REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(tactus_everything INTERFACE)
target_link_libraries(tactus_everything INTERFACE
  tactus_core_internal tactus_proto_internal tactus_server_internal tactus_client_internal tactus_harness_internal
  tactus_arena tactus_skirmish tactus_swarm)

add_library(drills STATIC support/drills.cpp)
tactus_configure(drills)
target_include_directories(drills PUBLIC support)
target_link_libraries(drills PUBLIC tactus_harness_internal tactus_arena)

foreach(name IN ITEMS flood frame smoothness)
  add_executable(${name}_bench bench/${name}.cpp)
  tactus_configure(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE drills tactus_everything fmt::fmt Threads::Threads)
endforeach()

# One program for each folder, whose name is also the tests' label.
function(tactus_tests folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_executable(${folder}_tests ${ARGN})
  tactus_configure(${folder}_tests)
  target_include_directories(${folder}_tests PRIVATE support)
  target_link_libraries(${folder}_tests PRIVATE tactus_everything GTest::gmock_main)
  if(folder STREQUAL heap AND CMAKE_CXX_FLAGS MATCHES -fsanitize) # which has an operator new of its own
    set_target_properties(${folder}_tests PROPERTIES EXCLUDE_FROM_ALL ON)
  else()
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${folder})
  endif()
endfunction()

tactus_tests(unit
  bits_test.cpp blame_test.cpp cgroup_test.cpp determinism_kit_test.cpp directory_test.cpp fleet_member_test.cpp
  gate_test.cpp inflow_test.cpp link_test.cpp noise_test.cpp pacer_test.cpp schema_test.cpp snapshot_test.cpp
  time_test.cpp timetable_test.cpp token_test.cpp transport_test.cpp)
target_link_libraries(unit_tests PRIVATE tactus_cli_internal nlohmann_json::nlohmann_json)
target_compile_definitions(unit_tests PRIVATE TACTUS_REFERENCE_DATA="${PROJECT_SOURCE_DIR}/../shared/data")

tactus_tests(sim
  admission_test.cpp audience_test.cpp big_world_test.cpp connection_test.cpp input_test.cpp job_test.cpp
  lockstep_test.cpp loop_test.cpp match_test.cpp operation_test.cpp playout_test.cpp prediction_test.cpp
  recording_test.cpp rendering_test.cpp report_test.cpp resume_test.cpp rewind_test.cpp)
target_link_libraries(sim_tests PRIVATE drills nlohmann_json::nlohmann_json)
target_compile_definitions(sim_tests PRIVATE TACTUS_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

tactus_tests(real
  c_api_test.cpp check_test.cpp network_thread_test.cpp server_test.cpp socket_fault_test.cpp threads_test.cpp)
foreach(call IN ITEMS getaddrinfo recvmmsg recvmsg sendmmsg sendto)
  target_link_options(real_tests PRIVATE LINKER:--wrap=${call})
endforeach()
target_link_libraries(real_tests PRIVATE tactus::c PkgConfig::tactus_httplib)

tactus_tests(heap allocation_test.cpp)

add_library(fuzz_targets STATIC
  fuzz/client_packet.cpp fuzz/codecs.cpp fuzz/joining.cpp fuzz/sample.cpp fuzz/server_packet.cpp fuzz/stored.cpp)
tactus_configure(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC tactus_everything)

tactus_tests(fuzz property_test.cpp target_test.cpp)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets rapidcheck)

# For scripts/fuzz. It needs Clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/main.cpp)
tactus_configure(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(simulator simulator/main.cpp simulator/scenario.cpp simulator/visitor.cpp simulator/witness.cpp)
tactus_configure(simulator)
target_link_libraries(simulator PRIVATE tactus_core_internal tactus_proto_internal tactus_harness fmt::fmt)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_test(NAME simulator COMMAND simulator 1 30)
else()
  add_test(NAME simulator COMMAND simulator 1 500)
endif()
# Each of these once failed.
foreach(seed IN ITEMS 1539 2518 2558 7798)
  add_test(NAME simulator.${seed} COMMAND simulator ${seed} 1)
endforeach()

# Here only so that the linter knows how to compile it.
add_executable(portability_replay EXCLUDE_FROM_ALL portability/main.cpp)
tactus_configure(portability_replay)
target_link_libraries(portability_replay PRIVATE tactus_core_internal tactus_proto_internal tactus_arena tactus_skirmish tactus_swarm)

foreach(name IN ITEMS agones clients lockstep operation options serve)
  add_test(NAME e2e.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(e2e.${name} PROPERTIES LABELS real ENVIRONMENT TACTUS_BINARY=$<TARGET_FILE:tactus>)
endforeach()
