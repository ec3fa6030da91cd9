#include "coordinator/room_mover.hpp"

namespace tactus {
namespace {

// Long enough for the players of a room that has closed to have been told.
constexpr Duration tidying_interval = std::chrono::seconds{30};

}  // namespace

void RoomMover::send(RoomOrder order) {
  if (const auto move = moves_.find(order.room.id); move != moves_.end())
    return move->second.held.push_back(std::move(order));
  const auto thread = lanes_->thread_of(order.room.lane);
  links_.order(thread, std::move(order));
}

bool RoomMover::begin_move(RoomId room, std::size_t thread) {
  const auto* open = registry_->open_room(room);
  if (open == nullptr || moves_.contains(room) || registry_->rooms_in(open->lane) > 1 ||
      !lanes_->has_space_for_exception())
    return false;
  // Every thread keeps a lane, for its next room.
  const auto from = lanes_->thread_of(open->lane);
  if (from == thread || lanes_->lanes_of(from) <= moves_.size() + 1) return false;
  const auto coming = std::ranges::count(moves_, thread, [](const auto& move) { return move.second.to; });
  const auto [planned, opened] = registry_->rooms_on(thread);
  if (planned + opened + static_cast<std::size_t>(coming) >= settings_->max_rooms_of(thread)) return false;

  send({.kind = RoomOrder::Kind::depart, .room = *open});
  moves_[room].to = thread;
  return true;
}

std::optional<std::size_t> RoomMover::final_thread_of(RoomId room) const {
  if (const auto move = moves_.find(room); move != moves_.end()) return move->second.to;
  const auto* open = registry_->open_room(room);
  return open != nullptr ? std::optional{lanes_->thread_of(open->lane)} : std::nullopt;
}

// If the room cannot be steered after all, it goes back to where it was.
void RoomMover::on_departed(RoomId room, std::shared_ptr<HostedRoom> moving) {
  auto move = std::move(moves_.extract(room).mapped());
  const auto assignment = registry_->at(room).room;
  const auto from = lanes_->thread_of(assignment.lane);
  if (registry_->rooms_in(assignment.lane) == 1) registry_->move(room, move.to);
  if (!steer()) registry_->move(room, from);

  send({.kind = RoomOrder::Kind::arrive, .room = assignment, .moving = std::move(moving)});
  links_.order(from, {.kind = RoomOrder::Kind::steered_away, .room = assignment});
  for (auto& order : move.held) send(std::move(order));
}

void RoomMover::tidy(TimePoint now) {
  if (now < next_tidying_) return;
  next_tidying_ = now + tidying_interval;
  const auto unused_before = std::exchange(unused_lanes_, {});
  for (Lane lane = 1; lane <= lanes_->size(); ++lane) {
    if (!lanes_->was_moved(lane) || registry_->rooms_in(lane) > 0) continue;
    if (unused_before.contains(lane) && lanes_->lanes_of(lanes_->thread_of(lane)) > moves_.size() + 1) {
      lanes_->move(lane, lanes_->home_of(lane));
    } else {
      unused_lanes_.insert(lane);
    }
  }
  registry_->pin_strays();
  steer();
}

}  // namespace tactus
