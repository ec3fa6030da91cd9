#include <gmock/gmock.h>

#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include <tactus/fixed.hpp>

#include "sim/state_difference.hpp"

namespace tactus::testing {
namespace {

template <class Value>
struct Holder final : Game {
  void step(Tick& /*tick*/) override {}
  void publish(Scene& /*scene*/) const override {}
  void save(Writer& out) const override {
    out.part("it");
    out.write(*value);
  }
  void load(Reader& in) override {
    in.part("it");
    in.read(*value);
  }

  Value* value = nullptr;
};

// Whose whole state is the value, which must outlive it.
template <class Value>
Simulation simulation_of(Value& value) {
  const GameType type{.create = [&](const RoomSetup& /*setup*/) {
    auto game = std::make_unique<Holder<Value>>();
    game->value = &value;
    return game;
  }};
  return {type, {}, {}, 0};
}

constexpr std::size_t bytes_before_value = (1 + 6 + 4 + 8 + 4) + (1 + 2 + 4);

template <class Value>
Buffer bytes_of(Value value) {
  const auto state = simulation_of(value).save();
  return {state.begin() + bytes_before_value, state.end()};
}

// It is loaded over what `before` holds. The digest that is made on the way must be that of the bytes.
template <class Value>
void expect_round_trip(Value value, Value before = {}) {
  auto original = simulation_of(value);
  const auto state = original.save();
  EXPECT_EQ(original.digest().whole, digest_of(state).whole);
  EXPECT_EQ(original.digest().state_bytes, state.size());
  simulation_of(before).load(state);
  EXPECT_TRUE(before == value);
}

struct Nothing {
  static auto members(auto& /*self*/) { return std::tie(); }
  bool operator==(const Nothing&) const = default;
};

struct Soldier {
  static auto members(auto& self) { return std::tie(self.x, self.health, self.alive); }
  bool operator==(const Soldier&) const = default;

  float x = 0;
  std::int16_t health = 0;
  bool alive = false;
};

TEST(OrdinaryState, SavesAndLoads) {
  expect_round_trip(std::map<std::string, std::vector<Soldier>>{{"a", {{1, -2, true}}}, {"b", {}}}, {{"z", {}}});
  expect_round_trip(std::multimap<int, int>{{1, 3}, {1, 2}});
  expect_round_trip(std::unordered_map<int, std::unordered_set<std::string>>{{1, {"x", "yy"}}, {300, {}}, {2, {"z"}}});
  expect_round_trip(std::set<std::pair<int, Fixed>>{{1, Fixed{0.5}}, {-1, 2}});
  expect_round_trip(std::tuple<std::optional<int>, std::optional<Soldier>, std::monostate>{7, std::nullopt, {}},
                    {std::nullopt, Soldier{}, {}});
  expect_round_trip(std::vector<std::variant<std::monostate, int, std::string>>{{}, 3, "three"});
  expect_round_trip(std::bitset<11>{0b10100000101}, ~std::bitset<11>{});
  expect_round_trip(std::vector<bool>{true, false, true}, std::vector<bool>(9));
  expect_round_trip(std::tuple<std::deque<int>, std::list<std::string>, std::forward_list<int>>{{1, 2}, {"a"}, {3, 4}});
  expect_round_trip(std::queue<int>{std::deque{1, 2}});
  expect_round_trip(std::vector<Nothing>(50));
  expect_round_trip(std::vector<Soldier>(20'000, {1, 2, true}));
  expect_round_trip(std::pair{std::vector<std::uint32_t>(100'000, 7), std::string(5000, 'x')});
}

TEST(OrdinaryState, KeepsTheBytesOfTheFirstRelease) {
  EXPECT_EQ(bytes_of(std::vector<std::uint16_t>{0x102, 3}), (Buffer{2, 0, 0, 0, 2, 1, 3, 0}));
  EXPECT_EQ(bytes_of(std::array<Soldier, 1>{{{1, -2, true}}}), (Buffer{0, 0, 0x80, 0x3F, 0xFE, 0xFF, 1}));
  EXPECT_EQ(bytes_of(std::vector<bool>{true, false}), (Buffer{2, 0, 0, 0, 1, 0}));
  EXPECT_EQ(bytes_of(std::map<std::uint8_t, std::string>{{5, "a"}}), (Buffer{1, 0, 0, 0, 5, 1, 0, 0, 0, 'a'}));
}

TEST(OrdinaryState, HasTheSameBytesWhateverTheHashOrder) {
  std::unordered_map<std::uint32_t, std::unordered_set<int>> rising;
  auto falling = rising;
  falling.reserve(50'000);
  for (std::uint32_t key = 0; key < 5000; ++key) {
    rising[key] = {1, 14, 27};
    falling[4999 - key] = {27, 14, 1};
  }
  ASSERT_NE(rising.begin()->first, falling.begin()->first);
  EXPECT_EQ(bytes_of(rising), bytes_of(falling));
  expect_round_trip(rising);
}

template <class Value>
void expect_refusal(Value value, std::size_t at, std::uint8_t byte, const char* why) {
  auto simulation = simulation_of(value);
  auto state = simulation.save();
  state.at(bytes_before_value + at) = byte;
  EXPECT_THAT([&] { simulation.load(state); }, ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(why)));
}

TEST(OrdinaryState, ThatIsDamagedIsRefusedBeforeMemoryRunsOut) {
  expect_refusal(std::vector<Nothing>(50), 3, 0xFF, "too many elements that save nothing");
  expect_refusal(std::vector<std::uint64_t>(2), 3, 0xFF, "longer than its part");
  expect_refusal(std::set<std::uint8_t>{1, 2}, 3, 0xFF, "past the end");
  expect_refusal(std::set<std::uint8_t>{1, 2}, 5, 1, "twice");
  expect_refusal(std::variant<int, float>{}, 0, 2, "no such alternative");
  expect_refusal(std::bitset<3>{}, 0, 8, "more bits");
  expect_refusal(std::vector<Soldier>(1), 10, 2, "neither true nor false");
}

TEST(OrdinaryState, IsComparedValueByValue) {
  using Army = std::pair<std::vector<Soldier>, std::vector<int>>;
  Army ours{{{1, 5, true}, {2.5F, 5, true}}, {1, 2}};
  Army theirs{{{1, 5, true}, {2.75F, -6, true}}, {9}};
  Army loaded;
  auto simulation = simulation_of(loaded);
  const auto parts = compare_states(simulation, simulation_of(ours).save(), simulation_of(theirs).save(), 10);

  ASSERT_EQ(parts.size(), 1U);
  std::vector<std::string> lines;
  for (auto [place, one, other] : parts[0].values)
    lines.push_back(place.append(": ").append(one).append(" ").append(other));
  EXPECT_THAT(lines, ::testing::ElementsAre("value 1, member 1, element 1, member 1: 2.5 2.75",
                                            "value 1, member 1, element 1, member 2: 5 -6",
                                            "value 1, member 2, its size: 2 1"));
  EXPECT_EQ(parts[0].name, "it");
}

}  // namespace
}  // namespace tactus::testing
