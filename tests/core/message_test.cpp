#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "arena.hpp"
#include "everything.hpp"
#include "message/message_table.hpp"
#include "util/decimal.hpp"

namespace tactus::testing {
namespace {

template <int Most>
struct Order {
  static constexpr std::string_view name = "order";
  static auto fields(auto& self) {
    return std::tuple{field::integer("count", self.count, 1, Most), field::text("to", self.to, 3)};
  }

  int count = 1;
  std::string to;
};

TEST(TypedMessage, HasTheBytesThatTheProtocolStates) {
  const std::string tag = "\xb9\x80\x8d\xd7";  // of "order(count 3 1 300 1 0)(to 4 0 0 0 3)"
  EXPECT_EQ(to_bytes(Order<300>{259, "ab"}), tag + "\x02\x01\x02" + "ab");
}

TEST(TypedMessage, ReadsBackWithEveryType) {
  EXPECT_EQ(from_bytes<Everything>(to_bytes(Everything::sample())), Everything::sample());
  EXPECT_EQ(from_bytes<Everything>(to_bytes(Everything{})), Everything{});
}

TEST(TypedMessage, ClampsNumbersAndCutsTextsAsASceneDoes) {
  const auto order = from_bytes<Order<300>>(to_bytes(Order<300>{1000, "aïe"}));
  EXPECT_EQ(std::pair(order->count, order->to), std::pair(300, std::string{"aï"}));
  const auto wild = from_bytes<Everything>(to_bytes(Everything{.far = {1e300, NAN}, .label = std::string{"a\0b", 3}}));
  EXPECT_EQ(wild->far, (Vector2{std::numeric_limits<float>::max(), 0}));
  EXPECT_EQ(wild->label, "a");
}

TEST(TypedMessage, IsNotReadUnlessItIsWholeAndWithinItsRanges) {
  const MessageTable table{kinds_of<Everything, Order<300>>()};
  const auto bytes = to_bytes(Order<300>{300, "ab"});
  const auto with = [&](std::size_t at, char byte) { return std::string{bytes}.replace(at, 1, 1, byte); };
  ASSERT_TRUE(table.admits(bytes));

  std::vector malformed{bytes + 'x',        with(0, '?'), with(4, 0x2C),
                        with(6, 4) + "cd",  with(7, 0),   to_bytes(Order<301>{300, "ab"}),
                        std::string{"ping"}};
  for (std::size_t size = 0; size < bytes.size(); ++size) malformed.push_back(bytes.substr(0, size));
  for (const auto& one : malformed) {
    EXPECT_FALSE(from_bytes<Order<300>>(one)) << ::testing::PrintToString(one);
    EXPECT_FALSE(table.admits(one)) << ::testing::PrintToString(one);
  }
  EXPECT_TRUE(MessageTable{{}}.admits("ping"));
}

TEST(TypedMessage, WithAPatternIsReadFromItsTextAlone) {
  EXPECT_EQ(from_bytes<arena::Tracer>("line 1 2.5 -0 40")->from, (Vector2{1, 2.5}));
  EXPECT_EQ(from_bytes<arena::Kill>("3 shot 12")->of, 12);
  for (const auto* text :
       {"", "3 shot", "3 shot 12 ", "3 hit 12", "3.5 shot 1", "-1 shot 2", "nan shot 1", "line 1 2 3 4"})
    EXPECT_FALSE(from_bytes<arena::Kill>(text)) << text;
}

struct Price {
  static constexpr std::string_view pattern = "{} for {}, {}";
  static auto fields(auto& self) {
    return std::tuple{field::integer("count", self.count), field::scalar("each", self.each, 0, 9.9, 0.5),
                      field::real("tax", self.tax)};
  }

  int count = 0;
  double each = 0;
  double tax = 0;
};

TEST(TypedMessage, WithAPatternHasPlainDecimalsThatReadBack) {
  EXPECT_EQ(to_bytes(Price{1'000'000, 9.8, 0.00001}), "1000000 for 9.9, 0.00001");
  for (const double wild : {-1e308, 5e-324, 9.9, double{NAN}})
    EXPECT_TRUE(from_bytes<Price>(to_bytes(Price{INT32_MIN, wild, wild}))) << wild;
}

TEST(TypedMessage, HasAnotherTagIfItsFieldsMeanSomethingElse) {
  const auto tag = [](std::vector<Field> fields) { return detail::tag_of({"trade", std::move(fields)}); };
  EXPECT_NE(tag({Field::real("give"), Field::real("take")}), tag({Field::real("take"), Field::real("give")}));
  EXPECT_NE(tag({Field::enumeration("way", {"buy", "sell"})}), tag({Field::enumeration("way", {"sell", "buy"})}));
}

TEST(MessageDecoder, AndTheStructBothReadAReferenceToTheLastIndexAsNone) {
  auto sent = Everything::sample();
  sent.target = EntityId{UINT32_MAX, 3};
  MessageDecoder decoder{kinds_of<Everything>()};
  EXPECT_EQ(from_bytes<Everything>(to_bytes(sent)).value().target, std::nullopt);
  EXPECT_EQ(decoder.decode(to_bytes(sent))->read<Everything>().target, std::nullopt);
}

TEST(MessageDecoder, ReadsByNameWithoutTheStruct) {
  MessageDecoder decoder{kinds_of<Order<300>, Everything>()};
  const auto* message = decoder.decode(to_bytes(Order<300>{7, "bo"}));
  ASSERT_NE(message, nullptr);
  EXPECT_EQ(message->kind->name, "order");
  EXPECT_EQ(message->text(*find_named(message->kind->fields, "to")), "bo");

  EXPECT_EQ(decoder.describe(to_bytes(Everything::sample())),
            "everything place=(1.25, -2, 63.75) far=(-1.2676506e+30, 0.5) share=0.375 mass=1500000000 "
            "heading=3.141592654 spin=(0, 1, 0, 0) level=-30000 lit=true colour=blue label=\"naïve\" blob=<5 bytes> "
            "target=#7.2 stacks=[colour=green count=99 note=\"a\", colour=red count=1 note=\"\"] "
            "laps=[seconds=0, seconds=-3.5]");
  EXPECT_EQ(decoder.decode("3 shot 12"), nullptr);
  EXPECT_EQ(decoder.describe("3 shot 12"), "3 shot 12");
}

// Tags are made of such texts.
TEST(Decimals, AreTheSameInABrowser) {
  Random random{1};
  std::vector values{0.0, -0.0, 0.1, 1.0 / 127, -1e22, 1e23, std::numeric_limits<double>::max()};
  for (int power = -1074; power < 1024; power += power < -100 ? 50 : 1) values.push_back(std::ldexp(1, power));
  for (int count = 0; count < 2000; ++count) values.push_back(random.between(-1, 1) * std::pow(10, count % 30 - 15));
  DecimalBuffer one{};
  DecimalBuffer other{};
  for (const auto value : values) ASSERT_EQ(write_decimal_by_trial(one, value), write_decimal(other, value));
}

}  // namespace
}  // namespace tactus::testing
