#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tactus/fixed.hpp>

#include "arena.hpp"
#include "everything.hpp"
#include "schema/schema_rules.hpp"
#include "sim/plain_values.hpp"

namespace tactus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// clang-format off
template <class T> concept CanBeScalar = requires(T& value) { field::scalar("", value, 0, 1, 1); };
template <class T> concept CanBeInteger = requires(T& value) { field::integer("", value, 0, 1); };
template <class T> concept CanBeVector = requires(T& value) { field::vector("", value); };
template <class T> concept CanBeReference = requires(T& value) { field::reference("", value); };
template <class T> concept CanBeEnumeration = requires(T& value) { field::enumeration("", value, "a"); };
template <class T> concept CanBePublished = requires(Scene& scene, T& value) { scene.publish({}, value); };
// clang-format on
static_assert(CanBeScalar<float> && CanBeScalar<Fixed> && !CanBeScalar<int> && !CanBeScalar<std::string>);
static_assert(CanBeInteger<std::uint8_t> && !CanBeInteger<double> && !CanBeInteger<bool> && !CanBeInteger<Colour>);
static_assert(CanBeVector<Vector2> && CanBeVector<Vector3> && !CanBeVector<Rotation> && !CanBeVector<double>);
static_assert(CanBeReference<std::optional<EntityId>> && !CanBeReference<EntityId> && !CanBeReference<int>);
static_assert(CanBeEnumeration<Colour> && !CanBeEnumeration<int>);
static_assert(CanBePublished<Rider> && !CanBePublished<Stack> && !CanBePublished<int>);

TEST(DeclaredFields, GiveTheSchemaThatWouldBeWrittenByHand) {
  const std::vector<std::string> colours{"red", "green", "blue"};
  const std::vector stack{Field::enumeration("colour", colours), Field::integer("count", 1, 99),
                          Field::text("note", 6)};
  const std::vector<Kind> by_hand{
      {"everything",
       {Field::vector3("place", -64, 64, 0.25), Field::vector2("far"), Field::scalar("share", 0, 1, 0.125),
        Field::real("mass"), Field::angle("heading", 4), Field::rotation("spin"),
        Field::integer("level", -32'768, 32'767), Field::boolean("lit"), Field::enumeration("colour", colours),
        Field::text("label", 8), Field::bytes("blob", 9), Field::reference("target"), Field::list("stacks", 3, stack),
        Field::list("laps", 4, {Field::real("seconds")})}},
      {"rider",
       {Field::vector2("position", -1000, 1000, 0.001), Field::angle("heading"), Field::parent("mount"),
        Field::integer("gold", 0, UINT32_MAX).owner_only()}}};
  EXPECT_EQ((kinds_of<Everything, Rider>()), by_hand);
  EXPECT_EQ(find_fault({.kinds = by_hand}), std::nullopt);
}

TEST(DeclaredFields, GiveArenaTheSchemaAndTheEventsOfTheFirstRelease) {
  const std::vector round{Field::scalar("x", 0, 40, 0.001), Field::scalar("y", 0, 40, 0.001),
                          Field::scalar("radius", 0, 4, 0.01)};
  auto body = round;
  body.insert(body.end(), {Field::angle("heading"), Field::integer("health", 0, 3)});
  const auto count = [](const char* what) { return Field::integer(what, 0, UINT32_MAX); };
  const Schema released{.axes = {Field::scalar("move_x", -1, 1, 1.0 / 127), Field::scalar("move_y", -1, 1, 1.0 / 127),
                                 Field::angle("aim")},
                        .buttons = {"fire"},
                        .kinds = {{"fighter", body}, {"pillar", round}},
                        .room = {Field::scalar("size_m", 0, 40, 1)},
                        .player = {count("kills"), count("deaths"), count("shots"), count("hits")},
                        .max_rewind = std::chrono::milliseconds{500}};
  EXPECT_EQ(arena::Arena::schema(), released);
  EXPECT_EQ(to_bytes(arena::Tracer{{1.005, 39.996}, {-1e-9, 12.3449}}), "line 1 40 -0 12.34");
  EXPECT_EQ(to_bytes(arena::Kill{3, 12}), "3 shot 12");
}

TEST(DeclaredFields, AreReadBackByStructAndByPosition) {
  const Schema schema{.kinds = kinds_of<Rider, Everything>()};
  Scene scene{schema};
  scene.publish({4}, Everything::sample(), {.owner = 2});

  const auto& entity = *scene.owned<Everything>(2);
  EXPECT_EQ(entity.kind, 1U);
  EXPECT_EQ(entity.as<Everything>(), Everything::sample());
  EXPECT_FALSE(entity.as<Rider>());
  EXPECT_THAT([&] { return entity.read<Rider>(); },
              ThrowsMessage<std::invalid_argument>(HasSubstr(R"(of the kind "everything", and not "rider")")));
  EXPECT_EQ(scene.owned<Rider>(2), nullptr);
  EXPECT_EQ(entity.vector(1), (Vector3{-0x1p100, 0.5, 0}));
  EXPECT_EQ(entity.size(12), 2U);
  EXPECT_EQ(entity.element(12, 0).integer(1), 99);
  EXPECT_THAT([&] { return entity.element(12, 2); },
              ThrowsMessage<std::out_of_range>(HasSubstr("\"stacks\" has no element 2")));
  EXPECT_THAT([&] { return entity.number(0); }, ThrowsMessage<std::invalid_argument>(HasSubstr("\"place\"")));
}

