find_package(GTest REQUIRED)
find_package(Python3 REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(tactus_everything INTERFACE)
target_link_libraries(tactus_everything INTERFACE
  tactus_core_internal tactus_proto_internal tactus_server_internal tactus_client_internal tactus_harness_internal
  tactus_arena tactus_capture tactus_hockey tactus_skirmish tactus_swarm PkgConfig::tactus_web)

add_library(drills STATIC support/drills.cpp support/network_drills.cpp support/rollback_drills.cpp)
tactus_configure(drills)
target_include_directories(drills PUBLIC support)
target_link_libraries(drills PUBLIC tactus_harness_internal tactus_arena tactus_swarm)

foreach(name IN ITEMS flood frame lockstep network onlooker reading rewind smoothness)
  add_executable(${name}_bench bench/${name}.cpp)
  tactus_configure(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE drills tactus_everything fmt::fmt Threads::Threads)
endforeach()
target_link_libraries(rewind_bench PRIVATE GTest::gtest) # for its scratch folder

add_library(stalling_disk MODULE bench/stalling_disk.cpp)
tactus_configure(stalling_disk)

# A program of GoogleTest cases, whose name is also their label.
function(tactus_tests name)
  add_executable(${name}_tests ${ARGN})
  tactus_configure(${name}_tests)
  # Most of the time to compile a test goes on GoogleTest's headers, so even a build without a preset takes batches.
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON)
  target_include_directories(${name}_tests PRIVATE support)
  target_compile_definitions(${name}_tests PRIVATE
    TACTUS_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures" TACTUS_REFERENCE_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
  target_link_libraries(${name}_tests PRIVATE drills tactus_everything GTest::gmock_main nlohmann_json::nlohmann_json)
  if(name STREQUAL heap AND CMAKE_CXX_FLAGS MATCHES -fsanitize) # which has an operator new of its own
    set_target_properties(${name}_tests PROPERTIES EXCLUDE_FROM_ALL ON)
  else()
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name})
  endif()
endfunction()

# The folders mirror those of the sources. These programs run in virtual time.
tactus_tests(shared
  core/determinism_kit_test.cpp core/fields_test.cpp core/game_type_test.cpp core/math_test.cpp
  core/message_test.cpp core/saved_state_test.cpp core/schema_test.cpp core/time_test.cpp
  proto/crypto/noise_test.cpp proto/crypto/token_test.cpp
  proto/recording/recording_test.cpp proto/recording/room_image_test.cpp
  proto/sim/generations_test.cpp proto/sim/rewind_test.cpp
  proto/transport/congestion_test.cpp proto/transport/transport_test.cpp
  proto/util/bits_test.cpp)

tactus_tests(server
  server/backend/backend_api_test.cpp server/backend/backend_calls_test.cpp
  server/coordinator/room_move_test.cpp
  server/handover/failed_hand_over_test.cpp server/handover/hand_over_test.cpp
  server/handshake/admission_test.cpp server/handshake/handshake_server_test.cpp server/handshake/join_checks_test.cpp
  server/lockstep/large_state_test.cpp server/lockstep/lockstep_test.cpp
  server/placement/room_placement_test.cpp
  server/platform/cgroup_test.cpp
  server/recovery/checkpoint_store_test.cpp server/recovery/recovery_test.cpp
  server/results/letter_queue_test.cpp
  server/room/chat_test.cpp server/room/job_test.cpp server/room/large_room_test.cpp server/room/match_test.cpp
  server/room/pause_test.cpp server/room/spectator_delay_test.cpp
  server/saves/image_keeper_test.cpp server/saves/lasting_room_test.cpp server/saves/save_test.cpp
  server/session/connection_test.cpp server/session/final_state_test.cpp server/session/input_test.cpp
  server/session/order_test.cpp server/session/typed_message_test.cpp
  server/shard/loop_test.cpp server/shard/phase_schedule_test.cpp server/shard/receive_rate_test.cpp
  server/snapshot/big_world_test.cpp server/snapshot/crowd_test.cpp server/snapshot/field_types_test.cpp
  server/snapshot/long_snapshot_test.cpp server/snapshot/parent_test.cpp server/snapshot/snapshot_test.cpp
  server/snapshot/sparse_sends_test.cpp server/snapshot/visibility_test.cpp
  server/status/status_test.cpp
  server/telemetry/operation_test.cpp server/telemetry/overrun_attribution_test.cpp server/telemetry/report_test.cpp
  server/web/gateway_test.cpp server/web/quic_test.cpp server/web/web_files_test.cpp)

tactus_tests(client
  client-sdk/c/c_offline_test.cpp
  client-sdk/input/lead_estimator_test.cpp
  client-sdk/offline/offline_test.cpp
  client-sdk/pacer/pacer_test.cpp
  client-sdk/render/frame_changes_test.cpp client-sdk/render/instant_replay_test.cpp
  client-sdk/render/interpolation_test.cpp client-sdk/render/rendering_test.cpp
  client-sdk/rollback/correction_test.cpp client-sdk/rollback/rollback_budget_test.cpp
  client-sdk/rollback/rollback_test.cpp
  client-sdk/session/resume_test.cpp
  client-sdk/snapshot/predicted_spawn_test.cpp client-sdk/snapshot/predicted_target_test.cpp
  client-sdk/snapshot/prediction_test.cpp
  client-sdk/timing/jitter_buffer_test.cpp
  examples/capture_test.cpp)
