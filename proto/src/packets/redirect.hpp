#pragma once

#include <optional>
#include <string>

#include "crypto/primitives.hpp"
#include "transport/reliable_channel.hpp"

// What a client is told of a hand-over. An address is HOST:PORT with a numeric host, or just :PORT on the same host. If
// the heir has a gateway, a space and its web address follow.
namespace tactus {

inline constexpr std::size_t max_heir_address_bytes = 512;

[[nodiscard]] inline std::string game_address_in(const std::string& heir) { return heir.substr(0, heir.find(' ')); }
// Empty if there is none.
[[nodiscard]] inline std::string web_address_in(const std::string& heir) {
  return heir.substr(std::min(heir.size(), game_address_in(heir).size() + 1));
}

// A secret that the room's server gives out only once it has given up the room. Whoever has it can start the heir.
using CommitWord = Key;
// Names a hand-over before that, and tells the true word from a guess.
[[nodiscard]] inline Key hash_of_word(const CommitWord& word) noexcept { return sha256({word}); }

// A reliable message: the room may move, so the client should shake hands there.
struct HeirNotice {
  Key word_hash{};
  std::string address;
};

// The end of a packet that refuses as `moved`.
struct Redirect {
  CommitWord word{};
  std::string address;
};

inline void write_heir_notice(ReliableSender& out, const HeirNotice& notice) {
  out.push(MessageType::heir, {notice.word_hash, as_bytes(notice.address)});
}

inline void write_redirect(BitWriter& out, const Redirect& redirect) noexcept {
  static_cast<void>(out.finish());
  out.bytes(redirect.word);
  out.bytes(as_bytes(redirect.address));
}

// For either of the two, which have one layout.
template <class Notice>
[[nodiscard]] std::optional<Notice> read_key_and_address(BitReader& in) {
  Key key{};
  in.align();
  in.bytes(key);
  const auto address = as_text(in.rest());
  if (!in.ok() || address.size() > max_heir_address_bytes) return std::nullopt;
  return Notice{key, std::string{address}};
}

}  // namespace tactus
