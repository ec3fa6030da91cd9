#include "room/spectator_list.hpp"

#include <algorithm>

namespace tactus {

void SpectatorList::admit(std::unique_ptr<Seat> seat, std::string_view name) {
  std::erase_if(awaited_, [&](const auto& awaited) { return awaited.ticket == seat->ticket(); });
  const auto known = settings_->is_open() ? spectators_.end() : std::ranges::find(spectators_, name, &Spectator::name);
  if (known != spectators_.end()) return closing_->add(std::exchange(known->seat, std::move(seat)), {Reason::replaced});
  if (!has_space()) return closing_->add(std::move(seat), {Reason::room_full, "it takes no more spectators"});
  spectators_.push_back({std::string{name}, std::move(seat)});
}

void SpectatorList::write_to(RoomImage& image) const {
  image.spectators.resize(std::min(spectators_.size() + awaited_.size(), max_room_size));
  for (std::size_t index = 0; auto& written : image.spectators) {
    const bool is_here = index < spectators_.size();
    written.name = is_here ? spectators_[index].name : awaited_[index - spectators_.size()].name;
    written.ticket = is_here ? spectators_[index].seat->ticket() : awaited_[index - spectators_.size()].ticket;
    ++index;
  }
}

const std::string* SpectatorList::awaited_name(Ticket ticket) const noexcept {
  const auto found = std::ranges::find(awaited_, ticket, &RoomImage::Seat::ticket);
  return found != awaited_.end() ? &found->name : nullptr;
}

void SpectatorList::stop_awaiting(ShardContext& context, Reason reason, std::optional<std::string_view> name) {
  std::erase_if(awaited_, [&](const auto& awaited) {
    if (name && awaited.name != *name) return false;
    context.stop_awaiting(awaited.ticket, reason);
    return true;
  });
}

void SpectatorList::follow_connections(InputFrame& frame) {
  for (auto& [name, seat] : spectators_) {
    seat->read_messages(spectators, frame, {.paused = true});  // they have no tick to wait for
    if (const auto failure = seat->failure(); failure != Reason::none) closing_->add(std::move(seat), {failure});
  }
  std::erase_if(spectators_, [](const Spectator& spectator) { return !spectator.seat; });
}

void SpectatorList::deliver(const StepOutput& output, const Seating& seating) {
  for (auto& [name, seat] : spectators_) {
    if (!seat->seated()) seat->send_seating(seating, spectators);
    for (const auto& event : output.events) {
      if (event.player.value_or(spectators) == spectators)
        seat->send_event(seating.tick, output.view(event.text), event.delivery);
    }
  }
}

bool SpectatorList::dismiss(std::string_view name, const Goodbye& goodbye) {
  for (auto& spectator : spectators_) {
    if (spectator.name == name) closing_->add(std::move(spectator.seat), goodbye);
  }
  return std::erase_if(spectators_, [](const Spectator& spectator) { return !spectator.seat; }) > 0;
}

void SpectatorList::dismiss_all(const Goodbye& goodbye, const std::optional<Broadcast>& final_state) {
  for (auto& spectator : spectators_) closing_->add(std::move(spectator.seat), goodbye, final_state);
  spectators_.clear();
}

}  // namespace tactus
