// Sessions that outlast their connection.
#include "play.hpp"
#include "tally.hpp"
#include "transport/packet.hpp"

namespace tactus::testing {
namespace {

using ::testing::IsEmpty;

// A player who sends numbered commands, which the game sends to everybody as events.
struct Talker {
  [[nodiscard]] PlayerOptions options(PlayerOptions base = {}) {
    base.on_frame = [this](Client& client, const Frame& frame, TimePoint) {
      if (client.state() == ClientState::connecting) return;
      for (const auto& event : frame.events()) {
        if (event.data != "welcome") heard.emplace_back(event.data);
      }
      const auto text = name + std::to_string(said.size());
      if (talks && ++frames % 10 == 0 && client.send_command(text) == SendResult::queued) said.push_back(text);
      clock = frame.scene().room().number(clock_field);
      entities = frame.scene().entities().size();
    };
    return base;
  }

  [[nodiscard]] std::vector<std::string> heard_from(const Talker& other) const {
    auto from_other = heard;
    std::erase_if(from_other, [&](const std::string& text) { return !text.starts_with(other.name); });
    return from_other;
  }

  std::string name;
  bool talks = true;
  int frames = 0;
  std::vector<std::string> said;
  std::vector<std::string> heard;
  double clock = 0;
  std::size_t entities = 0;
};

class Outage : public ::testing::TestWithParam<std::tuple<Mode, int>> {};

// Past neither timeout, past the server's, and past both.
INSTANTIATE_TEST_SUITE_P(Seconds, Outage,
                         ::testing::Combine(::testing::Values(Mode::snapshot, Mode::lockstep),
                                            ::testing::Values(8, 12, 20)));

TEST_P(Outage, LosesAndRepeatsNoCommandOrEvent) {
  const auto [mode, seconds] = GetParam();
  Talker ada{"ada"};
  Talker bo{"bo"};
  Harness harness{GameType::of<Tally>(), {.server = {.mode = mode}}};
  auto& player = join_and_play(harness, ada.options({.link = Link::bad()}));
  join_and_play(harness, bo.options());
  harness.run_for(2s);

  player.set_link(dead_link());
  harness.run_for(std::chrono::seconds{seconds});
  EXPECT_EQ(player.client().state(), seconds > 15 ? ClientState::reconnecting : ClientState::playing);
  player.change_address();
  player.set_link(Link::bad());
  harness.run_for(6s);
  ada.talks = bo.talks = false;
  harness.run_for(3s);

  EXPECT_EQ(player.client().state(), ClientState::playing);
  EXPECT_GT(ada.said.size(), 6U * static_cast<unsigned>(seconds));
  EXPECT_EQ(ada.heard_from(ada), ada.said);
  EXPECT_EQ(ada.heard_from(bo), bo.said);
  EXPECT_NEAR(ada.clock, bo.clock, 40);
  EXPECT_EQ(ada.entities, 1U);
  const auto stats = player.client().stats();
  EXPECT_EQ(stats.commands_confirmed, ada.said.size());
  EXPECT_EQ(stats.desyncs, 0U);
  EXPECT_EQ(stats.resumes, seconds > 15 ? 1U : 0U);
  EXPECT_EQ(harness.metrics().value("tactus_resumes_total"), seconds > 10 ? 1 : 0);
}

class Resume : public ::testing::Test {
 protected:
  Resume() {
    script.step = [this](Tick& tick) {
      for (const auto& leave : tick.leaves()) told.push_back("leave " + std::string{name_of(leave.reason)});
      told.insert(told.end(), tick.away().size(), "away");
      told.insert(told.end(), tick.back().size(), "back");
      std::exchange(next_step, [](Tick&) {})(tick);
    };
  }

  HarnessPlayer& cut_off_for(Duration span, std::chrono::seconds token_life = 5s) {
    auto& player = join_and_play(harness, with_token({.player = "ada", .expires = harness.wall_time() + token_life}));
    player.set_link(dead_link());
    harness.run_for(span);
    return player;
  }

  // How soon a client whose link is back learns why it has no seat.
  void expect_refusal(HarnessPlayer& player, Reason reason) {
    player.set_link(Link::lan());
    harness.run_for(2s);
    EXPECT_EQ(player.client().ending().reason, reason);
    EXPECT_EQ(player.client().stats().resumes, 0U);
  }

