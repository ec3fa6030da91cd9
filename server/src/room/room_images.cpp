// How a room is written to an image, for a save, a sleep or a checkpoint, and how it goes on from one.
#include "room/room.hpp"

namespace tactus {

void Room::restore(const RoomBeginning& beginning) {
  const auto& options = context_->settings.options;
  const auto& image = *beginning.image;
  const bool recovers = beginning.kind == RoomBeginning::Kind::recovered;
  const auto slot_after = [&](Duration wait) { return first_tick_ + options.tick_rate.slots_in(wait); };
  // After a crash, the clients are still there, so they get the time that any silence does.
  const auto silence = recovers ? options.client_timeout : Duration{};
  awaits_until_ = slot_after(silence + std::max(beginning.seat_wait, options.seat_grace));
  roster_.restore(image, {slot_after(silence), awaits_until_}, /*keeps_tickets=*/recovers);
  jobs_.restore(image);
  backend_.restore(image, /*is_same_match=*/beginning.kind != RoomBeginning::Kind::from_save);
  if (recovers || beginning.live != nullptr) first_audience_ = image.first_audience;
  if (beginning.live != nullptr) go_on_from(beginning);
  if (!recovers) return;
  spectators_.restore(image);
  for (const auto& message : beginning.undone_messages) backend_.add_again(message);
  owes_recovery_notice_ = context_->settings.room_features.has(Feature::recovery_notice);
  loop_.forgive(loop_.origin() + beginning.gap);
}

std::optional<Claims> Room::awaited(Ticket ticket) const {
  const auto* player = roster_.awaited_name(ticket);
  const auto* found = player != nullptr ? player : spectators_.awaited_name(ticket);
  if (found == nullptr) return std::nullopt;
  return Claims{.subject = *found, .room = name(), .spectator = player == nullptr};
}

void Room::write_image(RoomImage& image, bool is_whole) {
  if (is_whole) simulation_.save(image.state);
  image.digest = is_whole ? 0 : simulation_.digest().whole;
  image.setup.tick = simulation_.tick();
  image.tempo = simulation_.tempo();
  image.is_automatic = is_automatic_;
  image.first_audience = first_audience_;
  roster_.write_to(image, frame_);
  spectators_.write_to(image);
  jobs_.write_to(image);
  backend_.write_to(image, /*with_messages=*/is_whole);
}

void Room::add_save(const RoomOrder& order) {
  saver_->add_for_backend(order, backend_.given_messages() + backend_.waiting_messages());
  has_waiting_saves_ = true;
}

void Room::serve_saves() {
  const auto& output = simulation_.output();
  for (const auto name : output.saves) {
    if (!saver_->add_for_game(output.view(name))) ++context_->counters.dropped_saves;
  }
  capture(RoomSaver::Occasion::between_steps);
}

void Room::capture(RoomSaver::Occasion occasion) {
  if (auto* image = saver_->begin(occasion, backend_.given_messages())) {
    write_image(*image, /*is_whole=*/true);
    saver_->hand_over(*context_);
  }
  has_waiting_saves_ = saver_->has_waiting();
}

void Room::save_at_close(bool falls_asleep) {
  using enum RoomSaver::Occasion;
  if (falls_asleep || has_waiting_saves_) capture(falls_asleep ? falling_asleep : closing);
  match_->report.is_asleep = falls_asleep;
  if (falls_asleep) match_->report.sleeping_image = saver_->latest();
}

// A last step is left out: the result takes the checkpoint's place, and until then a recovery goes on from before it.
// And the old checkpoint stays for as long as it is the only copy of a message.
void Room::serve_checkpoint() {
  backend_.answer_through(checkpointer_->durable_tick(), *context_);
  if (is_last_step() || backend_.has_undone_messages()) return;
  if (!resting_ && (!frame_.backend_messages.empty() || !simulation_.output().posts.empty())) checkpointer_->hurry();
  auto* piece = checkpointer_->begin(claimed_at_);
  if (piece == nullptr) return;
  write_image(piece->room, piece->is_whole);
  checkpointer_->hand_over();
}

}  // namespace tactus
