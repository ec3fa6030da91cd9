#pragma once

#include "farm_fixture.hpp"

namespace tactus::testing {

// Two servers of farms, of which the harness begins with the giver.
class HandOverFixture : public FarmFixture {
 protected:
  HandOverFixture() : FarmFixture{EmptyRooms::close} {
    options.server.log = [this](const LogEntry& entry) { logged.push_back(entry.message); };
  }

  void SetUp() override { start_both(GameType::of<Farm>()); }
  void start_both(const GameType& type) {
    start(type);
    giver = harness->server_address();
    heir = harness->add_server();
  }

  // Then the two change their roles.
  void move(const std::string& room = "home") {
    const auto reply = harness->hand_over_room(room, heir).get();
    ASSERT_EQ(reply.status, BackendStatus::done) << reply.error;
    EXPECT_EQ(reply.address, heir);
    harness->use_server(heir);
    std::swap(giver, heir);
  }

  // Runs until the room has stopped for the heir's last answer, which a slow link between them then holds up.
  void run_until_frozen(const std::string& room = "home") {
    harness->set_server_link({.latency = 100ms});
    pending = harness->hand_over_room(room, heir);
    ASSERT_TRUE(harness->run_until([&] { return harness->rooms().at(0).ledger.pending > 1; }));
  }

  [[nodiscard]] std::vector<RoomStatus> rooms_on(const std::string& server) {
    const auto current = harness->server_address();
    harness->use_server(server);
    auto rooms = harness->rooms();
    harness->use_server(current);
    return rooms;
  }

  void expect_to_play_on(HarnessPlayer& player, std::uint64_t hand_overs, const std::string& room = "home") {
    const auto word = "word " + std::to_string(++words_);
    ASSERT_EQ(player.client().send_command(word), SendResult::queued) << name_of(player.client().ending().reason);
    EXPECT_TRUE(harness->run_until([&] { return !farm(room).log.empty() && farm(room).log.back() == word; }, 5s));
    harness->run_for(500ms);
    EXPECT_EQ(player.client().state(), ClientState::playing);
    EXPECT_EQ(player.client().stats().hand_overs, hand_overs);
    EXPECT_EQ(player.client().stats().desyncs, 0U);
  }

  std::string giver;
  std::string heir;
  std::future<BackendReply> pending;
  std::vector<std::string> logged;

 private:
  int words_ = 0;
};

}  // namespace tactus::testing