  Script script;
  std::vector<std::string> told;
  std::function<void(Tick&)> next_step = [](Tick&) {};
  std::vector<std::string> uplink;
  Harness harness{script.type(),
                  {.server = {.keys = {test_key}}, .on_datagram = [this](Direction direction, std::string_view bytes) {
                     if (direction == Direction::to_server) uplink.emplace_back(bytes);
                   }}};
};

TEST_F(Resume, NeedsNoLiveTokenAndCanHappenAgainAndAgain) {
  auto& player = cut_off_for(0s);
  for (unsigned count = 1; count <= 3; ++count) {
    player.set_link(dead_link());
    harness.run_for(20s);
    player.set_link(Link::wifi());
    harness.run_for(2s);
    EXPECT_EQ(player.client().stats().resumes, count);
  }
  EXPECT_THAT(told, ElementsAre("away", "back", "away", "back", "away", "back"));
}

TEST_F(Resume, AfterAStallOfTheServerIsNoNewsToTheGame) {
  auto& player = join_and_play(harness, with_token({.player = "ada"}));
  harness.stall_server(25s);
  harness.run_for(27s);
  EXPECT_EQ(player.client().state(), ClientState::playing);
  EXPECT_THAT(told, IsEmpty());
}

TEST_F(Resume, IsNotNeededAfterAPauseWithinTheGracePeriod) {
  auto& player = join_and_play(harness, with_token({.player = "ada"}));
  player.pause(25s);
  harness.run_for(26s);
  EXPECT_EQ(player.client().state(), ClientState::playing);
  EXPECT_THAT(told, ElementsAre("away", "back"));
}

TEST_F(Resume, IsVoidedByAKick) {
  auto& player = cut_off_for(16s);
  next_step = [](Tick& tick) { tick.kick(0, "idle"); };
  harness.run_for(1s);
  expect_refusal(player, Reason::kicked);
}

TEST_F(Resume, IsVoidedByATakeover) {
  auto& player = cut_off_for(16s);
  auto& successor = join_and_play(harness, with_token({.player = "ada"}));
  expect_refusal(player, Reason::replaced);
  EXPECT_EQ(successor.client().state(), ClientState::playing);
}

TEST_F(Resume, IsVoidedByTheEndOfTheGracePeriod) {
  expect_refusal(cut_off_for(31s), Reason::timed_out);
  EXPECT_THAT(told, ElementsAre("away", "leave timed_out"));
}

TEST_F(Resume, IsVoidedByARestartAfterWhichOldDatagramsAreAllRejected) {
  auto& player = cut_off_for(16s, 1h);
  harness.restart_server();
  expect_refusal(player, Reason::timed_out);
  const auto dropped_before = harness.metrics().value("tactus_datagrams_dropped_total");
  const auto old = uplink;
  for (const auto& datagram : old) {
    harness.inject(datagram);
    harness.run_for(1ms);
  }
  harness.run_for(1s);
  const auto packets =
      std::ranges::count_if(old, [](const std::string& datagram) { return session_of(as_bytes(datagram)) != 0; });
  EXPECT_EQ(harness.metrics().value("tactus_datagrams_dropped_total") - dropped_before, static_cast<double>(packets));
  EXPECT_EQ(harness.metrics().value("tactus_rooms_closed_total"), 0);
  EXPECT_EQ(harness.metrics().value("tactus_rooms"), 0);
}

TEST_F(Resume, CannotBeReplayed) {
  auto& player = cut_off_for(16s);
  player.set_link(Link::lan());
  harness.run_for(1s);
  for (const auto& datagram : std::vector{uplink}) harness.inject(datagram);
  harness.run_for(20s);
  EXPECT_EQ(harness.metrics().value("tactus_resumes_total"), 1);
  EXPECT_THAT(told, ElementsAre("away", "back"));
}

TEST_F(Resume, BacksOffAndThenGivesUp) {
  auto& player = cut_off_for(15s);
  const auto sent_in = [&](Duration span) {
    uplink.clear();
    harness.run_for(span);
    return uplink.size();
  };
  const auto at_first = sent_in(3s);
  harness.run_for(13s);
  EXPECT_LE(3 * sent_in(3s), at_first);
  EXPECT_EQ(player.client().state(), ClientState::reconnecting);
  harness.run_for(1500ms);
  EXPECT_EQ(player.client().ending().reason, Reason::timed_out);
}

TEST_F(Resume, CanBeTurnedOff) {
  auto options = with_token({.player = "ada"});
  options.client.reconnect_time = 0s;
  auto& player = join_and_play(harness, options);
  player.set_link(dead_link());
  harness.run_for(15100ms);
  EXPECT_EQ(player.client().ending().reason, Reason::timed_out);
}

TEST_F(Resume, EndsWithAPlayerWhoIsOwedTooMuch) {
  auto& player = cut_off_for(16s);
  for (int step = 0; step < 2; ++step) {
    next_step = [](Tick& tick) {
      for (int count = 0; count < 200; ++count) tick.emit(std::string(16'000, 'x'));
    };
    harness.run_for(500ms);
  }
  expect_refusal(player, Reason::too_slow);
}

}  // namespace
}  // namespace tactus::testing
