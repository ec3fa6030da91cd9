#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include <tactus/token.hpp>

#include "crypto/jwt.hpp"
#include "script.hpp"

namespace tactus::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string fault_of(std::string_view header, std::string_view payload) {
  const auto claims = read_claims(to_base64(as_bytes(header)) + '.' + to_base64(as_bytes(payload)));
  return std::holds_alternative<std::string>(claims) ? std::get<std::string>(claims) : "none";
}

std::vector<std::string> read_keys(const std::string& content) {
  const auto path = ::testing::TempDir() + generate_key();
  std::ofstream{path, std::ios::binary} << content;
  const std::shared_ptr<void> cleanup{nullptr, [&](void*) { std::filesystem::remove(path); }};
  return read_key_file(path);
}

TEST(Token, CarriesItsClaims) {
  const auto token = mint_token(test_key, {.player = "ada",
                                           .room = "final",
                                           .audience = "eu-1",
                                           .expires = std::chrono::system_clock::time_point{5000s},
                                           .claims = R"({"match": {"map": "dune"}, "player": [1]})"});
  const auto split = std::get<SplitToken>(split_token(token));
  const auto claims = std::get<Claims>(read_claims(split.unsigned_token));
  EXPECT_EQ(split.signature, sign_token(test_key, split.unsigned_token));
  EXPECT_EQ(claims.subject, "ada");
  EXPECT_EQ(claims.room, "final");
  EXPECT_THAT(claims.audiences, ElementsAre("eu-1"));
  EXPECT_EQ(claims.expires, 5000);
  EXPECT_EQ(claims.match, R"({"map":"dune"})");
  EXPECT_EQ(claims.player, "[1]");
}

TEST(Token, IsRefusedWithTheClaimThatIsWrong) {
  const auto* hs256 = R"({"alg":"HS256"})";
  EXPECT_EQ(fault_of(hs256, R"({"sub":"a","exp":1})"), "none");
  EXPECT_THAT(fault_of(R"({"alg":"none"})", R"({"sub":"a","exp":1})"), HasSubstr("HS256"));
  EXPECT_THAT(fault_of(hs256, R"({"sub":"a"})"), HasSubstr("exp"));
  EXPECT_THAT(fault_of(hs256, R"({"sub":7,"exp":1})"), HasSubstr("sub"));
  EXPECT_THAT(fault_of(hs256, R"({"sub":"a","exp":1,"room":[]})"), HasSubstr("room"));
  for (const std::string audience : {"[1]", "[]", R"("")", R"({"a":"eu-1"})"}) {
    EXPECT_THAT(fault_of(hs256, R"({"sub":"a","exp":1,"aud":)" + audience + "}"), HasSubstr("aud")) << audience;
  }
  EXPECT_THAT(fault_of(hs256, std::string{R"({"sub":"a","exp":1})"} + '\0' + "more"), HasSubstr("JSON objects"));
  EXPECT_THAT(fault_of(hs256, "[]"), HasSubstr("JSON objects"));
}

TEST(Token, IsNotMintedIfItCouldNeverJoin) {
  const auto refusal = [](const char* text) { return ThrowsMessage<std::invalid_argument>(HasSubstr(text)); };
  EXPECT_THAT([] { return mint_token("short", {.player = "a"}); }, refusal("32 characters"));
  EXPECT_THAT([] { return mint_token(test_key, {.player = std::string(65, 'a')}); }, refusal("1 to 64 bytes"));
  EXPECT_THAT([] { return mint_token(test_key, {.player = "\xFF"}); }, refusal("UTF-8"));
  EXPECT_THAT([] { return mint_token(test_key, {.player = "a", .claims = "{"}); }, refusal("JSON object"));
  EXPECT_THAT(
      [] { return mint_token(test_key, {.player = "a", .claims = R"({"match":")" + std::string(800, 'm') + "\"}"}); },
      refusal("at most 900"));
}

TEST(KeyFile, MayHaveAByteOrderMarkAndWindowsLineEnds) {
  const auto second = generate_key();
  EXPECT_THAT(read_keys("\xEF\xBB\xBF" + test_key + "\r\n" + second + "\r\n\r\n"), ElementsAre(test_key, second));
}

TEST(KeyFile, IsRefusedWithTheCause) {
  const auto refusal = [](const char* text) { return ThrowsMessage<std::invalid_argument>(HasSubstr(text)); };
  const auto line = test_key + '\n';
  EXPECT_THAT([&] { read_keys(line + "short\n"); }, refusal("5 characters (key 2)"));
  EXPECT_THAT([&] { read_keys(""); }, refusal("one to four"));
  EXPECT_THAT([&] { read_keys(line + line + line + line + line); }, refusal("one to four"));
  EXPECT_THAT([] { return read_key_file("/no/such/file"); }, refusal("No such file"));
}

}  // namespace
}  // namespace tactus::testing
