#pragma once

#include "farm.hpp"
#include "play.hpp"
#include "recording/replayer.hpp"
#include "scratch_folder.hpp"

namespace tactus::testing {

// A server of farms that records, in each mode.
class FarmFixture : public ::testing::TestWithParam<Mode> {
 protected:
  explicit FarmFixture(EmptyRooms empty_rooms) { options.server.empty_rooms = empty_rooms; }

  void SetUp() override { start(GameType::of<Farm>()); }

  // With the options as they are now, and the images of the server before.
  void start(const GameType& type) {
    auto next = std::make_unique<Harness>(game = type, options);
    if (harness) {
      next->saves() = harness->saves();
      next->sleeping_rooms() = harness->sleeping_rooms();
    }
    harness = std::move(next);
    harness->restart_server();
  }

  HarnessPlayer& knock(const std::string& player, const std::string& room) {
    if (options.server.keys.empty()) return harness->join({.client = {.name = player, .room = room}});
    return harness->join(with_token({.player = player, .room = room}, Link::wifi()));
  }
  HarnessPlayer& enter(const std::string& player, const std::string& room = "home") {
    auto& guest = knock(player, room);
    EXPECT_TRUE(harness->run_until([&] { return guest.client().state() != ClientState::connecting; }));
    EXPECT_EQ(guest.client().ending().reason, Reason::none) << guest.client().ending().text;
    return guest;
  }
  // The order is its own id.
  BackendStatus order(const std::string& text, std::string room = "home") {
    return harness->send_message(std::move(room), text, text).get().status;
  }
  [[nodiscard]] const Farm& farm(const std::string& room = "home") const {
    const auto* found = harness->game<Farm>(room);
    if (found == nullptr) throw std::logic_error{room + " is not open"};
    return *found;
  }

  void expect_recordings_to_replay(std::size_t count) {
    EXPECT_EQ(harness->metrics().value("tactus_desyncs_total"), 0);
    harness->stop_server();
    for (const auto& file : std::filesystem::directory_iterator{recordings.path()}) {
      Replayer replayer{read_whole_file(file), {game, GameType::of<Farm>()}};
      replayer.verify();
      replayer.approach(0);
      EXPECT_EQ(replayer.simulation().tick(), replayer.setup().tick);
      replayer.verify();
      --count;
    }
    EXPECT_EQ(count, 0U);
  }

  ScratchFolder recordings;
  std::vector<ClosedRoom> closed;
  std::vector<MatchPost> posts;
  GameType game;
  HarnessOptions options{.server = {.mode = GetParam(),
                                    .record = recordings.path(),
                                    .keys = {test_key},
                                    .on_room_closed = [this](const ClosedRoom& room) { closed.push_back(room); },
                                    .on_post = [this](const MatchPost& post) { posts.push_back(post); }},
                         .job_time = 2s,
                         .tick_threads = 2};
  std::unique_ptr<Harness> harness;
};

inline std::string name_of_mode(const ::testing::TestParamInfo<Mode>& test) {
  return test.param == Mode::snapshot ? "snapshot" : "lockstep";
}

}  // namespace tactus::testing
