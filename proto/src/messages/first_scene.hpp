#pragma once

#include <optional>

#include "transport/counter_message.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// A client has the whole of its first scene once it has this many of the records that began on this tick.
struct FirstScene {
  std::int64_t tick = 0;
  std::uint32_t records = 0;
};

inline void write_first_scene(ReliableSender& out, const FirstScene& scene) {
  out.push(MessageType::first_scene, {encode_counter(scene.tick), encode_counter(scene.records)});
}

[[nodiscard]] inline std::optional<FirstScene> read_first_scene(Bytes body, std::int64_t near_tick) noexcept {
  BitReader in{body};
  const FirstScene scene{read_counter(in, near_tick), static_cast<std::uint32_t>(in.bits(32))};
  return in.ok() ? std::optional{scene} : std::nullopt;
}

}  // namespace tactus
