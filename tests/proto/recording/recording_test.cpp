#include <set>

#include <tactus/playback.hpp>

#include "arena.hpp"
#include "hockey.hpp"
#include "play.hpp"
#include "recording/replayer.hpp"
#include "scratch_folder.hpp"
#include "sim/state_compression.hpp"
#include "skirmish.hpp"
#include "stopwatch_game.hpp"
#include "swarm.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

using ::testing::ThrowsMessage;

struct Recordings : ::testing::Test {
  // Plays a match with an overload in it, and returns the server's last state.
  std::uint64_t record(ServerOptions options = {}, Duration length = 25s, const std::string& room = "final") {
    options.record = folder.path();
    options.on_room_closed = [this](const ClosedRoom& room_report) { closed = room_report; };
    options.log = [this](const LogEntry& entry) {
      if (entry.level > LogLevel::info) log.push_back(entry.text());
    };
    Harness harness{games[0], {.server = options, .seed = ++seed}};
    auto& first = join_and_play(harness, {.client = {.room = room}, .link = Link::wifi(), .bot = true});
    harness.run_for(length / 2);
    harness.join({.client = {.room = room}, .bot = true});
    harness.set_step_cost(25ms);
    harness.run_for(1s);
    harness.set_step_cost(0ms);
    harness.run_for(length / 2);
    EXPECT_EQ(first.client().stats().desyncs, 0U);
    const auto sum = harness.game<Tally>()->sum;
    harness.stop_server();
    return sum;
  }

  static std::uint64_t sum_after(Replayer& replayer) {
    while (replayer.step()) {
    }
    return dynamic_cast<const Tally&>(replayer.simulation().game()).sum;
  }

  std::vector<GameType> games{GameType::of<Tally>()};
  ScratchFolder folder;
  std::uint64_t seed = 0;
  ClosedRoom closed;
  std::vector<std::string> log;
};

TEST_F(Recordings, ReplayToTheServersStateInEitherMode) {
  for (const auto& options :
       {ServerOptions{}, ServerOptions{.merge_catch_up = true}, ServerOptions{.mode = Mode::lockstep}}) {
    const auto sum = record(options);
    Replayer replayer{read_whole_file(closed.recording), games};
    EXPECT_EQ(sum_after(replayer), sum);
    EXPECT_EQ(replayer.last_tick(), closed.ledger.run);
    EXPECT_EQ(replayer.ending().value().reason, Reason::server_stopped);
  }
}

TEST_F(Recordings, PlayBackAndSeekToTheSameFrames) {
  record({.merge_catch_up = true});
  Playback playback{closed.recording, games};
  EXPECT_EQ(playback.match().room, "final");
  std::vector<std::size_t> players;
  std::size_t events = 0;
  for (std::int64_t tick = 0; tick < playback.last_tick(); ++tick) {
    const auto& frame = playback.frame(static_cast<double>(tick) + 0.25);
    ASSERT_NEAR(frame.room().number(clock_field), static_cast<double>(tick) + 0.25, 0.001);
    players.push_back(frame.players().size());
    for (const auto& event : frame.events()) ASSERT_EQ(event.data, "ping");
    events += frame.events().size();
  }
  EXPECT_GT(events, 20U);
  EXPECT_EQ(players.back(), 2U);

  Random random{1};
  for (int round = 0; round < 200; ++round) {
    const auto tick = random.below(static_cast<std::uint32_t>(players.size()));
    const auto& frame = playback.frame(tick + 0.5);
    ASSERT_NEAR(frame.room().number(clock_field), tick + 0.5, 0.001);
    ASSERT_EQ(frame.players().size(), players[tick]);
  }
  EXPECT_EQ(playback.frame(1e300).render_tick(), static_cast<double>(playback.last_tick()));
}

TEST_F(Recordings, CutOffAnywherePlayToTheirLastWholeBlock) {
  record({}, 2s);
  const auto file = read_whole_file(closed.recording);
  const auto blocks = read_blocks(file).blocks;
  for (auto size = blocks[1].offset; size < file.size(); size += 7) {
    Replayer replayer{{file.begin(), file.begin() + static_cast<std::ptrdiff_t>(size)}, games};
    sum_after(replayer);
    const auto cut_block = std::prev(std::ranges::upper_bound(blocks, size, {}, &Block::offset));
    ASSERT_EQ(replayer.simulation().tick(), cut_block->tick);
    ASSERT_FALSE(replayer.ending());
  }
}

TEST_F(Recordings, DamagedAnywhereGiveTheOffsetOfTheBlock) {
  record({}, 2s);
  const auto file = read_whole_file(closed.recording);
  const auto blocks = read_blocks(file).blocks;
  for (std::size_t at = 0; at < file.size(); at += 3) {
    auto damaged = file;
    damaged[at] ^= 4U;
    const auto offset = at < 8    ? 0
                        : at < 12 ? 8
                                  : std::prev(std::ranges::upper_bound(blocks, at, {}, &Block::offset))->offset;
    ASSERT_THAT([&] { Replayer(damaged, games); },
                ThrowsMessage<std::runtime_error>(HasSubstr("at byte " + std::to_string(offset) + ":")));
  }
}

