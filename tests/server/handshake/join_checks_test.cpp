#include "handshake/join_checks.hpp"

#include "play.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

struct Tokens : ::testing::Test {
  explicit Tokens(Duration leeway = {})
      : harness{script.type(), {.server = {.keys = {test_key}, .log = keep_log(), .token_leeway = leeway}}} {}

  std::function<void(const LogEntry&)> keep_log() {
    return [this](const LogEntry& entry) { (entry.level == LogLevel::info ? log : warnings) += entry.text() + '\n'; };
  }

  // As a backend writes it, since a TokenOptions cannot hold a time that far off.
  HarnessPlayer& join_with(const std::string& times) {
    const auto text =
        to_base64(as_bytes(R"({"alg":"HS256"})")) + '.' + to_base64(as_bytes(R"({"sub":"ada",)" + times + '}'));
    auto& player = harness.join({.client = {.token = text + '.' + to_base64(sign_token(test_key, text))}});
    EXPECT_TRUE(harness.run_until([&] { return player.client().state() != ClientState::connecting; }));
    return player;
  }

  Script script;
  std::string log;
  std::string warnings;
  Harness harness;  // its wall clock begins at 1,000,000,000
};

struct TokensWithLeeway : Tokens {
  TokensWithLeeway() : Tokens{5s} {}
};

TEST_F(Tokens, ThatExpireInMillisecondsAreAdmittedWithOneWarningThatSaysSo) {
  EXPECT_EQ(join_with(R"("exp":1000000060)").client().state(), ClientState::playing);
  EXPECT_EQ(warnings, "");
  for (int count = 0; count < 2; ++count)
    EXPECT_EQ(join_with(R"("exp":1000000060000)").client().state(), ClientState::playing);
  EXPECT_THAT(warnings, HasSubstr("exp seems to be in milliseconds"));
  EXPECT_EQ(std::ranges::count(warnings, '\n'), 1);
}

TEST_F(Tokens, ThatBeginInMillisecondsAreRefusedWithThatCause) {
  EXPECT_EQ(join_with(R"("exp":1000000060,"nbf":1000000000000)").client().ending().reason, Reason::bad_token);
  EXPECT_THAT(log, HasSubstr("(nbf): it seems to be in milliseconds"));
}

TEST_F(Tokens, ThatHaveExpiredAreLoggedWithHowLongAgo) {
  EXPECT_EQ(join_with(R"("exp":999999998)").client().ending().reason, Reason::token_expired);
  EXPECT_THAT(log, HasSubstr("it expired 2.0 s ago by the server's clock"));
}

TEST_F(TokensWithLeeway, AreAdmittedForThatLongAfterTheirExpiry) {
  EXPECT_EQ(join_with(R"("exp":999999998)").client().state(), ClientState::playing);
  EXPECT_EQ(join_with(R"("exp":999999994)").client().ending().reason, Reason::token_expired);
}

TEST(DeclaredFeatures, RefuseOnlyTheLockstepClientsThatLackThemAndWithAReasonOfTheFirstRelease) {
  auto game = GameType::of<Tally>();
  const JoinRequest first_release{.simulates = {game_fingerprint(game)}};
  auto today = first_release;
  today.features = supported_features();
  EXPECT_FALSE(check_request({game, {.mode = Mode::lockstep}}, first_release));

  game.features = {GameFeature::rewind_generations};
  EXPECT_FALSE(check_request({game, {.mode = Mode::snapshot}}, first_release));
  EXPECT_FALSE(check_request({game, {.mode = Mode::lockstep}}, today));
  const auto refusal = check_request({game, {.mode = Mode::lockstep}}, first_release).value();
  EXPECT_EQ(refusal.reason, Reason::wrong_protocol);
  EXPECT_EQ(refusal.text, "its game needs a newer client, for rewind_generations");

  game.features = {GameFeature{200}};
  EXPECT_THROW(Settings(game, {}), std::invalid_argument);
}

}  // namespace
}  // namespace tactus::testing
