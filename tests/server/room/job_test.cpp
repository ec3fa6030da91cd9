#include <atomic>
#include <set>

#include "play.hpp"

namespace tactus::testing {
namespace {

// Every command becomes a job, or "many" becomes 64, and every result an event.
class Outsourcer final : public Game {
 public:
  static Schema schema() { return Script::schema(); }
  static std::string work(std::string_view request) {
    static std::atomic<int> calls = 0;
    if (request == "throw") throw std::runtime_error{"no path"};
    return request == "huge" ? std::string(max_message_bytes + 1, 'x') : "done " + std::to_string(++calls);
  }

  explicit Outsourcer(const RoomSetup& /*setup*/) {}

  void step(Tick& tick) override {
    for (const auto& result : tick.job_results()) {
      log_.push_back(std::to_string(result.id) + (result.failed ? " failed: " : " ") + std::string{result.data});
      tick.emit(log_.back());
    }
    for (const auto& command : tick.commands()) {
      for (int count = command.data == "many" ? 64 : 1; count > 0; --count) tick.start_job(++jobs_, command.data);
    }
  }
  void publish(Scene& /*scene*/) const override {}
  void save(Writer& out) const override {
    out.part("all");
    out.write(jobs_, log_);
  }
  void load(Reader& in) override {
    in.part("all");
    in.read(jobs_, log_);
  }

 private:
  std::uint32_t jobs_ = 0;
  std::vector<std::string> log_;
};

class Jobs : public ::testing::TestWithParam<Mode> {
 protected:
  void order(std::string_view command, Duration wait) {
    ASSERT_EQ(client.send_command(command), SendResult::queued);
    harness.run_for(wait);
  }

  std::vector<std::string> events;
  Harness harness{GameType::of<Outsourcer>(), {.server = {.mode = GetParam()}, .job_time = 1s}};
  Client& client = join_and_play(harness, {.on_frame =
                                               [this](Client&, const Frame& frame, TimePoint) {
                                                 for (const auto& event : frame.events())
                                                   events.emplace_back(event.data);
                                               }})
                       .client();
};
INSTANTIATE_TEST_SUITE_P(InEachMode, Jobs, ::testing::Values(Mode::snapshot, Mode::lockstep),
                         [](const auto& test) { return test.param == Mode::snapshot ? "snapshot" : "lockstep"; });

// The result differs with every call, so a lockstep client that ran the job itself would desync.
TEST_P(Jobs, RunOnTheServerAloneAndComeBackInALaterTick) {
  order("plan", 900ms);
  EXPECT_THAT(events, ElementsAre());
  harness.run_for(1s);
  EXPECT_THAT(events, ElementsAre(::testing::StartsWith("1 done")));
  EXPECT_EQ(harness.metrics().value("tactus_desyncs_total"), 0);
  EXPECT_EQ(harness.metrics().value("tactus_tick_overruns_total"), 0);
}

TEST_P(Jobs, ThatThrowOrReturnTooMuchFailAndLeaveTheRoomRunning) {
  order("throw", 2s);
  order("huge", 2s);
  EXPECT_THAT(events, ElementsAre("1 failed: no path", HasSubstr("2 failed: a job's result holds at most")));
  EXPECT_EQ(harness.metrics().value("tactus_jobs_total", "failed"), 2);
}

TEST_P(Jobs, BeyondTheLimitFailAndEachHasOneResult) {
  order("many", 100ms);
  order("one more", 2s);
  order("later", 2s);
  EXPECT_EQ(events.front(), "65 failed: a room runs at most 64 jobs at once");
  EXPECT_EQ(std::set(events.begin(), events.end()).size(), 66U);
  EXPECT_EQ(harness.metrics().value("tactus_jobs_total", "done"), 65);
}

TEST(Job, OfALastStepRunsBeforeItsRoomsHookAndHoldsUpNoOther) {
  std::vector<std::string> seen;
  Script script;
  script.step = [](Tick& tick) {
    for (const auto& join : tick.joins()) {
      for (std::uint32_t id = 0; join.name == "saver" && id < 20; ++id) tick.start_job(id, "");
      tick.end_match("");
    }
  };
  auto game = script.type();
  game.work = [&](std::string_view) { return seen.emplace_back("job"); };
  Harness harness{
      game,
      {.server = {.on_room_closed = [&](const ClosedRoom& room) { seen.push_back(room.room); }}, .job_time = 20s}};
  run_until_closed(harness, harness.join({.client = {.name = "saver", .room = "first"}}));
  run_until_closed(harness, harness.join({.client = {.room = "second"}}));
  EXPECT_THAT(seen, ElementsAre("second"));
  harness.run_for(20s);
  EXPECT_EQ(std::ranges::count(seen, "job"), 20);
  EXPECT_EQ(seen.back(), "first");
}

TEST(Job, OfAGameWithoutWorkClosesItsRoom) {
  Script script;
  script.step = [](Tick& tick) { tick.start_job(1, "x"); };
  Harness harness{script.type()};
  EXPECT_EQ(run_until_closed(harness, harness.join()).reason, Reason::room_crashed);
}

}  // namespace
}  // namespace tactus::testing
