#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "crypto/primitives.hpp"

// Join tokens as the two ends see them. The signature is the handshake's pre-shared key, so it is never compared.
namespace tactus {

// What an open server and its clients sign with. It authenticates nobody.
inline constexpr std::string_view open_key = "tactus-open-server-this-key-is-public";

inline constexpr std::size_t min_key_bytes = 32;
inline constexpr std::size_t max_keys = 4;
// What a hello leaves for the header and payload when the rest of it is as long as it can be.
inline constexpr std::size_t max_unsigned_token_bytes = 900;

struct SplitToken {
  std::string unsigned_token;
  Key signature{};
};

struct Claims {
  std::string subject;
  std::string room;
  std::vector<std::string> audiences;
  double expires = 0;  // seconds since 1970
  double not_before = 0;
  std::string match;  // JSON, or empty
  std::string player;
  bool spectator = false;
};

// Either a value, or a sentence saying what was wrong.
template <class Value>
using OrFault = std::variant<Value, std::string>;

// Only a whole line of a key file can be a comment, so such a key signs with what its owner took for one.
[[nodiscard]] bool seems_to_end_in_a_comment(std::string_view key) noexcept;
inline constexpr std::string_view key_comment_warning =
    "a key has a # after a space, and all of that text is part of the key; a comment needs a line of its own";

[[nodiscard]] Key sign_token(std::string_view key, std::string_view unsigned_token) noexcept;
[[nodiscard]] OrFault<SplitToken> split_token(std::string_view token);

// Call it only on a token whose holder has proved that they know its signature.
[[nodiscard]] OrFault<Claims> read_claims(std::string_view unsigned_token);

}  // namespace tactus
