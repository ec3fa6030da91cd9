#include "results/checkpoint_store.hpp"

#include "outbox/match_tracker.hpp"
#include "play.hpp"
#include "scratch_folder.hpp"

namespace tactus::testing {
namespace {

struct StoredCheckpoints : ::testing::Test {
  StoredCheckpoints() {
    posts.carry(store.writes());
    results.carry(store.removals());
  }

  void add(std::string_view bytes, std::int64_t tick) {
    store.add({"match", "home", /*replaces=*/bytes.starts_with("image"), {bytes.begin(), bytes.end()}, tick, piece},
              now.time);
  }
  std::string flush() {
    for (auto* queue : {&results, &posts}) static_cast<void>(queue->take_due(now));
    return std::string{as_text(store.read_file("match", now))};
  }

  ScratchFolder scratch;
  Moment now;
  RateLimitedLog::Sink sink;
  RateLimitedLog log{sink};
  DataFolder folder{scratch.path(), 10, log, now};
  CheckpointStore store{folder};
  LetterQueue results{PostKind::result, &folder, log};
  LetterQueue posts{PostKind::post, &folder, log};
  std::shared_ptr<CheckpointPiece> piece = std::make_shared<CheckpointPiece>();
};

TEST_F(StoredCheckpoints, GrowByFramesUntilAnImageReplacesThem) {
  add("image 1", 1);
  add(", frames", 15);
  EXPECT_EQ(std::pair(piece->durable_tick.load(), store.lag(now.time + 3s)), std::pair(std::int64_t{-1}, Duration{3s}));
  EXPECT_EQ(flush(), "image 1, frames");
  EXPECT_EQ(std::pair(piece->durable_tick.load(), store.lag(now.time + 3s)), std::pair(std::int64_t{15}, Duration{}));
  add(", more", 30);
  EXPECT_EQ(flush(), "image 1, frames, more");
  add(", late", 45);
  add("image 2", 60);
  EXPECT_EQ(flush(), "image 2");
}

TEST_F(StoredCheckpoints, GoWithTheirResultOrNotAtAll) {
  add("image", 1);
  flush();
  const auto run = [&](const char* sql) { ASSERT_TRUE(folder.transact([&] { folder.database().run(sql); }, now)); };
  run("CREATE TRIGGER full BEFORE INSERT ON outbox BEGIN SELECT RAISE(ABORT, 'full'); END");
  add(", frames", 15);
  results.add({PostKind::result, "match", "home", "won"}, now, /*is_draft=*/true);
  store.remove("match");
  EXPECT_EQ(flush(), "image");

  run("DROP TRIGGER full");
  now.time += 2s;
  EXPECT_EQ(flush(), "");
  EXPECT_TRUE(store.read_all(std::nullopt, now).empty());
}

TEST_F(StoredCheckpoints, OfARoomThatHasWokenAgainOutlastTheNewsOfItsSleep) {
  add("image after", 101);
  flush();
  store.remove("match", 100);
  EXPECT_EQ(flush(), "image after");
  store.remove("match", 101);
  EXPECT_EQ(flush(), "");
}

TEST_F(StoredCheckpoints, CountOnlyTheCrashesOfTheirOwnRoomAndKeepThatCount) {
  add("image", 1);
  flush();
  EXPECT_EQ(store.read_all(CrashNote{"other"}, now).at(0).crashes, 0);
  EXPECT_EQ(store.read_all(CrashNote{"home"}, now).at(0).crashes, 1);
  add("image 2", 2);
  flush();
  EXPECT_EQ(store.read_all(CrashNote{"home"}, now).at(0).crashes, 2);
  EXPECT_EQ(store.ticket_secret(now).value(), store.ticket_secret(now).value());
}

TEST(APost, WaitsUntilItsStepHasBeenLogged) {
  JobPool jobs{1};
  std::vector<std::string> order;
  MatchTracker tracker{jobs,
                       {.logged = [&](const CheckpointWrite&) { order.emplace_back("frames"); },
                        .posted = [&](const MatchPost& post) { order.push_back(post.data); }}};
  const auto match = std::make_shared<TrackedMatch>();
  match->posts = std::make_unique<PostQueue>();
  match->checkpoint = std::make_shared<CheckpointPiece>();
  tracker.add(match);
  ASSERT_TRUE(match->posts->waiting.push({1, 10, "early"}) && match->posts->waiting.push({2, 11, "late"}));
  tracker.follow({});
  match->checkpoint->room.setup.tick = 10;
  match->checkpoint->is_ready = true;
  tracker.follow({});
  EXPECT_THAT(order, ElementsAre("frames", "early"));
}

}  // namespace
}  // namespace tactus::testing
