#include "packets/handshake.hpp"

namespace tactus {
namespace {

enum Type : std::uint8_t { hello_type = 1, retry_type, welcome_type, hint_type };

void write(BitWriter& out, const Hello& hello) {
  out.bits(hello_type, 8);
  out.bytes(hello.noise.ephemeral);
  out.bits(hello.version, 16);
  out.bytes(hello.cookie);
  out.bits(hello.unsigned_token.size(), 16);
  out.bytes(as_bytes(hello.unsigned_token));
  out.bytes(hello.noise.sealed);
}

void write(BitWriter& out, const Retry& retry) {
  out.bits(retry_type, 8);
  out.bytes(retry.ephemeral);
  out.bytes(retry.cookie);
}

void write(BitWriter& out, const Welcome& welcome) {
  out.bits(welcome_type, 8);
  out.bytes(welcome.noise.ephemeral);
  out.bytes(welcome.noise.sealed);
}

void write(BitWriter& out, const Hint& hint) {
  out.bits(hint_type, 8);
  out.bytes(hint.ephemeral);
  out.bits(static_cast<std::uint16_t>(hint.reason), 16);
}

Buffer read_sealed(BitReader& in) {
  const auto sealed = in.rest();
  if (sealed.size() < tag_bytes) in.fail();
  return {sealed.begin(), sealed.end()};
}

Hello read_hello(BitReader& in, const Key& ephemeral) {
  Hello hello{.version = static_cast<std::uint16_t>(in.bits(16)), .noise = {ephemeral}};
  if (hello.version != protocol_version) return hello;
  in.bytes(hello.cookie);
  hello.unsigned_token = as_text(in.view(static_cast<std::uint16_t>(in.bits(16))));
  hello.noise.sealed = read_sealed(in);
  return hello;
}

}  // namespace

Buffer encode_handshake(const HandshakeMessage& message) {
  Buffer datagram(largest_datagram_bytes);
  BitWriter out{datagram};
  out.bits(handshake_session, 32);
  std::visit([&](const auto& body) { write(out, body); }, message);
  datagram.resize(out.finish().size());
  return datagram;
}

std::optional<HandshakeMessage> decode_handshake(Bytes datagram) {
  BitReader in{datagram};
  if (in.bits(32) != handshake_session || datagram.size() > largest_datagram_bytes) return std::nullopt;
  const auto type = in.bits(8);
  Key ephemeral{};
  in.bytes(ephemeral);

  std::optional<HandshakeMessage> message;
  if (type == hello_type) {
    message = read_hello(in, ephemeral);
  } else if (type == retry_type) {
    Retry retry{ephemeral};
    in.bytes(retry.cookie);
    message = retry;
  } else if (type == welcome_type) {
    message = Welcome{{ephemeral, read_sealed(in)}};
  } else if (type == hint_type) {
    message = Hint{ephemeral, static_cast<Reason>(in.bits(16))};
  }
  if (!in.ok()) return std::nullopt;
  return message;
}

Buffer make_prologue(std::string_view unsigned_token) {
  constexpr std::string_view label = "tactus";
  Buffer prologue(label.size() + sizeof protocol_version + unsigned_token.size());
  BitWriter out{prologue};
  out.bytes(as_bytes(label));
  out.bits(protocol_version, 16);
  out.bytes(as_bytes(unsigned_token));
  return prologue;
}

}  // namespace tactus