TEST(DeclaredFields, LeaveNothingOfTheElementsThatAListHasLost) {
  const Schema schema{.kinds = kinds_of<Everything>()};
  Scene scene{schema};
  scene.add(0, {}).set(Everything::sample()).resize(12, 0).resize(12, 1);
  EXPECT_EQ(scene.entities()[0].read<Everything>().stacks, (std::vector<Stack>{{Colour::red, 0, ""}}));
}

TEST(DeclaredFields, NameTheFieldInWhichAStructAndTheSchemaDiffer) {
  auto kinds = kinds_of<Rider>();
  kinds[0].fields[1] = Field::real("heading");
  const Schema schema{.kinds = kinds, .room = {Field::real("time")}};
  Scene scene{schema};

  EXPECT_THAT(
      [&] { scene.publish({}, Rider{}); },
      ThrowsMessage<std::invalid_argument>(HasSubstr(R"("heading" of "rider" is not in the schema with that type)")));
  EXPECT_THAT([&] { scene.publish({}, Everything{}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("no kind \"everything\"")));
  EXPECT_THAT([&] { return scene.room().read<Stack>(); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("has \"time\" in its place")));
  EXPECT_THROW(scene.edit_player(0).set(Stack{}), std::invalid_argument);
}

TEST(DeclaredFields, NameAListOrBytesOverTheirBound) {
  const Schema schema{.kinds = kinds_of<Everything>()};
  Scene scene{schema};
  EXPECT_THAT([&] { scene.publish({}, Everything{.laps = std::vector<double>(5)}); },
              ThrowsMessage<std::length_error>(HasSubstr("\"laps\" holds at most 4 elements, and was given 5")));
  EXPECT_THAT([&] { return to_bytes(Everything{.blob = std::vector<std::uint8_t>(10)}); },
              ThrowsMessage<std::length_error>(HasSubstr("\"blob\" holds at most 9 bytes")));
}

TEST(DeclaredFields, AreSavedWithoutBeingListedAgain) {
  auto precise = Everything::sample();
  precise.place.x = 0.1;
  EXPECT_EQ(PlainValues::read<Everything>("part", PlainValues::write("part", precise)), precise);
}

struct Pad {
  static auto fields(auto& self) {
    return std::tuple{field::button("jump", self.jump), field::vector("look", self.look, -1, 1, 0.5),
                      field::enumeration("weapon", self.weapon, "red", "green", "blue"),
                      field::button("fire", self.fire)};
  }

  ButtonState jump;
  Vector3 look;
  Colour weapon = Colour::red;
  bool fire = false;
};

TEST(DeclaredFields, MapControlsToAxesAndButtons) {
  const auto look = [](const char* name) { return Field::scalar(name, -1, 1, 0.5); };
  EXPECT_EQ(axes_of<Pad>(),
            (std::vector{look("look_x"), look("look_y"), look("look_z"), Field::integer("weapon", 0, 2)}));
  EXPECT_EQ(buttons_of<Pad>(), (std::vector<std::string>{"jump", "fire"}));

  const auto input = Input::of(Pad{{true}, {1, 0.5, -1}, Colour::blue});
  EXPECT_EQ(input.buttons, 1U);
  const auto read = PlayerInput{.axes = input.axes, .held = input.buttons, .presses = {2, 1}}.read<Pad>();
  EXPECT_EQ(read.look, (Vector3{1, 0.5, -1}));
  EXPECT_EQ(read.weapon, Colour::blue);
  EXPECT_TRUE(read.jump.held && read.jump.presses == 2);
  EXPECT_TRUE(read.fire) << "a tap is not lost for being over";
}

TEST(DeclaredFields, NameTheControlInWhichAStructAndTheSchemaDiffer) {
  const auto fault_with = [](std::vector<std::string> buttons) -> std::string {
    const Schema schema{.axes = axes_of<Pad>(), .buttons = std::move(buttons)};
    const Scene scene{schema};
    Random random{1};
    try {
      BotTurn{0, scene, random}.set_controls(Pad{});
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_EQ(fault_with({"jump", "fire", "newer"}), "");
  EXPECT_EQ(fault_with({}), R"(the control "jump" is not among the schema's buttons)");
  EXPECT_THAT(fault_with({"fire", "jump"}), HasSubstr(R"(which have "fire" in its place)"));
}

struct Careless {
  static auto fields(auto& self) { return std::tuple{field::real("x", self.x), field::real("y", self.x)}; }

  double x = 0;
};

struct Narrow {
  static auto fields(auto& self) { return std::tuple{field::integer("shells", self.shells, -5, 1000)}; }

  std::uint8_t shells = 0;
};

TEST(DeclaredFields, AreEachOneMemberAndHoldNoMoreThanIt) {
  EXPECT_THAT(fields_of<Careless>, ThrowsMessage<std::invalid_argument>(HasSubstr(R"("x" and "y" are the same)")));
  EXPECT_EQ(fields_of<Narrow>(), std::vector{Field::integer("shells", 0, 255)});
}

TEST(Vector, IsNormalisedUnlessItHasNoLength) {
  EXPECT_EQ((Vector3{0, -3, 4}).normalised(), (Vector3{0, -0.6, 0.8}));
  EXPECT_EQ((-Vector2{3, 4}).normalised(), (Vector2{-0.6, -0.8}));
  EXPECT_EQ(Vector2{}.normalised(), Vector2{});
}

TEST(Entity, IsPlacedThroughAllItsParents) {
  const Schema schema{.kinds = kinds_of<Rider>()};
  Scene scene{schema};
  scene.publish({2}, Rider{{1, 0}, 0.25, EntityId{1}});
  scene.publish({1}, Rider{{2, 0}, std::numbers::pi / 2, EntityId{0}});
  scene.publish({0}, Rider{{10, 20}, std::numbers::pi / 2});

  const auto world = scene.entity({2})->world();
  EXPECT_LT((world.position - Vector3{9, 22, 0}).length(), 1e-12);
  EXPECT_NEAR(world.heading(), 0.25 - std::numbers::pi, 1e-12);
}

TEST(Rotation, TurnsInTheOrderThatItIsChained) {
  const auto quarter = std::numbers::pi / 2;
  const auto both = Rotation::about({0, 0, 1}, quarter).then(Rotation::about({1, 0, 0}, quarter));
  EXPECT_LT((both.turn({1, 0, 0}) - Vector3{0, 0, 1}).length(), 1e-12);
}

TEST(Schema, NamesTheFieldThatBreaksARule) {
  const auto place = Field::vector2("place");
  const std::vector<std::pair<std::vector<Field>, std::string>> cases{
      {{place, Field::boolean("place")}, "\"place\" is used twice"},
      {{Field::enumeration("team", {"red", "red"})}, R"("team" is wrong: the name "red" is used twice)"},
      {{Field::enumeration("team", {})}, "\"team\" needs 1 to 1,024 names"},
      {{Field::vector3("place", 1, 0, 1)}, "\"place\" needs min <= max"},
      {{Field::list("bag", 0, {place})}, "\"bag\" needs a bound"},
      {{Field::list("bag", 2, {place, place})}, R"("bag" is wrong: the name "place" is used twice)"},
      {{Field::list("bag", 2, {Field::list("box", 2, {place})})}, R"("bag" cannot hold "box")"},
      {{Field::list("bag", 117, {Field::real("weight")})}, "more than 64 fields, from \"bag\" on, which counts as 65"},
      {{Field::bytes("blob", 500)}, "more than 64 fields, from \"blob\" on"},
      {{Field::parent("horse"), Field::parent("cart")}, "\"cart\" is a second parent"},
      {{Field::parent("horse").owner_only()}, "\"horse\" cannot be a parent"},
      {{place.curved_by("pace")}, R"("place" is curved by "pace")"},
      {{place.curved_by("pace"), Field::vector3("pace")}, R"("place" is curved by "pace")"},
      {{place.curved_by("pace"), Field::vector2("pace").owner_only()}, R"("place" is curved by "pace")"},
      {{Field::angle("turn").curved_by("pace"), Field::real("pace")}, "\"turn\" cannot be curved"}};
  for (const auto& [fields, fault] : cases)
    EXPECT_THAT(find_fault({.kinds = {{"thing", fields}}}).value_or(""),
                AllOf(HasSubstr("kind \"thing\""), HasSubstr(fault)));

  const auto fault_of = [](const Schema& schema) { return find_fault(schema).value_or(""); };
  EXPECT_THAT(fault_of({.room = {place.owner_only()}}), HasSubstr("room: \"place\" cannot be owner-only"));
  EXPECT_THAT(fault_of({.player = {Field::parent("leader")}}), HasSubstr("player: \"leader\" cannot be a parent"));
  EXPECT_THAT(fault_of({.commands = {{"buy", {}}, {"buy", {}}}}),
              HasSubstr("commands: the name \"buy\" is used twice"));
  EXPECT_THAT(fault_of({.events = {{"map", {Field::list("cells", 3000, {place})}}}}),
              HasSubstr("events: \"map\" can take 24006 bytes"));
}

}  // namespace
}  // namespace tactus::testing
