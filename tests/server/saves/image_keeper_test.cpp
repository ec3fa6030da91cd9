#include "saves/image_keeper.hpp"

#include <fstream>

#include <tactus/save.hpp>

#include "farm.hpp"
#include "play.hpp"
#include "saves/image_folder.hpp"
#include "scratch_folder.hpp"

namespace tactus::testing {
namespace {

struct ImagesOnDisk : ::testing::Test {
  void fall_asleep(const std::string& room, const std::string& match_id) {
    const RoomSetup setup{.room = room, .room_size = 2};
    RoomCapture capture{decode_room_image(as_bytes(save(Farm{setup}, setup))), {{FixedName{"monday"}, 7}}, true};
    capture.image.match_id = match_id;
    keeper.store(capture, now);
  }
  // Where a folder is wanted, which even root cannot get past.
  void block_the_disk() const {
    std::filesystem::create_directories(scratch.path());
    for (const char* name : {"saves", "sleeping"}) std::ofstream{scratch.path() / name} << "in the way";
  }

  ScratchFolder scratch;
  ImageFolder folder{scratch.path()};
  Settings settings{GameType::of<Farm>(), {}};
  std::vector<std::string> logged;
  RateLimitedLog::Sink sink = [this](const LogEntry& entry) { logged.push_back(entry.message); };
  RateLimitedLog log{sink};
  std::vector<ImageNews> news;
  ImageKeeper keeper{settings, folder, log, [this](ImageNews latest) { news.push_back(std::move(latest)); }};
  TimePoint now;
};

TEST_F(ImagesOnDisk, ArePrivateFilesWithinTheFolderWhateverTheirNames) {
  const std::vector<std::string> names{"../../up", ".",          "..", "a/b",
                                       "a%2Fb",    "two\nlines", "é",  std::string(64, '\xff')};
  for (const auto& name : names) folder.write(ImageKind::sleeping, name, as_bytes(name));
  std::size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator{scratch.path() / "sleeping"}) {
    EXPECT_EQ(file.status().permissions(), std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
    ++files;
  }
  EXPECT_EQ(files, names.size());
  for (const char* stray : {"a.room.part", "notes.txt", "a copy.room", "%00.room"})
    std::ofstream{scratch.path() / "sleeping" / stray} << "stray";
  EXPECT_THAT(folder.list(ImageKind::sleeping), ::testing::UnorderedElementsAreArray(names));
  for (const auto& name : names) EXPECT_EQ(as_text(folder.read(ImageKind::sleeping, name).value()), name);
}

TEST_F(ImagesOnDisk, AreNotReadIfTheyAreTooLarge) {
  folder.write(ImageKind::save, "huge", {});
  std::filesystem::resize_file(scratch.path() / "saves/huge.room", max_room_image_bytes + 1);
  keeper.carry_out({ImageTask::Kind::read_save, "huge"}, now);
  EXPECT_THAT(news.at(0).reply.error, HasSubstr("too large"));
}

TEST_F(ImagesOnDisk, ThatCannotBeWrittenWakeFromMemoryAndAreWrittenLater) {
  block_the_disk();
  fall_asleep("home", "first");
  EXPECT_EQ(std::pair(news.at(0).serial, news[0].reply.status),
            std::pair(std::uint64_t{7}, BackendStatus::store_failed));
  keeper.carry_out({ImageTask::Kind::read_sleeping, "home"}, now);
  ASSERT_NE(news.at(1).image, nullptr);
  keeper.retry(now);
  EXPECT_EQ(std::pair(keeper.status().unwritten, keeper.status().failed_writes),
            std::pair(std::size_t{1}, std::uint64_t{3}));

  std::filesystem::remove_all(scratch.path());
  keeper.retry(now + 2s);
  EXPECT_EQ(keeper.status().unwritten, 0U);
  EXPECT_THAT(folder.list(ImageKind::sleeping), ElementsAre("home"));
}

TEST_F(ImagesOnDisk, ThatAreNeverWrittenAreLoggedAsLost) {
  block_the_disk();
  fall_asleep("home", "first");
  keeper.close(now);
  EXPECT_THAT(logged.back(), HasSubstr("sleeping room lost"));
}

TEST_F(ImagesOnDisk, OfAMatchThatHasEndedNeverWakeEvenIfTheyCannotBeSetAside) {
  fall_asleep("home", "first");
  std::filesystem::remove_all(scratch.path() / "saves");
  std::ofstream{scratch.path() / "saves"} << "in the way";
  keeper.set_aside_ended({{"home", "first"}}, now);
  keeper.carry_out({ImageTask::Kind::read_sleeping, "home"}, now);
  EXPECT_THAT(news.back().reply.error, HasSubstr("its match has ended"));
}

TEST_F(ImagesOnDisk, AreRemovedOnlyForTheirOwnMatch) {
  fall_asleep("home", "second");
  keeper.carry_out({.kind = ImageTask::Kind::remove_sleeping, .name = "home", .match_id = "first"}, now);
  EXPECT_THAT(folder.list(ImageKind::sleeping), ElementsAre("home"));
  keeper.carry_out({.kind = ImageTask::Kind::remove_sleeping, .name = "home", .match_id = "second"}, now);
  EXPECT_THAT(folder.list(ImageKind::sleeping), ElementsAre());
}

}  // namespace
}  // namespace tactus::testing
