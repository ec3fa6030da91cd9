#pragma once

#include <optional>
#include <string_view>

#include "transport/counter_message.hpp"
#include "transport/reliable_channel.hpp"

namespace tactus {

// What a step emitted for one client.
struct EventMessage {
  std::int64_t tick = 0;
  std::string_view data;
};

inline void write_event(ReliableSender& out, const EventMessage& event) {
  out.push(MessageType::event, {encode_counter(event.tick), as_bytes(event.data)});
}

[[nodiscard]] inline std::optional<EventMessage> read_event(Bytes body, std::int64_t near_tick) noexcept {
  BitReader in{body};
  const EventMessage event{read_counter(in, near_tick), as_text(in.rest())};
  return in.ok() ? std::optional{event} : std::nullopt;
}

}  // namespace tactus
