#pragma once

#include <optional>

#include "transport/counter_message.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// A piece of a lockstep client's stream of sealed frames that was too long to repeat in every packet.
struct FramesMessage {
  std::int64_t offset = 0;
  Bytes bytes;
};

inline void write_frames(ReliableSender& out, const FramesMessage& frames) {
  out.push(MessageType::frames, {encode_counter(frames.offset), frames.bytes});
}

[[nodiscard]] inline std::optional<FramesMessage> read_frames(Bytes body, std::int64_t near_offset) noexcept {
  BitReader in{body};
  const FramesMessage frames{read_counter(in, near_offset), in.rest()};
  return in.ok() ? std::optional{frames} : std::nullopt;
}

}  // namespace tactus
