#include "handshake/handshake_server.hpp"

#include <gtest/gtest.h>

#include <tactus/token.hpp>

#include "script.hpp"
#include "session/handshake_client.hpp"
#include "session/session.hpp"
#include "simulation/seeded_entropy.hpp"

namespace tactus::testing {
namespace {

struct Handshakes : ::testing::Test {
  Buffer ask(const Buffer& datagram, Duration time = {}, std::uint16_t port = 1) {
    return server.receive({{.port = port, .has_foreign_origin = has_foreign_origin}, TimePoint{time}, datagram}, {});
  }

  template <class Wanted>
  static bool is(const Buffer& reply) {
    const auto message = decode_handshake(reply);
    return message && std::holds_alternative<Wanted>(*message);
  }

  Buffer hello_with_cookie() {
    EXPECT_TRUE(handshake.receive(ask(first_hello), {}));
    return handshake.update({}).value();
  }

  bool has_foreign_origin = false;
  Script script;
  Settings settings{script.type(), {.keys = {generate_key(), test_key}}};
  std::vector<Admission> admitted;
  KeyRing keys{settings.options.keys};
  LaneTable lanes{1, 1};
  RoomPlacement placement{settings, lanes};
  HandshakeServer server{settings,
                         keys,
                         placement,
                         seeded_entropy(1),
                         {.admit =
                              [this](std::size_t, Admission&& admission) {
                                admitted.push_back(std::move(admission));
                                return true;
                              },
                          .note = [](const VisitNote&) {}}};
  HandshakeClient handshake{{.token = mint_token(test_key, {.player = "ada"})}, seeded_entropy(2)};
  Buffer first_hello = handshake.update({}).value();
};

TEST_F(Handshakes, AdmitsAHelloThatProvesItsAddressAndAnyOfTheKeys) {
  const auto hello = hello_with_cookie();
  EXPECT_TRUE(admitted.empty());
  ASSERT_TRUE(handshake.receive(ask(hello), {}));

  ASSERT_EQ(admitted.size(), 1U);
  const auto& session = std::get<SessionSetup>(handshake.outcome().value());
  EXPECT_EQ(admitted[0].claims.value().subject, "ada");
  EXPECT_EQ(admitted[0].session.id, session.id);
  EXPECT_EQ(admitted[0].session.keys.receive, session.keys.send);
}

TEST_F(Handshakes, LetsAPageOfAnotherSiteIntoNoRoomThatOpenedHere) {
  has_foreign_origin = true;
  ASSERT_TRUE(handshake.receive(ask(hello_with_cookie()), {}));
  EXPECT_EQ(std::get<Ending>(handshake.outcome().value()).reason, Reason::wrong_audience);
  EXPECT_TRUE(admitted.empty());
}

TEST_F(Handshakes, NeverSendsTheTokensSignature) {
  const auto signature = sign_token(test_key, std::get<Hello>(*decode_handshake(first_hello)).unsigned_token);
  EXPECT_EQ(as_text(first_hello).find(as_text(signature)), std::string::npos);
  EXPECT_EQ(as_text(first_hello).find(to_base64(signature)), std::string::npos);
}

TEST_F(Handshakes, AnswersARepeatedHelloWithTheSameBytes) {
  const auto hello = hello_with_cookie();
  const auto welcome = ask(hello);
  EXPECT_EQ(ask(hello, 1s), welcome);
  EXPECT_EQ(admitted.size(), 1U);
}

TEST_F(Handshakes, TakesACookieOnlyFromItsAddressAndForTenSeconds) {
  const auto hello = hello_with_cookie();
  EXPECT_TRUE(is<Retry>(ask(hello, 0s, /*port=*/2)));
  EXPECT_TRUE(is<Retry>(ask(hello, 10'001ms)));
  EXPECT_TRUE(is<Welcome>(ask(hello, 10s)));
}

TEST_F(Handshakes, NeverRepliesToAnUnprovenAddressWithMoreThanItSent) {
  Random random{1};
  int replies = 0;
  for (int round = 0; round < 5000; ++round) {
    auto datagram = first_hello;
    datagram.resize(random.below(2 * static_cast<std::uint32_t>(datagram.size())));
    for (auto& byte : datagram) byte = random.chance(0.02) ? static_cast<std::uint8_t>(random.next()) : byte;
    const auto reply = ask(datagram);
    ASSERT_LE(reply.size(), datagram.size());
    replies += reply.empty() ? 0 : 1;
  }
  EXPECT_GT(replies, 1000);
  EXPECT_TRUE(admitted.empty());
  EXPECT_EQ(server.counters().drops[Drop::malformed] + server.counters().drops[Drop::unknown_session], 5000 - replies);
}

TEST_F(Handshakes, TellsAClientOfAnotherVersionSo) {
  auto hello = std::get<Hello>(*decode_handshake(first_hello));
  hello.version = protocol_version + 1;
  for (const auto time : {1s, 2s, 3s}) {
    EXPECT_TRUE(handshake.update(TimePoint{time})) << "one or two hints may answer hellos that were damaged";
    ASSERT_TRUE(handshake.receive(ask(encode_handshake(hello)), {}));
  }
  EXPECT_FALSE(handshake.update(TimePoint{4s}));
  EXPECT_EQ(std::get<Ending>(handshake.outcome().value()).reason, Reason::wrong_protocol);
}

TEST_F(Handshakes, AForgedHintDoesNotStopAWelcome) {
  const auto hello = hello_with_cookie();
  const auto ephemeral = std::get<Hello>(*decode_handshake(hello)).noise.ephemeral;
  EXPECT_FALSE(handshake.receive(encode_handshake(Hint{Key{}, Reason::wrong_key}), {}));
  EXPECT_TRUE(handshake.receive(encode_handshake(Hint{ephemeral, Reason::wrong_key}), {}));
  EXPECT_TRUE(handshake.update(TimePoint{200ms}));
  ASSERT_TRUE(handshake.receive(ask(hello), TimePoint{250ms}));
  EXPECT_TRUE(std::holds_alternative<SessionSetup>(handshake.outcome().value()));
}

TEST_F(Handshakes, NothingFromBeforeAuthenticationEndsALiveSession) {
  const auto hello = hello_with_cookie();
  ASSERT_TRUE(handshake.receive(ask(hello), {}));
  const ClientOptions options;
  Session session{std::get<SessionSetup>(handshake.outcome().value()), options};
  const auto ephemeral = std::get<Hello>(*decode_handshake(hello)).noise.ephemeral;
  for (const auto reason : {Reason::wrong_key, Reason::wrong_protocol, Reason::kicked}) {
    const auto hint = encode_handshake(Hint{ephemeral, reason});
    EXPECT_FALSE(session.receive(hint, {}) || handshake.receive(hint, {}));
  }
  EXPECT_FALSE(session.ending());
}

TEST(RecentTable, ForgetsTheOldestOfTooManyAndWhateverHasExpired) {
  RecentTable<int, int> table{2, 10s};
  for (const int id : {1, 2, 3}) table.put(id, id, TimePoint{id * 1s});
  EXPECT_EQ(table.find(1, TimePoint{3s}), nullptr);
  EXPECT_NE(table.find(2, TimePoint{12s}), nullptr);
  EXPECT_EQ(table.find(2, TimePoint{13s}), nullptr);
  EXPECT_NE(table.find(3, TimePoint{13s}), nullptr);
}

TEST_F(Handshakes, GrantOnlyTheFeaturesThatBothEndsHave) {
  const auto token = std::get<SplitToken>(split_token(mint_token(test_key, {.player = "ada"})));
  const Features of_the_future{supported_features().bits | std::uint64_t{1} << 63U};
  for (const auto& [offered, granted] : {std::pair{Features{}, Features{}}, {of_the_future, supported_features()}}) {
    HandshakeClient client{token, {.features = offered}, seeded_entropy(3 + offered.bits), {}};
    while (!client.outcome()) ASSERT_TRUE(client.receive(ask(client.update({}).value()), {}));
    EXPECT_EQ(std::get<SessionSetup>(*client.outcome()).features, granted);
    EXPECT_EQ(admitted.back().session.features, granted);
  }
}

TEST_F(Handshakes, ChooseAesOnlyIfBothEndsHaveItAndThenSealWithIt) {
  constexpr auto chacha = Cipher::chacha20_poly1305;
  const auto fast = fastest_cipher();
  const auto token = std::get<SplitToken>(split_token(mint_token(test_key, {.player = "ada"})));
  for (const auto& [ours, theirs, chosen] :
       {std::array{fast, fast, fast}, {fast, chacha, chacha}, {chacha, fast, chacha}}) {
    settings.cipher = ours;
    HandshakeClient client{token, {.cipher = theirs}, seeded_entropy(3 + admitted.size()), {}};
    while (!client.outcome()) ASSERT_TRUE(client.receive(ask(client.update({}).value()), {}));

    Connection connection{std::get<SessionSetup>(*client.outcome())};
    DatagramBuffer buffer;
    auto out = connection.begin(buffer, {});
    const auto datagram = connection.seal(buffer, out, {});
    const auto opens_with = [&](const SessionSetup& setup) {
      DatagramBuffer plain;
      return std::holds_alternative<Incoming>(Connection{setup}.open(datagram, plain, {}));
    };
    auto setup = admitted.back().session;
    EXPECT_EQ(setup.cipher, chosen);
    EXPECT_TRUE(opens_with(setup));
    setup.cipher = chacha;
    EXPECT_EQ(opens_with(setup), chosen == chacha);
  }
}

TEST(HandshakeClient, TakesNoFeatureOrCipherThatItDidNotOffer) {
  const SplitToken token{"token"};
  for (const auto& reply :
       {JoinReply{.session = 1, .features = supported_features()}, {.session = 1, .cipher = Cipher::aes256_gcm}}) {
    HandshakeClient client{token, {.cipher = Cipher::chacha20_poly1305}, seeded_entropy(1), {}};
    Noise server{make_prologue(token.unsigned_token), token.signature};
    ASSERT_TRUE(server.read_first(std::get<Hello>(decode_handshake(client.update({}).value()).value()).noise));
    ASSERT_TRUE(client.receive(encode_handshake(Welcome{server.write_second({1}, encode(reply)).value()}), {}));
    EXPECT_EQ(std::get<Ending>(client.outcome().value()).reason, Reason::protocol_error);
  }
}

TEST(HandshakeClient, FitsItsLongestHelloInADatagramWithEveryFeatureThereCanBe) {
  const std::string name(max_name_bytes, 'n');
  const JoinRequest request{name, name, std::vector<std::uint64_t>(max_simulated_games, 1), 0, {UINT64_MAX}};
  HandshakeClient client{{std::string(max_unsigned_token_bytes, 't')}, request, seeded_entropy(1), {}};
  const auto hello = std::get<Hello>(decode_handshake(client.update({}).value()).value());
  EXPECT_EQ(hello.noise.sealed.size(), encode(request).size() + tag_bytes);
}

}  // namespace
}  // namespace tactus::testing
