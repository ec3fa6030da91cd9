#include "coordinator/room_waker.hpp"

namespace tactus {

void RoomWaker::recover(Recovery recovery, TimePoint now) {
  const auto& registry = placement_->registry();
  const bool is_taken = registry.named(recovery.room) != nullptr || registry.is_retired(recovery.room);
  if (recovery.waits_for_its_game) {
    links_.log(
        {LogLevel::error, "room left for another server", {{"room", recovery.room}, {"error", recovery.why_not}}});
    placement_->sleeping_rooms().bar(recovery.room, "the room waits for a server with its own game and tick rate");
  }
  if (is_taken) {
    recovery.checkpoint.reset();
    recovery.why_not = "a later match has its name";
  }
  recovery.has_slept = !is_taken && placement_->sleeping_rooms().contains(recovery.room);
  const bool is_automatic =
      is_taken || (recovery.checkpoint ? recovery.checkpoint->image.is_automatic : recovery.room.starts_with("auto-"));
  const auto room =
      placement_->place_recovered(is_taken ? "" : recovery.room, is_automatic,
                                  recovery.checkpoint ? recovery.checkpoint->image.first_audience : std::nullopt, now);

  const auto shared = std::make_shared<const Recovery>(std::move(recovery));
  auto& waking = waking_[room.id] = {.room = room, .recovers = true};
  if (shared->checkpoint) waking.image = {shared, &shared->checkpoint->latest};
  mover_->send({.kind = RoomOrder::Kind::recover, .room = room, .recovery = shared});
}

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
  auto& [room, image, failure, recovers] = found->second;
  image = std::move(news.image);
  failure = std::move(news.reply);
  mover_->send({.kind = RoomOrder::Kind::wake, .room = room, .wait = handshake_lifetime, .image = image});
}

std::shared_ptr<const RoomImage> RoomWaker::on_woke(RoomId room, std::int64_t tick, const BackendReply& reply) {
  if (!reply.ok()) {
    waking_.at(room).failure = reply;
    return nullptr;
  }
  auto woken = std::move(waking_.extract(room).mapped());
  placement_->registry().release(room, /*has_opened=*/true);
  if (woken.recovers) placement_->end_recovery();
  LogEntry entry{.message = woken.recovers ? "room recovered" : "room woke",
                 .fields = {{"room", woken.room.name}, {"tick", static_cast<double>(tick)}}};
  if (!reply.error.empty()) {
    entry = {LogLevel::warning, "room recovered without its frames", entry.fields};
    entry.fields.push_back({"cause", reply.error});
  }
  links_.log(entry);
  return std::move(woken.image);
}

void RoomWaker::on_closed(RoomId room, Reason reason, TimePoint now) {
  const auto failed = waking_.extract(room);
  if (!failed) return;
  const auto& name = failed.mapped().room.name;
  const auto& failure = failed.mapped().failure;
  auto& sleeping = placement_->sleeping_rooms();
  placement_->registry().release(room, /*has_opened=*/false);
  if (failed.mapped().recovers) return placement_->end_recovery();  // its result says why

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
