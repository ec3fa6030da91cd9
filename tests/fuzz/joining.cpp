// What is parsed before there is a session.
#include <tactus/token.hpp>

#include "handshake/handshake_server.hpp"
#include "net/address.hpp"
#include "sample.hpp"
#include "session/handshake_client.hpp"
#include "simulation/seeded_entropy.hpp"
#include "tape.hpp"
#include "target.hpp"
#include "util/text.hpp"

namespace tactus::fuzz {
namespace {

const std::string key(min_key_bytes, 'k');

enum class Part : std::uint8_t { datagram, request, reply, count };

SplitToken signed_token(Bytes unsigned_token) {
  return {std::string{as_text(unsigned_token)}, sign_token(key, as_text(unsigned_token))};
}

const SplitToken& good_token() {
  static const auto split = std::get<SplitToken>(split_token(mint_token(key, {.player = "ada", .expires = {}})));
  return split;
}

struct KeyedServer {
  Buffer ask(Bytes datagram) { return handshakes.receive({.bytes = datagram}, WallTime{-std::chrono::hours{1}}); }

  Settings settings{games().front(), {.keys = {key}}};
  KeyRing keys{settings.options.keys};
  bool admitted = false;
  LaneTable lanes{1, 1};
  RoomPlacement placement{settings, lanes};
  HandshakeServer handshakes{
      settings,
      keys,
      placement,
      seeded_entropy(1),
      {.admit = [this](std::size_t, Admission&&) { return admitted = true; }, .note = [](const VisitNote&) {}}};
};

HandshakeClient make_client_end() { return {good_token(), {}, seeded_entropy(2), {}}; }

void take_datagram(Bytes datagram) {
  KeyedServer server;
  require(server.ask(datagram).size() <= datagram.size(), "an unproven address gets no more than it sent");
  require(!server.admitted, "a hello without its cookie admits nobody");
  make_client_end().receive(datagram, {});
}

// From somebody who can sign anything.
void take_request(Bytes unsigned_token, Bytes request) {
  if (unsigned_token.size() + request.size() > 1000) return;
  const auto [text, signature] = signed_token(unsigned_token);
  Noise noise{make_prologue(text), signature};
  Hello hello{.unsigned_token = text, .noise = noise.write_first({1}, request)};
  KeyedServer server;
  hello.cookie = std::get<Retry>(decode_handshake(server.ask(encode_handshake(hello))).value()).cookie;

  const auto answer = decode_handshake(server.ask(encode_handshake(hello))).value();
  if (const auto* welcome = std::get_if<Welcome>(&answer)) {
    const auto reply = decode_join_reply(noise.read_second(welcome->noise).value()).value();
    require(reply.refusal.has_value() != server.admitted, "the client and the tick thread are told the same");
  }
}

// From a server that has the key.
void take_reply(Bytes reply) {
  if (reply.size() > 1000) return;
  auto handshake = make_client_end();
  const auto hello = std::get<Hello>(decode_handshake(handshake.update({}).value()).value());
  Noise noise{make_prologue(hello.unsigned_token), good_token().signature};
  require(noise.read_first(hello.noise).has_value(), "a hello opens");
  handshake.receive(encode_handshake(Welcome{noise.write_second({1}, reply).value()}), {});
  require(handshake.outcome().has_value(), "an authentic welcome ends the handshake");
}

void run_handshake(Bytes input) {
  Tape tape{input};
  const auto part = tape.choose<Part>();
  const auto first = tape.chunk();
  if (part == Part::datagram) take_datagram(first);
  if (part == Part::request) take_request(first, tape.chunk());
  if (part == Part::reply) take_reply(first);
}

std::vector<Buffer> handshake_seeds() {
  return {tape_of(Part::datagram, make_client_end().update({}).value()),
          tape_of(Part::datagram, encode_handshake(Retry{})),
          tape_of(Part::datagram, encode_handshake(Hint{.reason = Reason::wrong_key})),
          tape_of(Part::request, as_bytes(good_token().unsigned_token), encode(JoinRequest{"arena", "1", {1}})),
          tape_of(Part::request, as_bytes("~12"), encode(JoinRequest{.resume_sequence = 70'000})),
          tape_of(Part::reply, encode(JoinReply{.session = 1, .resume = SplitToken{"~12"}})),
          tape_of(Part::reply, encode(JoinReply{.refusal = Goodbye{Reason::room_full, "full"}}))};
}

void check_claims(std::string_view unsigned_token) {
  const auto read = read_claims(unsigned_token);
  const auto* claims = std::get_if<Claims>(&read);
  if (claims == nullptr) return;
  require(!claims->subject.empty() && claims->subject.size() <= max_name_bytes, "a player's name fits");
  require(claims->room.size() <= max_name_bytes, "a room's name fits");
  require(std::isfinite(claims->expires), "a token expires");
}

// As it is, and as a header and a payload under the base64.
void run_token(Bytes input) {
  const auto split = split_token(as_text(input));
  if (const auto* parts = std::get_if<SplitToken>(&split)) check_claims(parts->unsigned_token);
  Tape tape{input};
  const auto header = to_base64(tape.chunk());
  const auto text = header + '.' + to_base64(tape.chunk());
  if (text.size() <= largest_datagram_bytes) check_claims(text);
}

std::vector<Buffer> token_seeds() {
  const auto minted = mint_token(key, {.player = "ada", .expires = {}});
  return {{minted.begin(), minted.end()},
          tape_of(as_bytes(R"({"alg":"HS256"})"),
                  as_bytes(R"({"sub":"ada","room":"r","exp":1e9,"nbf":0,"aud":["eu"],"spectator":false,)"
                           R"("match":{"a":[1,null]},"player":"\u00e9"})"))};
}

// What an operator or a player types.
void run_text(Bytes input) {
  const auto typed = as_text(input);
  if (const auto address = parse_address(typed)) {
    const auto again = parse_address(address_text(*address));
    require(again && again->host == address->host && again->port == address->port, "an address reads back");
  }
  if (const auto rate = Rate::parse(typed)) {
    require(rate->slots_in(rate->span_of(1'000'000)) == 1'000'000, "a rate converts exactly");
  }
  require(quote(typed).find_first_of("\n\r\x1b") == std::string::npos, "quoted text is one harmless line");
  require(clip_text(trim(typed), 5).size() <= 5, "clipped text fits");
}

std::vector<Buffer> text_seeds() {
  std::vector<Buffer> seeds;
  for (const std::string_view seed : {"[::1]:7777", "name:1", "60000/1001", "59.94", "\xef\xbb\xbf caf\xc3\xa9\r\n"}) {
    seeds.emplace_back(seed.begin(), seed.end());
  }
  return seeds;
}

}  // namespace

const Target handshake_target{"handshake", run_handshake, handshake_seeds};
const Target token_target{"token", run_token, token_seeds};
const Target text_target{"text", run_text, text_seeds};

}  // namespace tactus::fuzz