TEST_F(Recordings, NameTheTickAndPartWhereAChangedGameDiffers) {
  record();
  games[0].create = [](const RoomSetup& setup) {
    auto game = std::make_unique<Tally>(setup);
    game->sum = 1;
    return game;
  };
  Replayer replayer{read_whole_file(closed.recording), games};
  EXPECT_THAT([&] { sum_after(replayer); },
              ThrowsMessage<std::runtime_error>(HasSubstr("at tick 1; at tick 600 the part \"sum\"")));

  games[0].version = "2";
  EXPECT_THAT([&] { Playback(closed.recording, games); },
              ThrowsMessage<std::runtime_error>(HasSubstr("version \"1\"")));
}

TEST_F(Recordings, StopAtTheFoldersLimitAndDeleteNothing) {
  record({.record_limit_bytes = 5000});
  const auto first = closed.recording;
  EXPECT_THAT(log, ElementsAre(HasSubstr("limit of 5000 bytes")));
  record({.record_limit_bytes = std::filesystem::file_size(first)}, 2s);

  EXPECT_EQ(closed.recording, "");
  EXPECT_LE(std::filesystem::file_size(first), 5000U);
  EXPECT_GT(Playback(first, games).last_tick(), 300);
}

TEST_F(Recordings, OfTwoRunsWithOneSeedAreBothKept) {
  std::set<std::string> paths;
  for (int run = 0; run < 3; ++run, seed = 0) {
    record({}, 100ms);
    EXPECT_GT(Playback(closed.recording, games).last_tick(), 30);
    paths.insert(closed.recording);
  }
  EXPECT_EQ(paths.size(), 3U);
}

struct EndedRecordings : Recordings {
  Buffer record_until(const char* command) {
    games = {GameType::of<Stopwatch>()};
    Harness harness{
        games[0],
        {.server = {.record = folder.path(), .on_room_closed = [this](const ClosedRoom& room) { closed = room; }}}};
    auto& player = join_and_play(harness);
    harness.run_for(2500ms);
    EXPECT_EQ(player.client().send_command(command), SendResult::queued);
    run_until_closed(harness, player);
    return read_whole_file(closed.recording);
  }
};

TEST_F(EndedRecordings, ThrowOnTheTickWhereTheGameDid) {
  Replayer replayer{record_until("throw"), games};
  replayer.verify();
  EXPECT_THAT(
      [&] { replayer.repeat_crash(); },
      ThrowsMessage<std::runtime_error>(HasSubstr("at tick " + std::to_string(closed.ledger.run) + ": as asked")));
  EXPECT_EQ(Playback(closed.recording, games).frame(1e9).newest_tick(), closed.ledger.run - 1);
}

TEST_F(EndedRecordings, FailIfTheirResultOrAStateWasEdited) {
  const auto file = record_until("end");
  const auto verify_with = [&](BlockType type, const Buffer& payload) {
    Buffer edited;
    append_file_header(edited);
    for (const auto& block : read_blocks(file).blocks)
      append_block(edited, block.type, block.tick, block.type == type ? payload : block.payload);
    Replayer{edited, games}.verify();
  };
  EXPECT_NO_THROW(verify_with(BlockType::end, encode(Goodbye{Reason::match_over, "over"})));
  for (const auto& ending : {Goodbye{Reason::match_over, "we won"}, Goodbye{Reason::room_empty}}) {
    EXPECT_THAT([&] { verify_with(BlockType::end, encode(ending)); },
                ThrowsMessage<std::runtime_error>(HasSubstr("the game gives the result \"over\"")));
  }
  EXPECT_THAT(
      [&] {
        verify_with(BlockType::state, compress_state(Simulation{games[0], {}, {}, 0}.save()));
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("not the one that its frames lead to")));
}

TEST_F(EndedRecordings, FailIfTheyClaimAnEndingThatTheirLastStepRulesOut) {
  const auto file = record_until("end");
  // Without its last block of frames and what follows, the match has players and no result.
  const auto with_ending = [&](Reason reason, bool whole) {
    Buffer edited;
    append_file_header(edited);
    const auto blocks = read_blocks(file).blocks;
    auto last = std::prev(blocks.end());
    while (!whole && last->tick == blocks.back().tick) --last;
    for (auto block = blocks.begin(); block != last; ++block)
      append_block(edited, block->type, block->tick, block->payload);
    append_block(edited, BlockType::end, last->tick, encode(Goodbye{reason}));
    return edited;
  };
  EXPECT_NO_THROW(Replayer(with_ending(Reason::server_stopped, false), games).verify());
  for (const auto reason : {Reason::room_empty, Reason::kicked})
    EXPECT_THROW(Replayer(with_ending(reason, false), games).verify(), std::runtime_error);

  Replayer disowned{with_ending(Reason::room_crashed, true), games};
  disowned.verify();
  EXPECT_THAT([&] { disowned.repeat_crash(); }, ThrowsMessage<std::runtime_error>(HasSubstr("does not throw")));
}

