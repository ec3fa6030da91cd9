#include "recording/room_image.hpp"

#include <tactus/save.hpp>

#include "farm.hpp"
#include "play.hpp"
#include "recording/replayer.hpp"
#include "sim/state_compression.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

using ::testing::ThrowsMessage;

// A room that fell asleep as its server stopped, paused and with a job under way.
Buffer first_image() { return read_whole_file(TACTUS_FIXTURES "/farm/v1.room"); }

TEST(ARoomImage, OfVersion1OpensWhole) {
  const auto image = decode_room_image(first_image());
  EXPECT_EQ(std::tuple(image.setup.room, image.setup.game, image.setup.game_version), std::tuple("home", "farm", "1"));
  EXPECT_EQ(image.match_id.size(), 16U);
  EXPECT_EQ(image.tempo, (Tempo{true, 2}));
  EXPECT_THAT(image.seats, ElementsAre(RoomImage::Seat{0, "ada", false, Reason::kicked}, RoomImage::Seat{1, "bo"}));
  EXPECT_THAT(image.jobs, ElementsAre(RoomImage::Job{1, "ploughing"}));
  EXPECT_EQ(std::pair(image.messages.size(), image.posts_made), std::pair(std::size_t{1}, std::int64_t{1}));
  EXPECT_EQ(image.private_result, "plough, post, loot, hurry, pause and kick");

  const auto [game, setup] = load<Farm>(as_text(first_image()));
  EXPECT_THAT(game->log, ElementsAre("+ada", "+bo", image.private_result));
  EXPECT_EQ(std::pair(setup.options.integer("fields"), setup.match), std::pair(7, std::string{R"({"map":"dunes"})"}));
}

TEST(ARoomImage, OfVersion1KnowsItsMessagesAgain) {
  Harness harness{GameType::of<Farm>()};
  harness.saves()["old"] = as_text(first_image());
  ASSERT_EQ(harness.open_save("new", "old").get().error, "");
  EXPECT_EQ(harness.send_message("new", "1", "plough, post, loot, hurry, pause and kick").get().status,
            BackendStatus::already_done);
}

TEST(ARoomImage, LeadsToARecordingOfVersion3ThatReplays) {
  Replayer replayer{read_whole_file(TACTUS_FIXTURES "/farm/v3.tactus"), {GameType::of<Farm>()}};
  EXPECT_EQ(replayer.setup().tick, decode_room_image(first_image()).setup.tick);
  replayer.verify();
  EXPECT_EQ(dynamic_cast<const Farm&>(replayer.simulation().game()).log.back(), "ploughing done");
}

TEST(ARoomImage, IsRefusedWithAnyByteChangedOrCutOff) {
  const auto whole = first_image();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    auto changed = whole;
    changed[at] ^= 4U;
    EXPECT_THROW(static_cast<void>(decode_room_image(changed)), std::runtime_error) << at;
    EXPECT_THROW(static_cast<void>(decode_room_image(Bytes{whole}.first(at))), std::runtime_error) << at;
  }
}

TEST(ARoomImage, ThatIsOfNoUseSaysWhy) {
  auto later = first_image();
  later[room_image_format.magic.size() + 3] = 2;
  EXPECT_THAT([&] { return decode_room_image(later); }, ThrowsMessage<std::runtime_error>(HasSubstr("version 2")));
  EXPECT_THAT([] { return load<swarm::Swarm>(as_text(first_image())); },
              ThrowsMessage<std::runtime_error>(HasSubstr(R"(of the game "farm")")));

  auto image = decode_room_image(first_image());
  image.setup.origin->options["fields"] = "10";
  EXPECT_THAT([&] { return load<Farm>(as_text(encode(image))); },
              ThrowsMessage<std::runtime_error>(HasSubstr("fields")));
  image.seats.back().player = 10;
  EXPECT_THAT([&] { return decode_room_image(encode(image)); }, ThrowsMessage<std::runtime_error>(HasSubstr("seat")));
}

TEST(ARoomImage, IsRefusedIfASeatHasMoreAxesThanItsSchema) {
  auto image = decode_room_image(first_image());
  Buffer file;
  append_file_header(file, room_image_format);
  append_block(file, BlockType::setup, image.setup.tick, encode(image.setup));
  image.setup.schema.axes.push_back(Field::scalar("extra", 0, 1, 0.5));
  append_room_record(file, image);
  append_block(file, BlockType::state, image.setup.tick, compress_state(image.state));
  EXPECT_THAT([&] { return decode_room_image(file); }, ThrowsMessage<std::runtime_error>(HasSubstr("seat")));
}

TEST(AGameOutsideARoom, IsSavedLoadedAndMigratedAndARoomOpensFromIt) {
  const RoomSetup setup{.seed = 5, .room_size = 4};
  Farm built{setup};
  built.log = {"fence", "pond"};
  const auto saved = save(built, setup);
  EXPECT_EQ(load<Farm>(saved).game->log, built.log);
  EXPECT_THROW(static_cast<void>(save(built, {})), std::invalid_argument);

  auto later = load<LargerFarm>(saved);
  EXPECT_EQ(std::pair(later.game->cows++, later.setup.seed), std::pair(12, setup.seed));
  Harness harness{GameType::of<LargerFarm>()};
  harness.saves()["level"] = save(*later.game, later.setup);
  ASSERT_EQ(harness.open_save("home", "level").get().error, "");
  EXPECT_EQ(harness.game<LargerFarm>()->cows, 13);
}

}  // namespace
}  // namespace tactus::testing
