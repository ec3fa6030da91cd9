#pragma once

#include <map>
#include <set>

#include "outbox/room_capture.hpp"
#include "placement/moved_room.hpp"
#include "saves/image_shelf.hpp"
#include "saves/image_task.hpp"
#include "settings/settings.hpp"
#include "telemetry/rate_limited_log.hpp"
#include "telemetry/status.hpp"

namespace tactus {

// Throws std::runtime_error if this server cannot run the room, as far as can be known without running the game.
void check_fit(const RoomImage& image, const Settings& settings);

struct EndedSleeper {
  std::string room;
  std::string match_id;
  std::int64_t before_tick = INT64_MAX;  // a match that has moved may have slept again since, and been brought back
};

// Writes and reads the images of saved and of sleeping rooms. It blocks on its shelf, and owns no clock.
class ImageKeeper {
 public:
  // How far a room's posts jump when it wakes from an image that it has woken from before, as after a crash. So no
  // number is used twice.
  static constexpr std::int64_t post_number_gap = 1'000'000'000;

  // All that it is given must outlive it.
  ImageKeeper(const Settings& settings, ImageShelf& shelf, RateLimitedLog& log, std::function<void(ImageNews)> tell)
      : settings_{&settings}, shelf_{&shelf}, log_{&log}, tell_{std::move(tell)} {}

  // First, for matches that had slept before earlier servers stored their results. A server that was killed just then,
  // or whose disk failed, has left such a match's image behind.
  void set_aside_ended(const std::vector<EndedSleeper>& ended, TimePoint now);
  // The same for matches that had slept before they were handed over.
  void set_aside_moved(const std::vector<MovedRoom>& moved, TimePoint now) {
    for (const auto& move : moved) set_aside_ended({{move.room, move.match_id, move.tick}}, now);
  }
  // A capture must be stored before the tasks that were made after it are carried out.
  void store(RoomCapture& capture, TimePoint now);
  void carry_out(const ImageTask& task, TimePoint now);
  // About once a second. A sleeping room that could not be written is held in memory, and can wake from there.
  void retry(TimePoint now);
  // Tries those once more, and logs each that is lost.
  void close(TimePoint now);

  [[nodiscard]] const ImageStatus& status() const noexcept { return status_; }

 private:
  void store_save(const RoomImage& image, const RoomCapture::Save& save, Bytes file, TimePoint now);
  void store_sleeping(const std::string& room, Buffer file, TimePoint now);
  [[nodiscard]] std::optional<Buffer> read_file(ImageKind kind, const std::string& name);
  [[nodiscard]] ImageNews read(ImageKind kind, const ImageTask& task, TimePoint now);
  void end_sleep(const ImageTask& task, TimePoint now);

  const Settings* settings_;
  ImageShelf* shelf_;
  RateLimitedLog* log_;
  std::function<void(ImageNews)> tell_;
  std::map<std::string, Buffer> unwritten_;  // no room opens while there are many
  std::set<std::string> ended_matches_;      // whose images could not be removed
  TimePoint next_retry_ = TimePoint::min();
  ImageStatus status_;
};

}  // namespace tactus
