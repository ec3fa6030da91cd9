#pragma once

#include <array>
#include <optional>
#include <string>

#include <tactus/game.hpp>
#include <tactus/reason.hpp>

#include "crypto/jwt.hpp"
#include "sim/simulation.hpp"
#include "transport/packet.hpp"

// The messages of control.proto as plain structs, so that protobuf stays in one file. Decoding validates.
namespace tactus {

struct JoinRequest {
  std::string game;
  std::string game_version;
  std::vector<std::uint64_t> simulates;
  std::int64_t resume_sequence = 0;
};

// A resumed connection numbers its packets from this far past the last one's, so that nothing which remembers a packet
// number needs to know of connections. No sender is half as far ahead of what its peer has seen.
inline constexpr std::int64_t resume_sequence_gap = 1 << 16;

inline constexpr std::size_t max_simulated_games = 8;
// A game's name in the upper half, and its version in the lower.
[[nodiscard]] std::uint64_t game_fingerprint(const GameType& game) noexcept;

struct Goodbye {
  Reason reason = Reason::none;
  std::string text;
};

struct JoinReply {
  SessionId session = 0;
  std::int64_t first_sequence = 0;
  std::size_t max_datagram_bytes = largest_datagram_bytes;
  std::optional<Goodbye> refusal;
  std::optional<SplitToken> resume;
};

struct Origin {
  std::uint64_t seed = 0;
  std::size_t room_size = 0;
  GameOptions::Values options;
  std::string match;
};

struct Seating {
  PlayerId player = 0;
  std::string room;
  std::int64_t tick = 0;
  Rate tick_rate{60};
  Rate send_rate{60};
  Schema schema;
  std::string game;
  std::string game_version;
  std::optional<Origin> origin;
};

[[nodiscard]] bool is_game_of(const GameType& game, const Seating& seating) noexcept;
// The game that can simulate this match, or null.
[[nodiscard]] const GameType* find_simulator(const std::vector<GameType>& games, const Seating& seating) noexcept;
// The seating must have an origin. Throws std::invalid_argument if the game does not take its options.
[[nodiscard]] RoomSetup room_setup(const GameType& game, const Seating& seating);

struct StateOffer {
  std::uint8_t epoch = 0;
  std::int64_t tick = 0;
  std::uint32_t chain = 0;
  std::size_t packed_bytes = 0;
  std::int64_t bad_tick = 0;
  std::string bad_part;
};

inline constexpr std::size_t max_hashed_ticks = 200;

struct Hashes {
  std::int64_t first_tick = 0;
  std::vector<PartHashes> ticks;
};

struct Report {
  std::uint32_t frames = 0;
  std::uint32_t starved_frames = 0;
  std::uint32_t dropped_frames = 0;
  Duration delay{};
  Duration round_trip{};
};

// The longest seating that a client must take: a schema beyond it is refused when the server starts.
inline constexpr std::size_t max_seating_bytes = std::size_t{256} << 10U;

[[nodiscard]] Buffer encode(const JoinRequest& request);
[[nodiscard]] Buffer encode(const JoinReply& reply);
[[nodiscard]] Buffer encode(const Goodbye& goodbye);
[[nodiscard]] Buffer encode(const Seating& seating);
[[nodiscard]] Buffer encode(const Report& report);
[[nodiscard]] Buffer encode(const StateOffer& offer);
[[nodiscard]] Buffer encode(const Hashes& hashes);

[[nodiscard]] std::optional<JoinRequest> decode_join_request(Bytes bytes);
[[nodiscard]] std::optional<JoinReply> decode_join_reply(Bytes bytes);
[[nodiscard]] std::optional<Goodbye> decode_goodbye(Bytes bytes);
[[nodiscard]] std::optional<Seating> decode_seating(Bytes bytes);
[[nodiscard]] std::optional<Report> decode_report(Bytes bytes);
[[nodiscard]] std::optional<StateOffer> decode_state_offer(Bytes bytes);
[[nodiscard]] std::optional<Hashes> decode_hashes(Bytes bytes);

// The 32 bits of a tick, a count or an offset in a message that is not protobuf.
[[nodiscard]] inline std::array<std::uint8_t, 4> encode_counter(std::int64_t value) noexcept {
  std::array<std::uint8_t, 4> bytes{};
  BitWriter{bytes}.bits(static_cast<std::uint64_t>(value), 32);
  return bytes;
}

[[nodiscard]] inline std::int64_t read_counter(BitReader& in, std::int64_t near) noexcept {
  return expand(in.bits(32), 32, near);
}

}  // namespace tactus
