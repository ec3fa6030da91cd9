#include "room/roster.hpp"

#include <algorithm>

namespace tactus {

// On an open server a name proves nothing, so it takes no seat from a client, nor from one that may yet come back.
std::optional<std::size_t> Roster::find(std::string_view subject) const noexcept {
  const auto goes_by_name = [&](const Member& member) {
    return context_->settings.is_open() ? member.awaited && member.ticket() == 0 : member.has_place();
  };
  const auto found = std::ranges::find_if(
      members_, [&](const auto& member) { return member && goes_by_name(*member) && member->name == subject; });
  return found == members_.end() ? std::nullopt : std::optional{static_cast<std::size_t>(found - members_.begin())};
}

std::optional<std::size_t> Roster::find_awaited(Ticket ticket) const noexcept {
  for (std::size_t index = 0; index < members_.size() && ticket != 0; ++index) {
    if (members_[index] && members_[index]->awaited && members_[index]->awaited->ticket == ticket) return index;
  }
  return std::nullopt;
}

const std::string* Roster::awaited_name(Ticket ticket) const noexcept {
  const auto player = find_awaited(ticket);
  return player ? &members_[*player]->name : nullptr;
}

Roster::Member* Roster::staying(PlayerId player) noexcept {
  return player < members_.size() && members_[player] && members_[player]->has_place() ? &*members_[player] : nullptr;
}

void Roster::admit(std::unique_ptr<Seat> seat, const Claims& claims) {
  const auto returning = find_awaited(seat->ticket());
  if (const auto player = returning ? returning : find(claims.subject)) {
    auto& member = *members_[*player];
    if (returning) {
      member.awaited.reset();
    } else {
      stop_awaiting(member, Reason::replaced);
      member.commands_before = 0;
    }
    if (auto older = std::exchange(member.seat, std::move(seat))) closing_->add(std::move(older), {Reason::replaced});
    return;
  }
  if (!has_space()) return closing_->add(std::move(seat), {Reason::room_full});
  const auto vacant = std::ranges::find_if(members_, [](const auto& member) { return !member; });
  auto& place = vacant == members_.end() ? members_.emplace_back() : *vacant;
  place = Member{.name = claims.subject, .claims = claims.player, .seat = std::move(seat)};
  ++taken_;
}

// It keeps the memory of the image's names.
void Roster::write_to(RoomImage& image, const InputFrame& frame) const {
  std::size_t count = 0;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const auto& member = members_[index];
    if (!member || member->told == Told::nothing) continue;
    if (count == image.seats.size()) image.seats.emplace_back();
    auto& seat = image.seats[count++];
    seat.player = static_cast<PlayerId>(index);
    seat.name = member->name;
    seat.away = member->told == Told::away;
    seat.leaving = member->leaving;
    seat.ticket = member->ticket();
    seat.commands = member->commands_before + (member->seat ? member->seat->commands_given() : 0);
    const auto input = std::ranges::lower_bound(frame.inputs, seat.player, {}, &PlayerInput::player);
    seat.axes = input != frame.inputs.end() ? input->axes : decltype(seat.axes){};
  }
  image.seats.resize(count);
}

void Roster::restore(const RoomImage& image, Patience slots, bool keeps_tickets) {
  const auto& format = context_->settings.input_format;
  for (const auto& seat : image.seats) {
    members_.resize(seat.player + std::size_t{1});
    auto& member = members_.back().emplace(Member{.name = seat.name,
                                                  .leaving = seat.leaving,
                                                  .told = seat.away ? Told::away : Told::present,
                                                  .commands_before = seat.commands});
    if (seat.leaving != Reason::none) continue;
    const auto axes = format.axis_values(format.released(format.quantise({seat.axes}, {})));
    member.awaited = std::make_unique<Awaited>(Awaited{keeps_tickets ? seat.ticket : 0, axes});
  }
  taken_ = image.seats.size();
  patience_ = slots;
}

void Roster::write_to(LiveRoom& live, std::int64_t slot) {
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const auto& member = members_[index];
    if (!member || !member->seat) continue;
    auto& seat = live.seats.emplace_back(member->seat->live());
    seat.player = static_cast<PlayerId>(index);
    seat.away_slots = member->told == Told::away && !member->seat->connected() ? slot - member->away_since : 0;
  }
}

void Roster::inherit(std::unique_ptr<Seat> seat, PlayerId player, std::int64_t away_since) {
  auto& member = *members_[player];
  member.awaited.reset();
  member.commands_before = std::max<std::int64_t>(member.commands_before - seat->commands_given(), 0);
  member.away_since = away_since;
  member.seat = std::move(seat);
}

void Roster::gather_news(InputFrame& frame, std::int64_t slot, StepTerms terms) {
  for (std::size_t index = 0; index < members_.size(); ++index) {
    if (!members_[index]) continue;
    auto& member = *members_[index];
    const auto player = static_cast<PlayerId>(index);

    if (member.seat) follow_connection(member, player, frame, slot, terms);
    if (member.awaited) await(member, player, frame, slot);
    if (member.has_place()) continue;
    if (member.told != Told::nothing) frame.leaves.push_back({player, member.leaving});
    members_[index].reset();
    --taken_;
  }
}

