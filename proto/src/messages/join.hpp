#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tactus/game.hpp>

#include "crypto/jwt.hpp"
#include "features/features.hpp"
#include "messages/goodbye.hpp"
#include "transport/packet.hpp"
#include "util/bytes.hpp"

namespace tactus {

// Names one run of a server that recovers its rooms. It is random.
using Epoch = std::uint64_t;
inline constexpr Epoch no_epoch = 0;

// The payloads of the two Noise messages.

struct JoinRequest {
  std::string game;
  std::string game_version;
  std::vector<std::uint64_t> simulates;
  std::int64_t resume_sequence = 0;
  Features features;
  Epoch epoch = no_epoch;  // of the session to resume
  bool is_probe = false;   // so only a server of another epoch answers
  std::optional<Key> commit_word;
  Cipher cipher = fastest_cipher();  // that it would rather use
};

// A resumed connection numbers its packets from this far past the last one's, so that nothing which remembers a packet
// number needs to know of connections. No sender is half as far ahead of what its peer has seen.
inline constexpr std::int64_t resume_sequence_gap = 1 << 16;

inline constexpr std::size_t max_simulated_games = 8;
// A game's name in the upper half, and its version in the lower.
[[nodiscard]] std::uint64_t game_fingerprint(const GameType& game) noexcept;

struct JoinReply {
  SessionId session = 0;
  std::int64_t first_sequence = 0;
  std::size_t max_datagram_bytes = largest_datagram_bytes;
  std::optional<Goodbye> refusal;
  std::optional<SplitToken> resume;
  Features features;
  Epoch epoch = no_epoch;
  Cipher cipher = Cipher::chacha20_poly1305;
};

[[nodiscard]] Buffer encode(const JoinRequest& request);
[[nodiscard]] std::optional<JoinRequest> decode_join_request(Bytes bytes);
[[nodiscard]] Buffer encode(const JoinReply& reply);
[[nodiscard]] std::optional<JoinReply> decode_join_reply(Bytes bytes);

}  // namespace tactus
