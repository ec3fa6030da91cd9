#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include <tactus/random.hpp>

#include "schema/schema_rules.hpp"
#include "script.hpp"
#include "snapshot/record_format.hpp"
#include "util/text.hpp"

namespace tactus::testing {
namespace {

using std::numbers::pi;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string fault_of(Field field) { return find_fault({.kinds = {{"ship", {std::move(field)}}}}).value_or("none"); }

TEST(Schema, NamesTheKindAndFieldThatAreWrong) {
  EXPECT_EQ(find_fault(Script::schema()), std::nullopt);
  EXPECT_EQ(fault_of(Field::scalar("x", 1, 0, 0.1)), R"(kind "ship": "x" needs min <= max and a precision above 0)");
  EXPECT_THAT(fault_of(Field::scalar("x", 0, NAN, 0.1)), HasSubstr("min <= max"));
  EXPECT_THAT(fault_of(Field::scalar("x", 0, 1e6, 1e-6)), HasSubstr("more than 2^32"));
  EXPECT_THAT(fault_of(Field::angle("x", 1)), HasSubstr("2 steps"));
  EXPECT_THAT(fault_of(Field::text("x", 65)), HasSubstr("1 to 64 bytes"));
  EXPECT_THAT(find_fault({.buttons = {"a", "a"}}).value(), HasSubstr("used twice"));
  EXPECT_THAT(find_fault({.axes = {Field::text("chat", 8)}}).value(), HasSubstr("must be a scalar"));
  EXPECT_THAT(find_fault({.axes = {Field::angle("aim")}, .peak_axes = {"aim"}}).value(),
              HasSubstr("no scalar or integer axis"));
  EXPECT_THAT(find_fault({.max_press_age = {{"fire", 1s}}}).value(), HasSubstr("\"fire\" is no button"));
  EXPECT_THAT(find_fault({.kinds = {{"spark"}}, .min_lifetime = {{"spark", 2s}}}).value(), HasSubstr("from 0 to 1 s"));
}

TEST(Scene, RefusesAFieldThatIsMissingOrOfAnotherType) {
  const auto schema = Script::schema();
  Scene scene{schema};
  EXPECT_THROW(scene.add(1, {0}), std::logic_error);
  EXPECT_THROW(scene.add(0, {0}).set(5, 1.0), std::logic_error);
  EXPECT_THROW(scene.add(0, {1}).set(label, 1.0), std::logic_error);
}

TEST(Scene, CutsTextBetweenCharacters) {
  const auto schema = Script::schema();
  Scene scene{schema};
  scene.add(0, {7}).set(label, "abcdefghijk\xC3\xA9");
  EXPECT_EQ(scene.entity({7})->text(label), "abcdefghijk");
  EXPECT_EQ(scene.entity({7, 1}), nullptr);
}

TEST(NumberFormat, OfAnAngleIgnoresARangeThatAPeerGaveIt) {
  auto angle = Field::angle("x", 4);
  angle.min = -1e80;
  const NumberFormat format{angle};
  EXPECT_EQ(format.clamp(-1), NumberFormat{Field::angle("x", 4)}.clamp(-1));
  EXPECT_EQ(format.quantise(pi), 2U);
}

TEST(NumberFormat, IsWithinHalfItsPrecisionAndKeepsZeroExact) {
  const NumberFormat format{Field::scalar("x", -1.03, 2, 1.0 / 127)};
  Random random{1};
  for (int round = 0; round < 1000; ++round) {
    const auto value = random.between(-1.03, 2);
    ASSERT_LT(format.quantise(value), format.levels());
    ASSERT_NEAR(format.value(format.quantise(value)), value, 0.5 / 127 + 1e-12);
  }
  EXPECT_EQ(format.value(format.quantise(0)), 0);
}

TEST(NumberFormat, KeepsEveryThirtyTwoBitInteger) {
  const NumberFormat format{Field::integer("n", INT32_MIN, INT32_MAX)};
  for (const double value : {INT32_MIN, -1, 0, 16'777'217, INT32_MAX})
    EXPECT_EQ(format.value(format.quantise(value)), value);
}

TEST(NumberFormat, TurnsTheShortWayRound) {
  const NumberFormat format{Field::angle("heading", 360)};
  const auto from = format.quantise(359 * pi / 180);
  const auto to = format.quantise(1 * pi / 180);
  EXPECT_NEAR(format.blend(from, to, 0.25), 359.5 * pi / 180, 1e-9);
  EXPECT_NEAR(format.blend(from, to, 0.75), 0.5 * pi / 180, 1e-9);
  EXPECT_EQ(format.quantise(-pi / 180), from);
}

TEST(RecordFormat, BlendsARotationAndItsNegationWithoutASpin) {
  const Schema schema{.kinds = {{"ship", {Field::rotation("spin")}}}};
  const RecordFormat format{schema.kinds[0].fields};
  Random random{1};
  for (int round = 0; round < 500; ++round) {
    const auto angle = random.between(0, 4 * pi);
    const auto about_axis = [](double turn, double sign) {
      return Rotation{sign * 0.6 * std::sin(turn / 2), 0, sign * 0.8 * std::sin(turn / 2), sign * std::cos(turn / 2)};
    };
    Scene scene{schema};
    scene.add(0, {0}).set(0, about_axis(angle, 1));
    scene.add(0, {1}).set(0, about_axis(angle + 0.4, -1));
    std::array<Word, 4> from{};
    std::array<Word, 4> to{};
    ASSERT_EQ(format.pack(scene.entities()[0], from) + format.pack(scene.entities()[1], to), 0U);

    auto between = scene.add(0, {2});
    format.blend(from, to, 0.25, 0, between);
    const auto got = scene.entities()[2].rotation(0);
    const auto wanted = about_axis(angle + 0.1, 1);
    ASSERT_NEAR(std::abs(got.x * wanted.x + got.y * wanted.y + got.z * wanted.z + got.w * wanted.w), 1, 1e-6);
  }
}

TEST(GameOptions, FillInDefaultsAndSayWhatIsAllowed) {
  const std::vector declared{GameOption::integer("units", 100'000, 1, 200'000, ""),
                             GameOption::text("map", "dune", "")};
  EXPECT_EQ(GameOptions(declared, {}).integer("units"), 100'000);
  EXPECT_EQ(GameOptions(declared, {{"map", "ice"}}).text("map"), "ice");
  EXPECT_THAT(
      [&] {
        GameOptions(declared, {{"units", "1.5"}});
      },
      ThrowsMessage<std::invalid_argument>(HasSubstr("units must be a whole number from 1 to 200000")));
  EXPECT_THAT(
      [&] {
        GameOptions(declared, {{"unit", "1"}});
      },
      ThrowsMessage<std::invalid_argument>(HasSubstr("it has units, map")));
}

TEST(Quote, KeepsUsersTextOnOneLine) { EXPECT_EQ(quote("a\"\n\x1b\\"), R"("a\"\x0a\x1b\\")"); }

}  // namespace
}  // namespace tactus::testing
