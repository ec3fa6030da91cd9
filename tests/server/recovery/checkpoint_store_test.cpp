#include "results/checkpoint_store.hpp"

#include <fstream>

#include "play.hpp"
#include "saves/image_folder.hpp"
#include "scratch_folder.hpp"

namespace tactus::testing {
namespace {

struct StoredCheckpoints : ::testing::Test {
  StoredCheckpoints() {
    results.carry(posts.as_rider());
    results.carry(store.as_rider());
    posts.wait_for_folder();
  }

  void add(std::string_view bytes, std::int64_t tick) {
    store.add({"match", "home", /*replaces=*/bytes.starts_with("image"), {bytes.begin(), bytes.end()}, tick, piece},
              now.time);
  }
  // Returns the checkpoint that a new server would find.
  std::string flush() {
    store.take_added();
    static_cast<void>(results.take_due(now));
    posts_sent += posts.take_due(now).size();
    const auto running = store.read_running(now);
    return running.empty() ? "" : std::string{as_text(running[0].file)};
  }
  void run(const char* sql) {
    ASSERT_TRUE(folder.transact([&] { folder.database().run(sql); }, now));
  }

  ScratchFolder scratch;
  Moment now;
  RateLimitedLog::Sink sink;
  RateLimitedLog log{sink};
  DataFolder folder{scratch.path(), 10, log, now};
  ImageFolder shelf{scratch.path()};
  std::vector<std::uint64_t> answered;
  std::size_t posts_sent = 0;
  CheckpointStore store{folder, shelf, log, [this](std::uint64_t serial) { answered.push_back(serial); }};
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

TEST_F(StoredCheckpoints, GoWithTheirResultLastPostsAndAnswersOrNotAtAll) {
  add("image", 1);
  flush();
  run("CREATE TRIGGER full BEFORE INSERT ON outbox WHEN new.kind = 'post' BEGIN SELECT RAISE(ABORT, 'full'); END");
  add(", frames", 15);
  store.take_added();
  posts.add({PostKind::post, "match.1", "home", "prize"}, now);
  results.add({PostKind::result, "match", "home", "won"}, now, /*is_draft=*/true);
  store.end({.match_id = "match", .room = "home", .has_slept = true, .unanswered = {7}}, now);
  EXPECT_EQ(flush(), "image");
  EXPECT_EQ(posts_sent + answered.size() + store.read_ended_sleepers(now).size(), 0U);

  run("DROP TRIGGER full");
  now.time += 2s;
  EXPECT_EQ(flush(), "");
  EXPECT_EQ(posts_sent, 1U);
  EXPECT_THAT(answered, ElementsAre(7));
  EXPECT_EQ(store.read_ended_sleepers(now).at(0).match_id, "match");
}

TEST_F(StoredCheckpoints, OfARoomThatHasWokenAgainOutlastTheNewsOfItsSleep) {
  add("image after", 101);
  flush();
  store.end({.match_id = "match", .last_tick = 100}, now);
  EXPECT_EQ(flush(), "image after");
  store.end({.match_id = "match", .last_tick = 101}, now);
  EXPECT_EQ(flush(), "");
}

TEST_F(StoredCheckpoints, ThatCannotBeSetAsideAreNeitherLostNorRecovered) {
  add("image", 1);
  flush();
  std::ofstream{scratch.path() / "saves"} << "in the way";
  store.set_aside(/*all=*/true, now);
  EXPECT_EQ(flush(), "");
  std::filesystem::remove(scratch.path() / "saves");
  store.set_aside(/*all=*/false, now);
  EXPECT_EQ(as_text(shelf.read(ImageKind::save, "match-crashed").value()), "image");
}

TEST_F(StoredCheckpoints, CountOnlyTheRecentCrashesOfTheirOwnRoom) {
  add("image", 1);
  flush();
  const auto crashes_after = [&](const char* room, std::chrono::minutes later) {
    now.wall += later;
    const auto barred = store.count_crash(CrashNote{room}, now);
    return std::pair{store.read_running(now).at(0).crashes, std::ssize(barred)};
  };
  EXPECT_THAT(crashes_after("other", 0min), ::testing::Pair(0, 0));
  EXPECT_THAT(crashes_after("home", 1min), ::testing::Pair(1, 0));
  EXPECT_THAT(crashes_after("home", 11min), ::testing::Pair(1, 0));
  EXPECT_THAT(crashes_after("home", 9min), ::testing::Pair(2, 1));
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
