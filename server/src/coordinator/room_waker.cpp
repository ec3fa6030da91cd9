#include "coordinator/room_waker.hpp"

namespace tactus {

void RoomWaker::wake_planned_rooms() {
  for (auto& room : placement_->take_rooms_to_wake()) {
    links_.ask_keeper({ImageTask::Kind::read_sleeping, room.name, room.id});
    waking_[room.id].room = std::move(room);
  }
}

// The tick thread is told of a failure too, as the room's players are waiting there.
void RoomWaker::on_read(ImageNews news) {
  const auto found = waking_.find(news.serial);
  if (found == waking_.end()) return;
  auto& [room, image, failure] = found->second;
  image = std::move(news.image);
  failure = std::move(news.reply);
  mover_->send({.kind = RoomOrder::Kind::wake, .room = room, .wait = handshake_lifetime, .image = image});
}

std::shared_ptr<const RoomImage> RoomWaker::on_woke(RoomId room, const BackendReply& reply) {
  if (!reply.ok()) {
    waking_.at(room).failure = reply;
    return nullptr;
  }
  auto woken = std::move(waking_.extract(room).mapped());
  placement_->registry().release(room, /*has_opened=*/true);
  links_.log({.message = "room woke",
              .fields = {{"room", woken.room.name}, {"tick", static_cast<double>(woken.image->setup.tick)}}});
  return std::move(woken.image);
}

void RoomWaker::on_closed(RoomId room, Reason reason, TimePoint now) {
  const auto failed = waking_.extract(room);
  if (!failed) return;
  const auto& name = failed.mapped().room.name;
  const auto& failure = failed.mapped().failure;
  auto& sleeping = placement_->sleeping_rooms();
  placement_->registry().release(room, /*has_opened=*/false);

  if (failure.status == BackendStatus::no_such_save) {
    links_.log({LogLevel::warning, "a sleeping room's image is gone, so it begins anew", {{"room", name}}});
    sleeping.remove(name);
  } else if (!failure.ok()) {
    links_.log({LogLevel::error, "room cannot wake", {{"room", name}, {"error", failure.error}}});
    sleeping.note_failure(name, {Reason::room_crashed, "the room is asleep, and the server cannot load it"}, now);
  } else {
    sleeping.note_failure(name, {reason}, now);
  }
}

void RoomWaker::on_ended(const std::string& name, std::string match_id, Reason reason) {
  using enum ImageTask::Kind;
  if (!placement_->sleeping_rooms().remove(name)) return;
  const bool was_meant = reason == Reason::match_over || reason == Reason::closed_by_backend;
  links_.ask_keeper(
      {.kind = was_meant ? remove_sleeping : set_sleeping_aside, .name = name, .match_id = std::move(match_id)});
}

}  // namespace tactus
