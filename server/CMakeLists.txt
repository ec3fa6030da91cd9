tactus_library(server
  USES core proto
  SOURCES
    admin/admin_routes.cpp admin/http_listener.cpp
    handshake/handshake_server.cpp handshake/join_checks.cpp
    lockstep/desync_repair.cpp lockstep/lockstep_replication.cpp
    outbox/hook_runner.cpp outbox/job.cpp
    placement/room_placement.cpp placement/room_registry.cpp
    platform/cgroup.cpp platform/files.cpp platform/thread.cpp platform/thread_probe.cpp platform/udp_socket.cpp
    recording/recorder.cpp recording/recording_writer.cpp
    room/room.cpp room/room_jobs.cpp room/roster.cpp room/spectator_list.cpp
    runtime/handshake_thread.cpp runtime/monitor.cpp runtime/server.cpp runtime/server_parts.cpp
    runtime/server_run.cpp runtime/server_threads.cpp runtime/shard_queues.cpp runtime/slow_work.cpp
    runtime/tick_thread.cpp
    session/client_connection.cpp session/closing_sessions.cpp session/input_queue.cpp session/path_validator.cpp
    session/seat.cpp session/time_reporter.cpp session/visit_log.cpp
    settings/settings.cpp
    shard/dispatcher.cpp shard/room_costs.cpp shard/shard.cpp shard/shard_rooms.cpp
    snapshot/entity_baselines.cpp snapshot/interest.cpp snapshot/scene_log.cpp snapshot/lingering_entities.cpp
    snapshot/snapshot_encoder.cpp snapshot/snapshot_replication.cpp snapshot/snapshot_source.cpp
    telemetry/counters.cpp telemetry/flight_recorder.cpp telemetry/metrics.cpp telemetry/overrun_attribution.cpp
    telemetry/phase_timer.cpp telemetry/rate_limited_log.cpp telemetry/trace_json.cpp telemetry/visit_note.cpp
    transfer/bulk_transfer.cpp transfer/delivery_pacer.cpp)
target_link_libraries(tactus_server PRIVATE
  "$<BUILD_INTERFACE:Asio::Asio;nlohmann_json::nlohmann_json>" fmt::fmt PkgConfig::tactus_prometheus Threads::Threads)
target_compile_definitions(tactus_server PRIVATE TACTUS_VERSION="${PROJECT_VERSION}")

# The status page is compiled in, as a string literal.
file(READ src/admin/status_page.html status_page)
file(CONFIGURE OUTPUT generated/status_page.inc CONTENT "R\"html(@status_page@)html\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/admin/status_page.html)
target_include_directories(tactus_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
