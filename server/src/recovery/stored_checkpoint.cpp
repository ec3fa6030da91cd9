#include "recovery/stored_checkpoint.hpp"

#include <algorithm>

#include "saves/image_keeper.hpp"

namespace tactus {

Recovery plan_recovery(const Settings& settings, const StoredCheckpoint& stored, double now) {
  constexpr double longest_booked_gap = 86'400;
  Recovery recovery{.match_id = stored.match_id,
                    .room = stored.room,
                    .gap = from_seconds(std::clamp(now - stored.logged_at, 0.0, longest_booked_gap))};
  try {
    auto checkpoint = decode_checkpoint(stored.file);
    recovery.private_result = checkpoint.latest.private_result;
    if (stored.crashes >= StoredCheckpoint::crashes_to_set_aside)
      throw std::runtime_error{"it has crashed the server twice"};
    recovery.waits_for_its_game = true;
    check_fit(checkpoint.image, settings);
    check_fit(checkpoint.latest, settings);
    recovery.waits_for_its_game = false;
    // Posts that were made after it may have been delivered.
    checkpoint.image.posts_made = checkpoint.latest.posts_made += ImageKeeper::post_number_gap;
    recovery.checkpoint = std::move(checkpoint);
  } catch (const std::runtime_error& error) {
    recovery.why_not = error.what();
  }
  return recovery;
}

}  // namespace tactus