TEST_F(Recordings, KeepARoomsNameOutOfThePath) {
  record({}, 2s, "../<b>\n");
  const std::filesystem::path path = closed.recording;
  EXPECT_EQ(path.parent_path(), folder.path());
  EXPECT_THAT(path.filename().string(), ::testing::MatchesRegex("[0-9TZ]+-____b__-[0-9a-f]+\\.tactus"));
  EXPECT_EQ(Playback(path, games).match().room, "../<b>\n");
}

// Every later release must open these, and every compiler must reach the same state from them.
TEST(Fixtures, OfFormatVersionOneReplayWithEveryChecksumVerified) {
  for (const auto* name : {"/arena-v1.tactus", "/skirmish-v1.tactus", "/swarm-v1.tactus"}) {
    Replayer replayer{read_whole_file(std::string{TACTUS_FIXTURES} + name),
                      {GameType::of<swarm::Swarm>(), GameType::of<arena::Arena>(), GameType::of<skirmish::Skirmish>()}};
    while (replayer.step()) {
    }
    const auto hash = replayer.hash();
    EXPECT_GT(replayer.simulation().tick(), 1000);
    EXPECT_TRUE(replayer.ending());

    replayer.approach(700);
    EXPECT_EQ(replayer.simulation().tick(), 600);
    while (replayer.step()) {
    }
    EXPECT_EQ(replayer.hash(), hash);
  }
}

TEST(Fixtures, OfAGameThatCanPauseReplayWithEveryChecksumVerified) {
  Replayer replayer{read_whole_file(TACTUS_FIXTURES "/hockey-v1.tactus"), {GameType::of<hockey::Hockey>()}};
  while (replayer.step()) {
  }
  EXPECT_EQ(replayer.simulation().tick(), 890);
  EXPECT_TRUE(replayer.ending());
}

TEST(Fixtures, OfTheFirstReleaseDoNotSayTheirModeAndCountAsLockstep) {
  const Playback playback{TACTUS_FIXTURES "/swarm-v1.tactus", {GameType::of<swarm::Swarm>()}};
  EXPECT_EQ(playback.match().mode, Mode::lockstep);
}

TEST(Fixtures, ThatSayTheirModeAndFeaturesReplay) {
  Replayer replayer{read_whole_file(TACTUS_FIXTURES "/arena-v1-features.tactus"), {GameType::of<arena::Arena>()}};
  while (replayer.step()) {
  }
  EXPECT_EQ(replayer.setup().recorded_mode, Mode::snapshot);
  EXPECT_TRUE(replayer.setup().features.has(Feature::rewind_generations));
  EXPECT_TRUE(replayer.ending());
}

TEST(Fixtures, OfFormatVersionTwoReplayWithTheTicksThatClientsDrewBetween) {
  const auto file = read_whole_file(TACTUS_FIXTURES "/arena-v2.tactus");
  EXPECT_EQ(file.at(11), 2);
  Replayer replayer{file, {GameType::of<arena::Arena>()}};
  replayer.verify();
  EXPECT_TRUE(replayer.setup().features.has(Feature::drawn_ticks));
  EXPECT_TRUE(replayer.ending());
}

TEST(Fixtures, WithCompactPastScenesReplayFromTheStartAndFromASavedState) {
  Replayer replayer{read_whole_file(TACTUS_FIXTURES "/arena-v2-compact.tactus"), {GameType::of<arena::Arena>()}};
  replayer.verify();
  EXPECT_TRUE(replayer.setup().features.has(Feature::compact_rewind));
  const auto hash = replayer.hash();

  replayer.approach(650);
  EXPECT_EQ(replayer.simulation().tick(), 600);
  while (replayer.step()) {
  }
  EXPECT_EQ(replayer.hash(), hash);
}

TEST_F(Recordings, WithAFeatureOfALaterReleaseAreRefusedByItsNumber) {
  const Seating setup{.schema = Tally::schema(),
                      .game = "tally",
                      .game_version = "1",
                      .origin = Origin{.room_size = 1},
                      .features = {1U << 30U}};
  Buffer file;
  append_file_header(file);
  append_block(file, BlockType::setup, 0, encode(setup));
  EXPECT_THAT([&] { Replayer(file, games); },
              ThrowsMessage<std::runtime_error>(HasSubstr("a later release of Tactus, for feature 30")));
}

}  // namespace
}  // namespace tactus::testing