target_link_libraries(client_tests PRIVATE mirror_c)

tactus_tests(tools cli/fleet/fleet_member_test.cpp cli/platform/crash_report_test.cpp harness/link_test.cpp)
target_link_libraries(tools_tests PRIVATE tactus_cli_internal)

tactus_tests(heap server/shard/allocation_test.cpp)

# These use threads, sockets and the real clock, so ThreadSanitizer runs them too.
tactus_tests(real
  client-sdk/c/c_api_test.cpp
  client-sdk/platform/network_thread_test.cpp
  harness/check_test.cpp
  server/platform/socket_fault_test.cpp
  server/runtime/failed_start_test.cpp server/runtime/prometheus_test.cpp server/runtime/results_test.cpp
  server/runtime/server_test.cpp server/runtime/threads_test.cpp)
foreach(call IN ITEMS getaddrinfo pthread_create recvmmsg recvmsg sendmmsg sendto setsockopt)
  target_link_options(real_tests PRIVATE LINKER:--wrap=${call})
endforeach()
target_link_libraries(real_tests PRIVATE mirror_c PkgConfig::tactus_httplib PkgConfig::tactus_prometheus)

add_library(fuzz_targets STATIC
  fuzz/backend_request.cpp fuzz/client_packet.cpp fuzz/codecs.cpp fuzz/hand_over.cpp fuzz/joining.cpp
  fuzz/link_trace.cpp fuzz/sample.cpp fuzz/server_packet.cpp fuzz/stored.cpp fuzz/web.cpp)
tactus_configure(fuzz_targets)
target_include_directories(fuzz_targets PRIVATE support)
target_link_libraries(fuzz_targets PUBLIC tactus_everything)

tactus_tests(fuzz fuzz/layout_property_test.cpp fuzz/liar_test.cpp fuzz/property_test.cpp fuzz/target_test.cpp)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets rapidcheck)

# For scripts/fuzz. It needs Clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/main.cpp)
tactus_configure(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(simulator simulator/hand_overs.cpp simulator/main.cpp simulator/one_server.cpp simulator/tap.cpp
  simulator/visitor.cpp simulator/witness.cpp)
target_link_options(simulator PRIVATE LINKER:--wrap=crypto_aead_chacha20poly1305_ietf_encrypt
                                      LINKER:--wrap=crypto_aead_aes256gcm_encrypt)
tactus_configure(simulator)
target_link_libraries(simulator PRIVATE tactus_core_internal tactus_proto_internal tactus_harness_internal fmt::fmt)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_test(NAME simulator COMMAND simulator 1 30)
else()
  add_test(NAME simulator COMMAND simulator 1 500)
  # These have rare histories, and each has failed once.
  foreach(seed 7571 11539 14487 25112 33022 35622 51162 73576 81284 93384 96228)
    add_test(NAME simulator_${seed} COMMAND simulator ${seed} 1)
  endforeach()
endif()

# A game that can be told to crash its process, for the tests of recovery.
add_executable(fragile e2e/fragile.cpp)
tactus_configure(fragile)
target_link_libraries(fragile PRIVATE tactus::cli)

# A game with every type of field, for the tests of the C API and of the packages for other languages.
add_executable(mirror web/mirror.cpp)
tactus_configure(mirror)
target_include_directories(mirror PRIVATE support)
target_link_libraries(mirror PRIVATE tactus::cli)
tactus_add_c_library(mirror_c GAMES tactus::testing::Mirror arena::Arena hockey::Hockey swarm::Swarm
  HEADERS support/mirror.hpp arena.hpp hockey.hpp swarm.hpp LINK tactus_arena tactus_hockey tactus_swarm)

# A game whose names would make bad source, for `schema --format csharp`.
add_executable(awkward EXCLUDE_FROM_ALL dotnet/awkward.cpp)
tactus_configure(awkward)
target_link_libraries(awkward PRIVATE tactus::cli)

add_executable(hoard EXCLUDE_FROM_ALL bench/hoard.cpp)
tactus_configure(hoard)
target_link_libraries(hoard PRIVATE tactus::cli)

add_subdirectory(release)
add_subdirectory(physics)
add_subdirectory(bench/baselines)

# Here only so that the linter knows how to compile it.
add_executable(portability_replay EXCLUDE_FROM_ALL portability/main.cpp)
tactus_configure(portability_replay)
target_include_directories(portability_replay PRIVATE core)
target_link_libraries(portability_replay PRIVATE tactus_everything)

add_test(NAME check-layout COMMAND Python3::Interpreter -B -m unittest -v test_check_layout
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
add_test(NAME c-parity COMMAND Python3::Interpreter -B -m unittest -v test_parity
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/client-sdk/c)

foreach(name IN ITEMS agones backend clients hand_over lockstep operation options python recovery results saves serve
                      web)
  add_test(NAME e2e.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(e2e.${name} PROPERTIES LABELS real ENVIRONMENT TACTUS_BINARY=$<TARGET_FILE:tactus>)
endforeach()
