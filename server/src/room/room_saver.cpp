#include "room/room_saver.hpp"

#include <algorithm>

namespace tactus {

bool RoomSaver::add_for_game(std::string_view name) {
  const auto is_games = [](const Waiting& waiting) { return waiting.save.serial == 0; };
  const auto is_same = [&](const Waiting& waiting) { return is_games(waiting) && waiting.save.name.view() == name; };
  if (std::ranges::any_of(waiting_, is_same)) return true;
  if (std::cmp_greater_equal(std::ranges::count_if(waiting_, is_games), max_waiting_for_game)) return false;
  waiting_.push_back({{FixedName{name}}});
  return true;
}

RoomImage* RoomSaver::begin(Occasion occasion, std::size_t given_messages) {
  const auto is_due = [&](const Waiting& waiting) { return waiting.after_messages <= given_messages; };
  if (occasion != Occasion::falling_asleep && std::ranges::none_of(waiting_, is_due)) return nullptr;
  const bool is_busy = capture_ && capture_->is_being_written.load(std::memory_order_acquire);
  if (is_busy && occasion == Occasion::between_steps) return nullptr;
  if (!capture_ || is_busy) {
    capture_ = std::make_shared<RoomCapture>();
    capture_->image.setup = setup_;
  }

  capture_->falls_asleep = occasion == Occasion::falling_asleep;
  capture_->saves.clear();
  for (const auto& waiting : waiting_) {
    if (is_due(waiting)) capture_->saves.push_back(waiting.save);
  }
  std::erase_if(waiting_, is_due);
  return &capture_->image;
}

void RoomSaver::hand_over(ShardContext& context) {
  for (const auto& save : capture_->saves) {
    if (save.serial != 0) context.placement.tell({.kind = PlacementEvent::Kind::captured, .serial = save.serial});
  }
  capture_->is_being_written = true;
  context.outbox.store(capture_);
}

}  // namespace tactus
