tactus_library(client
  USES core proto
  SOURCES
    input/input_sender.cpp input/lead_estimator.cpp
    lockstep/desync_recorder.cpp lockstep/lockstep_simulation.cpp lockstep/sealed_frames.cpp lockstep/state_download.cpp
    offline/offline_match.cpp offline/offline_room.cpp
    pacer/frame_pacer.cpp pacer/refresh_tracker.cpp
    playback/playback.cpp
    render/change_tracker.cpp render/event_queue.cpp render/instant_replay.cpp render/pose.cpp render/view.cpp
    rollback/correction_fader.cpp rollback/event_matcher.cpp rollback/frame_predictor.cpp rollback/rollback_budget.cpp
    rollback/rollback_scenes.cpp
    session/checked_options.cpp session/client.cpp session/command_history.cpp session/handshake_client.cpp
    session/network_client.cpp session/resumer.cpp session/session.cpp session/session_succession.cpp
    snapshot/guess_log.cpp snapshot/pose_smoother.cpp snapshot/predictor.cpp snapshot/replay.cpp snapshot/replica.cpp
    snapshot/snapshot_scenes.cpp
    timing/delay_estimator.cpp timing/jitter_buffer.cpp timing/server_speed_estimator.cpp)

# The client as a browser's JavaScript sees it. Elsewhere it is built only to be type-checked.
if(EMSCRIPTEN OR TACTUS_TESTS)
  add_library(tactus_web STATIC
    src/web/flat_records.cpp src/web/flat_scenes.cpp src/web/web_client.cpp src/web/web_exports.cpp)
  add_library(tactus::web ALIAS tactus_web)
  tactus_configure(tactus_web)
  target_include_directories(tactus_web SYSTEM PRIVATE ${nlohmann_json_INCLUDE_DIR})
  target_link_libraries(tactus_web PUBLIC tactus_client
    PRIVATE "$<BUILD_INTERFACE:tactus_core_internal;tactus_proto_internal;tactus_client_internal>")
endif()
# Those of the platform come last in a batch of sources, so that the macros of windows.h reach no other.
target_sources(tactus_client PRIVATE src/platform/network_thread.cpp)
if(EMSCRIPTEN)
  target_sources(tactus_client PRIVATE src/platform/no_udp_transport.cpp)
  return()
endif()

target_sources(tactus_client PRIVATE src/platform/udp_transport.cpp)
target_link_libraries(tactus_client PRIVATE $<BUILD_INTERFACE:Asio::Asio> Threads::Threads $<$<BOOL:${WIN32}>:ws2_32>)
target_compile_definitions(tactus_client PRIVATE "$<$<BOOL:${WIN32}>:NOMINMAX;WIN32_LEAN_AND_MEAN>")

# The C API without its games, for tactus_add_c_library.
add_library(tactus_c_objects OBJECT
  src/c/c_boundary.cpp src/c/c_client.cpp src/c/c_columns.cpp src/c/c_frame.cpp src/c/c_handles.cpp src/c/c_library.cpp
  src/c/c_offline.cpp src/c/c_pacer.cpp src/c/c_playback.cpp src/c/c_prediction.cpp src/c/c_record.cpp src/c/c_scene.cpp
  src/c/c_schema.cpp src/c/c_status.cpp src/c/c_writer.cpp)
add_library(tactus::c_objects ALIAS tactus_c_objects)
tactus_configure(tactus_c_objects)
tactus_allow_in_plugins(tactus_c_objects)
target_include_directories(tactus_c_objects PRIVATE src)
target_compile_definitions(tactus_c_objects PRIVATE TACTUS_BUILDING_C TACTUS_VERSION="${PROJECT_VERSION}")
target_link_libraries(tactus_c_objects PUBLIC tactus_client PRIVATE $<BUILD_INTERFACE:tactus_core_internal>)

tactus_add_c_library(tactus_c)
add_library(tactus::c ALIAS tactus_c)
tactus_configure(tactus_c)
set_target_properties(tactus_c PROPERTIES SOVERSION 1 INTERFACE_COMPILE_FEATURES ""
  ARCHIVE_OUTPUT_DIRECTORY . LIBRARY_OUTPUT_DIRECTORY . RUNTIME_OUTPUT_DIRECTORY .)
