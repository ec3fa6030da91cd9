#pragma once

#include <array>
#include <optional>
#include <string>

#include <tactus/input.hpp>
#include <tactus/reason.hpp>
#include <tactus/schema.hpp>
#include <tactus/time.hpp>

#include "packet.hpp"

// The messages of control.proto as plain structs, so that protobuf stays in one file. Decoding validates.
namespace tactus {

struct JoinRequest {
  std::string game;
  std::string game_version;
};

struct Goodbye {
  Reason reason = Reason::none;
  std::string text;
};

struct JoinReply {
  SessionId session = 0;
  std::int64_t first_sequence = 0;
  std::size_t max_datagram_bytes = largest_datagram_bytes;
  std::optional<Goodbye> refusal;
};

struct Seating {
  PlayerId player = 0;
  std::string room;
  std::int64_t tick = 0;
  Rate tick_rate{60};
  Rate send_rate{60};
  Schema schema;
};

struct Report {
  std::uint32_t frames = 0;
  std::uint32_t starved_frames = 0;
};

// The longest seating that a client must take: a schema beyond it is refused when the server starts.
inline constexpr std::size_t max_seating_bytes = std::size_t{256} << 10U;

[[nodiscard]] Buffer encode(const JoinRequest& request);
[[nodiscard]] Buffer encode(const JoinReply& reply);
[[nodiscard]] Buffer encode(const Goodbye& goodbye);
[[nodiscard]] Buffer encode(const Seating& seating);
[[nodiscard]] Buffer encode(const Report& report);

[[nodiscard]] std::optional<JoinRequest> decode_join_request(Bytes bytes);
[[nodiscard]] std::optional<JoinReply> decode_join_reply(Bytes bytes);
[[nodiscard]] std::optional<Goodbye> decode_goodbye(Bytes bytes);
[[nodiscard]] std::optional<Seating> decode_seating(Bytes bytes);
[[nodiscard]] std::optional<Report> decode_report(Bytes bytes);

// The 32 bits that begin an event (its tick) and make up a confirmation (a count of commands).
[[nodiscard]] inline std::array<std::uint8_t, 4> encode_counter(std::int64_t value) noexcept {
  std::array<std::uint8_t, 4> bytes{};
  BitWriter{bytes}.bits(static_cast<std::uint64_t>(value), 32);
  return bytes;
}

[[nodiscard]] inline std::int64_t read_counter(BitReader& in, std::int64_t near) noexcept {
  return expand(in.bits(32), 32, near);
}

}  // namespace tactus