void Roster::gather_inputs(InputFrame& frame, StepTerms terms) {
  for (std::size_t index = 0; index < members_.size(); ++index) {
    if (!members_[index]) continue;
    const auto player = static_cast<PlayerId>(index);
    if (const auto& seat = members_[index]->seat) {
      seat->take_input(player, frame, terms);
    } else {
      frame.inputs.push_back({.player = player, .axes = members_[index]->awaited->axes});
    }
  }
}

// Tells the game of at most one change a step, and of an end only after the player's last command.
void Roster::follow_connection(Member& member, PlayerId player, InputFrame& frame, std::int64_t slot, StepTerms terms) {
  const auto& options = context_->settings.options;
  auto& seat = *member.seat;
  const auto commands_before = frame.commands.size();
  seat.read_messages(player, frame, terms);

  if (member.told == Told::nothing) {
    frame.joins.push_back({player, member.name, member.claims});
    member.told = Told::present;
    member.joined_at = frame.tick;
  } else if (member.told == Told::away) {
    if (seat.connected()) {
      frame.back.push_back(player);
      member.told = Told::present;
    } else if (seat.failure() != Reason::none) {
      remove(member, {seat.failure()});
    } else if (options.tick_rate.span_of(slot - member.away_since) >= options.seat_grace) {
      remove(member, {Reason::timed_out});
    }
  } else if (seat.failure() != Reason::none && frame.commands.size() == commands_before) {
    if (seat.failure() != Reason::timed_out || options.seat_grace == Duration{})
      return remove(member, {seat.failure()});
    seat.hold();
    frame.away.push_back(player);
    member.told = Told::away;
    member.away_since = slot;
  }
}

void Roster::await(Member& member, PlayerId player, InputFrame& frame, std::int64_t slot) {
  if (slot >= patience_.leave_at) return remove(member, {Reason::timed_out});
  if (slot >= patience_.away_at && std::exchange(member.told, Told::away) == Told::present)
    frame.away.push_back(player);
}

void Roster::stop_awaiting(Member& member, Reason reason) {
  const auto awaited = std::move(member.awaited);
  if (awaited && awaited->ticket != 0) context_->stop_awaiting(awaited->ticket, reason);
}

void Roster::remove(Member& member, const Goodbye& goodbye) {
  member.leaving = goodbye.reason;
  stop_awaiting(member, goodbye.reason);
  if (member.seat) closing_->add(std::move(member.seat), goodbye);
}

void Roster::deliver(const StepOutput& output, const Seating& seating) {
  const auto tick = seating.tick;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const auto player = static_cast<PlayerId>(index);
    auto* member = staying(player);
    if (member == nullptr || member->awaited || member->seat->seated()) continue;
    if (std::ranges::any_of(output.kicks, [&](const auto& kick) { return kick.player == player; })) continue;
    member->seat->send_seating(seating, player, member->commands_before);
  }

  for (const auto& event : output.events) {
    const auto first = event.player.value_or(0);
    const auto end = event.player ? first + std::size_t{1} : members_.size();
    for (std::size_t player = first; player < end; ++player) {
      if (auto* member = staying(static_cast<PlayerId>(player)); member != nullptr && member->seat)
        member->seat->send_event(tick, output.view(event.text), event.delivery);
    }
  }

  for (const auto& kick : output.kicks) {
    auto* member = staying(*kick.player);
    if (member == nullptr) continue;
    const auto reason = member->joined_at == tick ? Reason::refused_by_game : Reason::kicked;
    remove(*member, {reason, std::string{output.view(kick.text)}});
  }
}

bool Roster::dismiss(std::string_view name, const Goodbye& goodbye) {
  bool any = false;
  for (auto& member : members_) {
    if (!member || !member->has_place() || member->name != name) continue;
    any = true;
    remove(*member, goodbye);
  }
  return any;
}

void Roster::dismiss(Ticket ticket, const Goodbye& goodbye) {
  for (auto& member : members_) {
    if (member && ticket != 0 && member->ticket() == ticket) remove(*member, goodbye);
  }
}

void Roster::list_seated(std::vector<PlayerId>& players) const {
  for (std::size_t index = 0; index < members_.size(); ++index) {
    if (members_[index] && members_[index]->seat && members_[index]->seat->seated())
      players.push_back(static_cast<PlayerId>(index));
  }
}

void Roster::send_chat(PlayerId player, const ChatMessage& message) {
  if (auto* member = staying(player); member != nullptr && member->seat) member->seat->send_chat(message);
}

void Roster::dismiss_all(const Goodbye& goodbye, const std::optional<Broadcast>& final_state) {
  for (auto& member : members_) {
    if (member) stop_awaiting(*member, goodbye.reason);
    if (member && member->seat) closing_->add(std::move(member->seat), goodbye, final_state);
  }
  members_.clear();
  taken_ = 0;
}

std::size_t Roster::connected() const noexcept {
  return static_cast<std::size_t>(std::ranges::count_if(
      members_, [](const auto& member) { return member && member->seat && member->seat->connected(); }));
}

}  // namespace tactus
