#pragma once

#include "messages/event.hpp"

// By negotiation, these fill a snapshot's datagram from the byte after its records to its end. So a datagram without
// any is no longer for them.
namespace tactus {

// The most that one takes besides its data, with the padding before it.
inline constexpr std::size_t unreliable_event_framing_bytes = 8;
// In ticks. It keeps the age within that.
inline constexpr std::int64_t max_unreliable_event_age = 1 << 14;

inline void write_unreliable_event(BitWriter& out, const EventMessage& event, std::int64_t snapshot_tick) noexcept {
  static_cast<void>(out.finish());
  out.count(std::min(snapshot_tick - event.tick, max_unreliable_event_age), 0);
  out.golomb(event.data.size(), 5);
  static_cast<void>(out.finish());
  out.bytes(as_bytes(event.data));
}

// Nothing at the end of the datagram, or if the reader failed.
[[nodiscard]] inline std::optional<EventMessage> read_unreliable_event(BitReader& in,
                                                                       std::int64_t snapshot_tick) noexcept {
  in.align();
  if (in.bytes_left() == 0) return std::nullopt;
  const auto age = in.count(0);
  const auto size = in.golomb(5);
  if (age > max_unreliable_event_age || size > max_unreliable_event_bytes) in.fail();
  in.align();
  const EventMessage event{snapshot_tick - age, as_text(in.view(static_cast<std::size_t>(size)))};
  return in.ok() ? std::optional{event} : std::nullopt;
}

}  // namespace tactus
