tactus_library(server
  USES core proto
  SOURCES
    admin/admin_routes.cpp
    backend/backend_api.cpp backend/backend_request.cpp backend/request_verifier.cpp
    coordinator/coordinator.cpp coordinator/request_router.cpp coordinator/room_balancer.cpp coordinator/room_mover.cpp
    coordinator/room_waker.cpp
    handover/giver.cpp handover/heir.cpp handover/incoming_room.cpp handover/outgoing_room.cpp handover/peer_dialer.cpp
    handshake/handshake_server.cpp handshake/join_checks.cpp
    http/http_listener.cpp http/http_message.cpp
    lockstep/desync_repair.cpp lockstep/lockstep_replication.cpp
    outbox/hook_runner.cpp outbox/job.cpp outbox/match_tracker.cpp
    peer/live_room.cpp peer/peer_link.cpp peer/peer_messages.cpp
    placement/room_placement.cpp placement/room_registry.cpp
    platform/cgroup.cpp platform/crash_note.cpp
    platform/files.cpp platform/ip_address.cpp
    platform/thread.cpp platform/thread_probe.cpp platform/udp_socket.cpp
    quic/http3.cpp quic/quic_connection.cpp quic/quic_front.cpp
    recording/recorder.cpp recording/recording_writer.cpp
    recovery/stored_checkpoint.cpp
    results/checkpoint_store.cpp
    results/courier.cpp results/data_folder.cpp results/database.cpp results/letter.cpp results/letter_queue.cpp
    results/move_store.cpp results/post_office.cpp
    room/backend_line.cpp room/checkpointer.cpp room/delayed_spectators.cpp room/room.cpp room/room_chat.cpp
    room/room_hand_over.cpp room/room_images.cpp room/room_jobs.cpp room/room_saver.cpp room/roster.cpp
    room/spectator_list.cpp
    runtime/gateway.cpp runtime/handshake_thread.cpp runtime/monitor.cpp runtime/server.cpp runtime/server_parts.cpp
    runtime/server_run.cpp runtime/server_threads.cpp runtime/shard_queues.cpp runtime/slow_work.cpp
    runtime/tick_thread.cpp
    saves/image_folder.cpp saves/image_keeper.cpp
    scenes/interest.cpp scenes/lingering_entities.cpp scenes/scene_log.cpp
    session/client_connection.cpp session/closing_sessions.cpp session/input_queue.cpp session/path_validator.cpp
    session/seat.cpp session/seat_hand_over.cpp session/signposts.cpp session/time_reporter.cpp session/visit_log.cpp
    settings/settings.cpp
    shard/arriving_rooms.cpp shard/departing_rooms.cpp shard/dispatcher.cpp shard/order_desk.cpp shard/room_costs.cpp
    shard/room_loader.cpp shard/shard.cpp shard/shard_rooms.cpp
    snapshot/entity_baselines.cpp snapshot/owner_source.cpp snapshot/slice_turns.cpp snapshot/snapshot_encoder.cpp
    snapshot/snapshot_feed.cpp snapshot/snapshot_replication.cpp snapshot/snapshot_source.cpp
    status/history.cpp status/incident_log.cpp status/status_json.cpp
    telemetry/counters.cpp telemetry/flight_recorder.cpp telemetry/metrics.cpp telemetry/overrun_attribution.cpp
    telemetry/phase_timer.cpp telemetry/rate_limited_log.cpp telemetry/status.cpp
    telemetry/trace_json.cpp telemetry/visit_note.cpp
    transfer/bulk_transfer.cpp transfer/delivery_pacer.cpp
    web/certificates.cpp web/http_session.cpp web/switchboard.cpp web/tcp_front.cpp web/tls.cpp web/web_policy.cpp
    web/web_root.cpp web/websocket.cpp)
target_link_libraries(tactus_server PRIVATE
  "$<BUILD_INTERFACE:Asio::Asio;nlohmann_json::nlohmann_json>" fmt::fmt PkgConfig::tactus_curl
  PkgConfig::tactus_prometheus PkgConfig::tactus_sqlite PkgConfig::tactus_web tactus::http_parser tactus::wslay
  Threads::Threads)
target_compile_definitions(tactus_server PRIVATE TACTUS_VERSION="${PROJECT_VERSION}")

# The status page is compiled in, as a string literal.
file(READ src/admin/status_page.html status_page)
file(CONFIGURE OUTPUT generated/status_page.inc CONTENT "R\"html(@status_page@)html\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/admin/status_page.html)
target_include_directories(tactus_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
