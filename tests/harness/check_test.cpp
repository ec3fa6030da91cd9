// `tactus check` waits for the real clock, which is why these are here.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ctime>
#include <set>

#include "check/determinism.hpp"
#include "script.hpp"

namespace tactus::testing {
namespace {

using ::testing::HasSubstr;

enum class Flaw : std::uint8_t { none, unsaved_member, unsaved_and_only_shown, wall_clock, address_order };

// Its flaw first matters on tick 200.
template <Flaw flaw>
class Flawed final : public Game {
 public:
  static Schema schema() { return Script::schema(); }
  explicit Flawed(const RoomSetup& /*setup*/) {
    for (std::uint64_t value = 0; value < 20; ++value) things_.insert(std::make_unique<std::uint64_t>(value));
  }

  void step(Tick& tick) override {
    shown_ = tick.number() >= 200;
    ++steps_;
    if (!shown_) return;
    if (flaw == Flaw::unsaved_member) score_ += steps_;
    if (flaw == Flaw::wall_clock) score_ += static_cast<std::uint64_t>(std::time(nullptr));
    for (const auto& thing : things_) score_ = (flaw == Flaw::address_order ? 31 : 1) * score_ + *thing;
  }
  void publish(Scene& scene) const override {
    if (flaw == Flaw::unsaved_and_only_shown && shown_) scene.edit_room().set(clock_field, static_cast<double>(steps_));
  }
  void save(Writer& out) const override {
    out.part("shown");
    out.write(shown_);
    out.part("score");
    out.write(score_);
  }
  void load(Reader& in) override {
    in.part("shown");
    in.read(shown_);
    in.part("score");
    in.read(score_);
  }

 private:
  bool shown_ = false;
  std::uint64_t steps_ = 0;
  std::uint64_t score_ = 0;
  std::set<std::unique_ptr<std::uint64_t>> things_;
};

template <Flaw flaw>
std::optional<CheckFailure> check() {
  return check_determinism(GameType::of<Flawed<flaw>>(), {.setup = {.room_size = 4}, .ticks = 400});
}

void expect_failure(const std::optional<CheckFailure>& failure, const char* part, const char* explanation) {
  ASSERT_TRUE(failure);
  EXPECT_EQ(failure->tick, 200);
  EXPECT_EQ(failure->part, part);
  EXPECT_THAT(failure->explanation, HasSubstr(explanation));
}

TEST(Check, PassesASoundGame) { EXPECT_FALSE(check<Flaw::none>()); }

TEST(Check, CatchesAMemberThatIsNotSaved) {
  expect_failure(check<Flaw::unsaved_member>(), "score", "save and load");
  expect_failure(check<Flaw::unsaved_and_only_shown>(), "", "save and load");
}

TEST(Check, LoadsEvenAMatchThatEndsSoon) {
  struct Brief final : Game {
    static Schema schema() { return {}; }
    explicit Brief(const RoomSetup& /*setup*/) {}
    void step(Tick& tick) override { tick.end_match(""); }
    void publish(Scene& /*scene*/) const override {}
    void save(Writer& out) const override { out.part("forgotten"); }
    void load(Reader& /*in*/) override {}
  };
  EXPECT_THAT(check_determinism(GameType::of<Brief>(), {}).value().explanation, HasSubstr("unread"));
}

// Sound wherever a game is new, or alone in its process.
template <bool Shares>
struct Careless final : Game {
  static constexpr bool loads_in_place = !Shares;
  static Schema schema() { return {}; }
  explicit Careless(const RoomSetup& /*setup*/) { steps() = 0; }
  void step(Tick& /*tick*/) override { list.push_back(++steps()); }
  void publish(Scene& /*scene*/) const override {}
  void save(Writer& out) const override {
    out.part("list");
    out.write(list);
  }
  void load(Reader& in) override {
    in.part("list");
    in.read(list);
    steps() += static_cast<int>(list.size());
  }

  int& steps() {
    static int shared = 0;
    return Shares ? shared : own_steps;
  }

  int own_steps = 0;
  std::vector<int> list;
};

TEST(Check, CatchesWhatOnlyARollbackShows) {
  const CheckOptions options{.ticks = 20};
  EXPECT_THAT(check_determinism(GameType::of<Careless<false>>(), options).value().explanation,
              HasSubstr("loads_in_place"));
  EXPECT_THAT(check_determinism(GameType::of<Careless<true>>(), options).value().explanation, HasSubstr("share"));
}

TEST(Check, CatchesAChangeThatBumpsNoRevision) {
  struct Forgetful final : Game {
    static Schema schema() { return {}; }
    explicit Forgetful(const RoomSetup& /*setup*/) {}
    void step(Tick& tick) override { map += tick.number() == 10 ? 1 : 0; }
    void publish(Scene& /*scene*/) const override {}
    void save(Writer& out) const override {
      if (out.part_if_changed("map", revision)) out.write(map);
    }
    void load(Reader& in) override {
      if (in.part_if_changed("map", revision)) in.read(map);
    }

    int map = 0;
    PartRevision revision;
  };
  const auto failure = check_determinism(GameType::of<Forgetful>(), {.ticks = 20}).value();
  EXPECT_EQ(failure.tick, 10);
  EXPECT_EQ(failure.part, "map");
  EXPECT_THAT(failure.explanation, HasSubstr("PartRevision"));
}

TEST(Check, CatchesAReadOfTheWallClock) { expect_failure(check<Flaw::wall_clock>(), "score", "clock"); }

TEST(Check, CatchesIterationInOrderOfAddress) {
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
  GTEST_SKIP() << "AddressSanitizer holds freed memory back, so the heap cannot be shuffled";
#endif
#endif
  expect_failure(check<Flaw::address_order>(), "score", "addresses");
}

}  // namespace
}  // namespace tactus::testing
