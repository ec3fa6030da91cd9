#include "crypto/noise.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <fstream>

namespace tactus {
namespace {

Buffer from_hex(const nlohmann::json& value) {
  const auto text = value.get<std::string>();
  Buffer bytes;
  for (std::size_t at = 0; at < text.size(); at += 2)
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(text.substr(at, 2), nullptr, 16)));
  return bytes;
}

Key key_from_hex(const nlohmann::json& value) {
  Key key{};
  std::ranges::copy(from_hex(value), key.begin());
  return key;
}

Buffer on_the_wire(const Noise::Message& message) {
  Buffer bytes{message.ephemeral.begin(), message.ephemeral.end()};
  std::ranges::copy(message.sealed, std::back_inserter(bytes));
  return bytes;
}

TEST(Noise, MatchesThePublishedVector) {
  std::ifstream file{TACTUS_REFERENCE_DATA "/noise-nnpsk0-vector.json"};
  if (!file) GTEST_SKIP() << "the reference data is not beside this checkout";
  const auto vector = nlohmann::json::parse(file);
  const auto payload = [&](std::size_t index) { return from_hex(vector["messages"][index]["payload"]); };
  const auto ciphertext = [&](std::size_t index) { return from_hex(vector["messages"][index]["ciphertext"]); };
  Noise initiator{from_hex(vector["init_prologue"]), key_from_hex(vector["init_psks"][0])};
  Noise responder{from_hex(vector["resp_prologue"]), key_from_hex(vector["resp_psks"][0])};

  const auto first = initiator.write_first(key_from_hex(vector["init_ephemeral"]), payload(0));
  EXPECT_EQ(on_the_wire(first), ciphertext(0));
  EXPECT_EQ(responder.read_first(first), payload(0));
  const auto second = responder.write_second(key_from_hex(vector["resp_ephemeral"]), payload(1)).value();
  EXPECT_EQ(on_the_wire(second), ciphertext(1));
  EXPECT_EQ(initiator.read_second(second), payload(1));
  EXPECT_EQ(initiator.handshake_hash(), key_from_hex(vector["handshake_hash"]));

  ASSERT_EQ(vector["messages"].size(), 6U);
  for (std::size_t index = 2; index < 6; ++index) {
    Buffer sealed(payload(index).size() + tag_bytes);
    encrypt(Cipher::chacha20_poly1305, (index % 2 == 0 ? initiator : responder).split().send, index / 2 - 1, {},
            payload(index), sealed);
    EXPECT_EQ(sealed, ciphertext(index));
  }
}

TEST(Noise, NeedsTheSameKeyAndPrologue) {
  const auto first = Noise{as_bytes("a"), Key{1}}.write_first(Key{9}, as_bytes("hello"));
  EXPECT_TRUE((Noise{as_bytes("a"), Key{1}}.read_first(first)));
  EXPECT_FALSE((Noise{as_bytes("b"), Key{1}}.read_first(first)));
  EXPECT_FALSE((Noise{as_bytes("a"), Key{2}}.read_first(first)));
}

TEST(Noise, ForgetsItsEphemeralSecretOnceItIsUsed) {
  const Key secret{9, 8, 7, 6, 5};
  Noise initiator{as_bytes("a"), Key{1}};
  const auto holds_secret = [&] {
    return as_text(std::bit_cast<std::array<std::uint8_t, sizeof(Noise)>>(initiator)).find(as_text(secret)) !=
           std::string_view::npos;
  };
  auto responder = initiator;
  ASSERT_TRUE(responder.read_first(initiator.write_first(secret, {})));
  EXPECT_TRUE(holds_secret());
  ASSERT_TRUE(initiator.read_second(responder.write_second(Key{8, 8}, {}).value()));
  EXPECT_FALSE(holds_secret());
}

TEST(Noise, SurvivesAForgedReply) {
  Noise initiator{as_bytes("a"), Key{1}};
  auto responder = initiator;
  ASSERT_TRUE(responder.read_first(initiator.write_first(Key{9}, {})));
  const auto reply = responder.write_second(Key{8, 8}, {}).value();

  auto forged = reply;
  forged.sealed[0] ^= 1U;
  EXPECT_FALSE(initiator.read_second(forged));
  EXPECT_FALSE(initiator.read_second({Key{}, reply.sealed}));
  ASSERT_TRUE(initiator.read_second(reply));
  EXPECT_EQ(initiator.split().send, responder.split().receive);
  EXPECT_NE(initiator.split().send, initiator.split().receive);
}

}  // namespace
}  // namespace tactus
