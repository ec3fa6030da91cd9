#pragma once

#include <optional>
#include <string>
#include <variant>

#include <tactus/reason.hpp>

#include "crypto/noise.hpp"
#include "transport/packet.hpp"

// The four datagrams that come before a session.
namespace tactus {

using Cookie = std::array<std::uint8_t, 24>;

// Client to server. Of a hello in another version, only `version` and the ephemeral key are known.
struct Hello {
  std::uint16_t version = protocol_version;
  Cookie cookie{};
  std::string unsigned_token;  // header and payload
  Noise::Message noise;
};

// Asks the client to prove its address by repeating the hello with this cookie.
struct Retry {
  Key ephemeral{};
  Cookie cookie{};
};

struct Welcome {
  Noise::Message noise;
};

// A refusal that cannot be authenticated.
struct Hint {
  Key ephemeral{};
  Reason reason = Reason::none;
};

using HandshakeMessage = std::variant<Hello, Retry, Welcome, Hint>;

[[nodiscard]] Buffer encode_handshake(const HandshakeMessage& message);
[[nodiscard]] std::optional<HandshakeMessage> decode_handshake(Bytes datagram);

// Binds the version and the token's claims to the session's keys.
[[nodiscard]] Buffer make_prologue(std::string_view unsigned_token);

}  // namespace tactus
