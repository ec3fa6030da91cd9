#include "shard/arriving_rooms.hpp"

#include "util/current_error.hpp"

namespace tactus {

void ArrivingRooms::take(const RoomOrder& order) {
  using enum HandOverOrder::Kind;
  const auto id = order.room.id;
  if (order.step->kind == stand_by && !rooms_->has_closed(id))
    standbys_.try_emplace(id, Standby{order.room, order.serial});
  const auto found = standbys_.find(id);
  if (order.step->kind == stand_down) {
    standbys_.erase(id);
    return rooms_->note_closed(id, Reason::none);
  }
  if (found == standbys_.end()) return;
  if (order.step->kind != HandOverOrder::Kind::start) return found->second.waiting.push_back(order.step);
  this->start(found->second, order.step->address);
  standbys_.erase(found);
}

bool ArrivingRooms::work() {
  bool any = false;
  for (auto& [id, standby] : standbys_) {
    if (standby.waiting.empty()) continue;
    any = true;
    try {
      carry_out(standby.waiting.front(), standby);
      standby.waiting.pop_front();
    } catch (...) {
      standby = {standby.room, standby.serial};
      context_->placement.tell_of_hand_over(standby.serial, {HandOverNews::Kind::failed, current_error()});
    }
  }
  return any;
}

void ArrivingRooms::carry_out(const std::shared_ptr<HandOverOrder>& step, Standby& standby) {
  if (step->kind == HandOverOrder::Kind::stand_by) load(step->image, standby);
  if (step->kind == HandOverOrder::Kind::follow && standby.simulation) follow(step->frames, standby);
  if (step->kind == HandOverOrder::Kind::hold && standby.simulation) return hold(step, standby);
  context_->placement.tell_of_hand_over(standby.serial, {HandOverNews::Kind::progress, standby.why_diverged,
                                                         standby.simulation ? standby.simulation->tick() : 0});
}

void ArrivingRooms::load(std::shared_ptr<const RoomImage> image, Standby& standby) const {
  if (const auto reason = rooms_->why_not_open(/*reserved=*/standbys_.size() - 1); reason != Reason::none)
    throw std::runtime_error{std::string{describe(reason)}};
  standby.image = std::move(image);
  standby.why_diverged.clear();
  try {
    standby.simulation =
        standby.loader.emplace(*context_, *profiler_, *standby.image, standby.image->setup.room).copy();
  } catch (...) {
    ++context_->counters.failed_loads;
    throw std::runtime_error{"the game cannot load it: " + current_error()};
  }
}

void ArrivingRooms::follow(const peer::Frames& frames, Standby& standby) const {
  standby.why_diverged = standby.loader->follow(*standby.simulation, frames);
  if (!standby.why_diverged.empty()) standby.simulation.reset();
}

void ArrivingRooms::hold(const std::shared_ptr<HandOverOrder>& final, Standby& standby) const {
  const auto& record = *final->image;
  const bool is_whole = record.setup.tick == standby.simulation->tick() &&
                        record.setup.origin->room_size == standby.loader->setup().room_size &&
                        is_sound(final->live, context_->settings);
  if (!is_whole) throw std::runtime_error{"its last moment does not follow from the rest"};
  standby.beginning =
      standby.loader->begin(*std::exchange(standby.simulation, std::nullopt), RoomBeginning::Kind::inherited, record);
  standby.final = final;
  context_->placement.tell_of_hand_over(standby.serial, {HandOverNews::Kind::holding});
}

void ArrivingRooms::start(Standby& standby, std::string_view address) {
  if (!standby.beginning) return rooms_->note_closed(standby.room.id, Reason::none);
  standby.beginning->live = &standby.final->live;
  standby.beginning->lane = standby.room.lane;
  standby.beginning->address = address;
  context_->placement.tell_of_hand_over(standby.serial, {HandOverNews::Kind::started});
  rooms_->inherit(standby.room, standby.loader->setup(), std::move(*standby.beginning));
  std::erase_if(settling_, [this](const auto& one) { return rooms_->find(one.first) == nullptr; });
  settling_[standby.room.id] = {standby.serial};
}

void ArrivingRooms::after_tick(HostedRoom& hosted) {
  const auto found = settling_.find(hosted.assignment.id);
  if (found == settling_.end() || !hosted.room.is_durable()) return;
  bool has_everybody = true;
  hosted.room.each_seat([&](const Seat& seat) { has_everybody &= !seat.is_expected(); });
  auto& [serial, is_durable] = found->second;
  if (has_everybody) {
    context_->placement.tell_of_hand_over(serial, {HandOverNews::Kind::settled});
    settling_.erase(found);
    hosted.settling = false;
  } else if (!std::exchange(is_durable, true)) {
    context_->placement.tell_of_hand_over(serial, {HandOverNews::Kind::settling});
  }
}

bool ArrivingRooms::awaits(Ticket ticket) const noexcept {
  return std::ranges::any_of(standbys_, [&](const auto& one) {
    const auto& final = one.second.final;
    return final && std::ranges::find(final->live.seats, ticket, &LiveSeat::ticket) != final->live.seats.end();
  });
}

}  // namespace tactus
