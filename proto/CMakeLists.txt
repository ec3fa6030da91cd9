set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/control.pb.cc ${generated}/control.pb.h
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND ${PROTOC} --cpp_out ${generated} -I ${CMAKE_CURRENT_SOURCE_DIR} control.proto
  DEPENDS control.proto)
add_library(tactus_messages STATIC ${generated}/control.pb.cc)
target_include_directories(tactus_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
tactus_allow_in_plugins(tactus_messages)
target_link_libraries(tactus_messages PUBLIC PkgConfig::tactus_protobuf)

tactus_library(proto
  USES core
  SOURCES
    crypto/jwt.cpp crypto/noise.cpp crypto/primitives.cpp crypto/token.cpp
    features/features.cpp
    history/packed_scene.cpp history/scene_changes.cpp history/scene_history.cpp history/scene_interpolator.cpp
    input/frame_codec.cpp input/input_codec.cpp
    messages/goodbye.cpp messages/hashes.cpp messages/join.cpp messages/report.cpp messages/seating.cpp
    messages/state_offer.cpp
    net/address.cpp net/web_address.cpp
    packets/handshake.cpp packets/tick_header.cpp
    platform/entropy.cpp
    recording/desync_file.cpp recording/recording_format.cpp recording/replayer.cpp recording/room_image.cpp
    recording/checkpoint.cpp recording/save.cpp recording/splice.cpp
    sim/digest.cpp sim/rewind.cpp sim/simulation.cpp sim/simulation_copy.cpp sim/state_compression.cpp
    sim/state_difference.cpp
    snapshot/record_coder.cpp snapshot/record_format.cpp snapshot/snapshot_format.cpp snapshot/state_history.cpp
    transport/acknowledgements.cpp transport/congestion_controller.cpp transport/connection.cpp
    transport/rate_limit.cpp transport/reassembly.cpp transport/reliable_channel.cpp)
target_include_directories(tactus_proto SYSTEM PRIVATE ${nlohmann_json_INCLUDE_DIR} ${xxhash_INCLUDE_DIR})
target_link_libraries(tactus_proto PRIVATE tactus_messages PkgConfig::tactus_sodium PkgConfig::tactus_zstd)
