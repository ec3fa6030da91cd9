#pragma once

#include <string_view>
#include <vector>

#include "util/bytes.hpp"

namespace tactus::fuzz {

// One parser under attack. `run` takes any bytes, and throws only if the parser broke a promise.
struct Target {
  std::string_view name;
  void (*run)(Bytes);
  // Valid inputs to start from. They are made by the encoders, so they follow any change of a format.
  std::vector<Buffer> (*seeds)();
};

extern const Target handshake_target, token_target, text_target, backend_request_target;
extern const Target client_packet_target, server_packet_target, hand_over_target;
extern const Target fragments_target, snapshot_target, schema_target, typed_message_target, input_frame_target;
extern const Target saved_state_target, recording_target, desync_file_target, room_image_target, link_trace_target;
extern const Target web_connection_target, http3_request_target, quic_target, web_address_target;

[[nodiscard]] inline std::vector<Target> targets() {
  return {handshake_target,  token_target,         text_target,           client_packet_target,   server_packet_target,
          fragments_target,  snapshot_target,      schema_target,         input_frame_target,     saved_state_target,
          recording_target,  desync_file_target,   link_trace_target,     backend_request_target, room_image_target,
          hand_over_target,  typed_message_target, web_connection_target, http3_request_target,   quic_target,
          web_address_target};
}

}  // namespace tactus::fuzz
