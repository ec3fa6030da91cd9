#include "visitor.hpp"

#include <algorithm>
#include <cmath>

namespace tactus::simulator {

Visitor::Visitor(Harness& harness, const World& world, VisitorId id, PlayerOptions options, std::uint64_t seed)
    : world_{&world}, id_{id}, random_{seed} {
  options.on_frame = [this](Client& own, const Frame& frame, TimePoint) {
    if (const auto count = own.stats().recoveries; std::exchange(recoveries_, count) != count) forget_what_was_shown();
    if (own.match() != nullptr) watch(frame, own.match()->player);
    if (own.state() == ClientState::playing || own.state() == ClientState::reconnecting) act();
  };
  player_ = &harness.join(std::move(options));
}

// A crash undoes the last steps, whose events then come again. Those of the steps before it may not have come at all.
void Visitor::forget_what_was_shown() {
  require(unsettled_events_.empty(), "a crash leaves no event in doubt");
  render_tick_ = 0;
  confirmed_events_.clear();
  count_.reset();
  awaits_first_echo_ = true;
}

void Visitor::watch(const Frame& frame, PlayerId self) {
  require(frame.render_tick() >= std::exchange(render_tick_, frame.render_tick()), "render time never goes back");
  shown_as_away_ = frame.scene().player(self) != nullptr && frame.scene().player(self)->away;
  shown_.clear();
  watch_secrets(frame, self);
  for (const auto& entity : frame.entities()) {
    if (entity.is<Satchel>()) continue;
    const auto moment = entity.integer(World::moment);
    require(entity.integer(World::seal) == World::seal_of(entity.id, moment),
            "each state shown is one of the server's");
    require(entity.id.index < World::first_secret || entity.id.index == World::first_secret + self,
            "hidden entities stay hidden");
    require(shown_.empty() || shown_.back().id.index < entity.id.index, "an index is shown once");
    shown_.push_back({entity.id, moment, entity.number(World::position)});
  }
  watch_events(frame);
  for (const auto& message : frame.chat())
    require(chat_heard_.insert(message.text).second && message.text.ends_with(" says hello"),
            "chat comes whole, and once");
}

// A secret may come a little after its record does, but once the world stands still they must all be there.
void Visitor::watch_secrets(const Frame& frame, PlayerId self) {
  lacks_a_secret_ = false;
  if (frame.scene().schema().player.empty()) return;
  const auto check = [&](const Secret& secret, bool is_own) {
    require(secret.words == Secret{}.words || (is_own && secret.owner() == self), "only its owner is shown a secret");
    lacks_a_secret_ |= is_own && !secret.owner();
  };
  for (const auto& player : frame.players()) check(player.read<Secret>(), player.id == self);
  for (const auto& entity : frame.entities()) {
    const auto satchel = entity.as<Satchel>();
    if (!satchel) continue;
    check(satchel->secret, entity.owner == self);
    require(entity.id.index % 2 == 0 || entity.parent() != nullptr, "no child is shown without its parent");
  }
}

// No two of a match's events have the same bytes.
void Visitor::watch_events(const Frame& frame) {
  for (const auto& event : frame.cancelled_events())
    require(unsettled_events_.erase(std::string{event.data}) == 1, "only an event that was shown is cancelled");
  for (const auto& event : frame.events()) {
    require(!confirmed_events_.contains(std::string{event.data}) && unsettled_events_.emplace(event.data).second,
            "no event is shown twice");
  }
  for (const auto& event : frame.confirmed_events()) {
    require(unsettled_events_.erase(std::string{event.data}) == 1, "only an event that was shown is confirmed");
    confirmed_events_.emplace(event.data);
    if (event.data.starts_with(Witness::spark_mark)) continue;
    if (event.data.starts_with(Witness::count_mark)) {
      const auto count = std::stoll(std::string{event.data.substr(1)});
      require(count == std::exchange(count_, count).value_or(count - 1) + 1, "events for all come once and in order");
    } else {
      if (std::exchange(awaits_first_echo_, false)) echoes_ = std::stoll(std::string{event.data.substr(1)});
      require(event.data == numbered_command(id_, echoes_++), "events for one come once, whole and in order");
    }
  }
}

void Visitor::act() {
  if (client().match()->player == spectators) return;
  // The game counts its presses from its first command.
  holds_fire_ = talks_ && echoes_ > 0 && !holds_fire_ && random_.chance(0.1);
  if (holds_fire_) ++presses_;
  client().set_input({.axes = {talks_ ? random_.between(-1, 1) : 0}, .buttons = holds_fire_ ? 1U : 0U});
  const bool speaks = commands_ == 0 || (talks_ && random_.chance(0.1));
  if (speaks && client().send_command(numbered_command(id_, commands_)) == SendResult::queued) ++commands_;
  if (talks_ && random_.chance(0.02))
    static_cast<void>(client().send_chat({std::to_string(id_) + '.' + std::to_string(++chat_sent_) + " says hello"}));
}

void Visitor::ask_for_kick() const { static_cast<void>(client().send_command(Witness::kick_request)); }

void Visitor::check_recovery(const Witness& game) const {
  require(client().state() == ClientState::playing, "every client plays again");
  require(!lacks_a_secret_, "an owner has all their secrets");
  require(client().stats().desyncs == 0, "no simulation differs");
  require(unsettled_events_.size() <= 8, "all events but the latest counts are confirmed or cancelled");
  require(static_cast<double>(game.tick()) - render_tick_ < world_->hertz, "every client catches up");
  const auto self = client().match()->player;
  if (self != spectators) {
    require(
        (echoes_ == commands_ || awaits_first_echo_) && std::cmp_equal(client().stats().commands_confirmed, commands_),
        "every command counts");
    const auto* seat = game.seat_of(id_);
    require(seat != nullptr && seat->commands == commands_, "the game has had every command");
    require(recoveries_ > 0 ? seat->presses <= presses_ : seat->presses == presses_, "every press counts once");
    require(seat->presence == Witness::Presence::present && !shown_as_away_, "a player who plays again is back");
  }

  const auto centre = client().match()->mode == Mode::snapshot ? world_->view_of(self, game.tick()) : std::nullopt;
  auto shown = shown_.begin();
  for (const auto& thing : world_->at(game.tick())) {
    const bool allowed = !thing.traits.hidden || thing.traits.owner == self || thing.shown_to == self;
    const auto distance = centre && thing.traits.place ? std::abs(thing.traits.place->x - centre->x) : 0;
    if (shown == shown_.end() || shown->id != thing.id) {
      require(!allowed || distance > World::view_radius, "all that is in view is shown");
      continue;
    }
    require(allowed && distance <= 1.1 * World::view_radius, "nothing is shown that is hidden or far");
    require(
        shown->moment == thing.moment && std::abs(shown->position - World::position_of(thing.id, thing.moment)) < 1e-6,
        "each entity rests where the server has it");
    ++shown;
  }
  require(shown == shown_.end(), "nothing is shown that has gone");
}

}  // namespace tactus::simulator
