#include "hand_over_fixture.hpp"
#include "net/address.hpp"
#include "simulation/one_way_link.hpp"

namespace tactus::testing {
namespace {

using ::testing::IsEmpty;

struct FailedHandOver : HandOverFixture {
  void expect_to_stay(const std::string& server, const std::string& why) {
    const auto reply = harness->hand_over_room("home", server).get();
    EXPECT_EQ(reply.status, BackendStatus::not_moved);
    EXPECT_THAT(reply.error, HasSubstr(why));
  }

  std::string heir_with(const std::function<void(ServerOptions&)>& change) {
    auto changed = options.server;
    change(changed);
    return harness->add_server(changed);
  }
};
INSTANTIATE_TEST_SUITE_P(InEachMode, FailedHandOver, ::testing::Values(Mode::snapshot, Mode::lockstep), name_of_mode);

class BlindFarm final : public Farm {
 public:
  using Farm::Farm;
  void load(Reader& /*in*/) override { throw std::runtime_error{"it cannot read"}; }
};

TEST_P(FailedHandOver, KeepsARoomWithABrowserUntilAnHeirHasAGateway) {
  auto& ada = enter("ada");
  auto in_browser = with_token({.player = "bo", .room = "home"}, Link::wifi());
  in_browser.in_browser = true;
  auto& bo = join_and_play(*harness, in_browser);
  expect_to_stay(heir, "the heir has no gateway");
  expect_to_play_on(bo, 0);

  heir = heir_with([](auto& other) { other.web.listen = "0.0.0.0:8080"; });
  move();
  for (auto* player : {&ada, &bo}) expect_to_play_on(*player, 1);

  harness->use_server(heir);
  EXPECT_EQ(harness->close_room("home").get().web_address, "http://" + parse_address(giver)->host + ":8080");
  in_browser.client.token = with_token({.player = "late", .room = "home"}).client.token;
  auto& late = join_and_play(*harness, in_browser);
  harness->use_server(giver);
  expect_to_play_on(late, 0);
}

TEST_P(FailedHandOver, NamesWhyAnHeirWillNotDoAndPlaysOnUndisturbed) {
  auto& ada = enter("ada");
  expect_to_stay(heir_with([](auto& other) { other.keys = {std::string(32, 'x')}; }), "another key");
  expect_to_stay(heir_with([](auto& other) { other.tick_rate = Rate{30}; }), "another tick rate");
  expect_to_stay(
      heir_with([](auto& other) { other.mode = other.mode == Mode::snapshot ? Mode::lockstep : Mode::snapshot; }),
      "the other mode");
  expect_to_stay(harness->add_server({}, GameType::of<LargerFarm>()), "it runs farm 2, and the room is of farm 1");
  expect_to_stay(harness->add_server({}, GameType::of<WatchfulFarm>()), "other features");
  expect_to_stay(harness->add_server({}, GameType::of<BlindFarm>()), "it cannot read");
  expect_to_stay(giver, "the server that has the room");
  expect_to_stay("nowhere:1", "no server has the address");

  const auto full = heir_with([](auto& other) { other.max_rooms = 1; });
  for (const auto& [server, room] : {std::pair{full, "other"}, {heir, "home"}}) {
    harness->use_server(server);
    ASSERT_TRUE(harness->open_room(room).get().ok());
  }
  harness->use_server(giver);
  expect_to_stay(full, "no space");
  expect_to_stay(heir, "another match of that name");
  EXPECT_EQ(harness->hand_over_room("home", "no port").get().status, BackendStatus::invalid);
  EXPECT_EQ(harness->hand_over_room("away", heir).get().status, BackendStatus::no_such_room);

  expect_to_play_on(ada, 0);
  EXPECT_EQ(harness->rooms().at(0).ledger.run, harness->rooms().at(0).ledger.due);
  EXPECT_EQ(harness->metrics().value("tactus_hand_overs_total", "stayed"), 10);
}

TEST_P(FailedHandOver, IsNoneIfTheServersShareOnlyAnOlderKey) {
  options.server.keys = {std::string(32, 'n'), test_key};
  start(game);
  heir = heir_with([](auto& other) { other.keys = {test_key}; });
  auto& ada = enter("ada");
  move();
  expect_to_play_on(ada, 1);
}

TEST_P(FailedHandOver, PlaysOnWithTheOrdersThatWaitedIfTheHeirDiesBeforeTheCommit) {
  auto& ada = enter("ada");
  run_until_frozen();
  harness->use_server(heir);
  harness->restart_server();
  harness->use_server(giver);
  ASSERT_EQ(ada.client().send_command("meanwhile"), SendResult::queued);
  EXPECT_EQ(order("gift"), BackendStatus::done);
  EXPECT_THAT(pending.get().error, HasSubstr("too slow"));
  expect_to_play_on(ada, 0);
  EXPECT_THAT(farm().log, ElementsAre("+ada", "gift", "meanwhile", "word 1"));
  EXPECT_NEAR(static_cast<double>(harness->rooms().at(0).ledger.paused), 57, 3);
  expect_balance(harness->metrics());
  move();
  expect_to_play_on(ada, 1);
}

TEST_P(FailedHandOver, NeverStartsAtAnHeirThatHoldsARoomWhichStayed) {
  auto& ada = enter("ada");
  run_until_frozen();
  harness->set_server_link(dead_link());
  EXPECT_EQ(pending.get().status, BackendStatus::not_moved);
  harness->run_for(5s);
  EXPECT_THAT(rooms_on(heir), IsEmpty());
  harness->set_server_link(Link::lan());
  move();
  expect_to_play_on(ada, 1);
}

TEST_P(FailedHandOver, IsSavedByAClientIfTheCommitDoesNotReachTheHeir) {
  auto& ada = enter("ada");
  run_until_frozen();
  harness->run_for(120ms);  // the heir's answer is on its way
  harness->set_server_link(dead_link());
  EXPECT_EQ(pending.get().status, BackendStatus::timed_out);
  EXPECT_THAT(harness->rooms(), IsEmpty());
  harness->use_server(heir);
  expect_to_play_on(ada, 1);
}

TEST_P(FailedHandOver, KeepsASaveOfARoomWhoseHeirDiesAfterTheCommit) {
  enter("ada");
  const auto match_id = harness->open_room("home").get().match_id;
  run_until_frozen();
  harness->run_for(120ms);
  harness->use_server(heir);
  harness->restart_server();
  harness->use_server(giver);
  EXPECT_EQ(pending.get().status, BackendStatus::timed_out);
  EXPECT_THAT(closed, IsEmpty());
  EXPECT_TRUE(harness->open_save("again", match_id + "-moved").get().ok());
  EXPECT_EQ(farm("again").log.front(), "+ada");
}

TEST_P(FailedHandOver, StaysIfNoPlayerReachesTheHeirButNotForOneWhoDoesNot) {
  auto& ada = enter("ada");
  expect_to_stay(heir_with([](auto& other) { other.public_address = "hidden:1"; }), "none of its players could reach");
  expect_to_play_on(ada, 0);

  auto& bo = enter("bo");
  set_link_one_way(bo, Direction::to_client, dead_link());
  move();
  bo.set_link(Link::lan());
  harness->run_for(1s);
  expect_to_play_on(bo, 1);
}

TEST_P(FailedHandOver, EndsWithAMatchThatEndsMeanwhile) {
  enter("ada");
  harness->set_server_link({.latency = 100ms});
  pending = harness->hand_over_room("home", heir);
  harness->run_for(600ms);
  order("end");
  EXPECT_EQ(pending.get().status, BackendStatus::no_such_room);
  harness->run_for(1s);
  EXPECT_EQ(closed.size(), 1U);
  harness->use_server(heir);
  EXPECT_EQ(harness->open_room("home").get().status, BackendStatus::done) << "the heir has let go of the name";
}

TEST_P(FailedHandOver, EndsInTheUsualDrainIfTheHeirDoesNotAnswer) {
  auto& ada = enter("ada");
  for (int count = 0; count < 20; ++count) harness->open_room(std::to_string(count));
  harness->set_server_link(dead_link());
  const auto began = harness->now();
  harness->hand_over_server(heir, 10s);
  EXPECT_TRUE(harness->run_until([&] { return ada.client().closing_time().has_value(); }, 3500ms));
  EXPECT_EQ(run_until_closed(*harness, ada).reason, Reason::server_stopped);
  EXPECT_NEAR(to_seconds(harness->now() - began), 10, 0.5);
  EXPECT_EQ(closed.size(), 21U);
}

TEST_P(FailedHandOver, IsMendedByNamingAnotherHeir) {
  auto& ada = enter("ada");
  harness->hand_over_server(harness->add_server({}, GameType::of<LargerFarm>()));
  harness->run_for(2s);
  EXPECT_TRUE(ada.client().closing_time());
  harness->hand_over_server(heir);
  harness->run_for(1s);
  harness->use_server(heir);
  expect_to_play_on(ada, 1);
  EXPECT_FALSE(ada.client().closing_time());
}

TEST_P(FailedHandOver, KeepsARoomThatLastsFromAnHeirThatWouldCloseIt) {
  options.server.empty_rooms = EmptyRooms::sleep;
  start(game);
  enter("ada");
  expect_to_stay(heir_with([](auto& other) { other.empty_rooms = EmptyRooms::run; }), "would not keep the room");
}

TEST_P(FailedHandOver, RecoversARoomThatStayedButNotOneThatMayHaveGone) {
  options.server.recover = true;
  start_both(game);
  auto& ada = enter("ada");
  run_until_frozen();
  harness->set_server_link(dead_link());
  EXPECT_EQ(pending.get().status, BackendStatus::not_moved);
  harness->restart_server();
  harness->run_for(3s);
  expect_to_play_on(ada, 0);

  run_until_frozen();
  harness->restart_server();
  harness->run_for(1s);
  EXPECT_EQ(std::pair(harness->rooms().size(), harness->saves().size()), std::pair(0UL, 1UL));
}

TEST(HandOverOfAGameWithoutSave, DrainsAndSaysWhy) {
  const Script script;
  std::vector<std::string> causes;
  HarnessOptions options;
  options.server.log = [&](const LogEntry& entry) {
    if (entry.message == "room not handed over") causes.push_back(std::get<std::string>(entry.fields.back().value));
  };
  Harness harness{script.type(), options};
  auto& player = join_and_play(harness);
  harness.hand_over_server(harness.add_server(), 1s);
  EXPECT_EQ(run_until_closed(harness, player).reason, Reason::server_stopped);
  EXPECT_THAT(causes, ElementsAre(HasSubstr("save and load")));
}

}  // namespace
}  // namespace tactus::testing
