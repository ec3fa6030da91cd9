#include "peer/live_room.hpp"

#include <algorithm>

namespace tactus {
namespace {

using std::ranges::all_of;

constexpr auto longest_match = std::chrono::years{20};

constexpr bool is_count(std::int64_t number) noexcept { return number >= 0 && number < std::int64_t{1} << 50U; }
// A client stamps its inputs as it likes, and one that has sent none has the least.
constexpr bool is_stamp(std::int64_t tick) noexcept { return tick < std::int64_t{1} << 50U; }

bool is_sound(const LiveInputs& inputs, const InputFormat& format) {
  const auto is_waiting = [&](const InputChange& change) {
    return is_stamp(change.tick) && change.tick > -(std::int64_t{1} << 60U) && format.holds(change.state);
  };
  return all_of(inputs.waiting, is_waiting) && is_stamp(inputs.current.tick) && format.holds(inputs.current.state);
}

bool is_sound(const LiveFeed& feed) {
  const auto is_key = [](EntityKey key) { return key < make_key(Space::player, max_room_size); };
  const auto are_keys = [&](const std::vector<EntityKey>& keys) {
    return all_of(keys, is_key) && std::ranges::adjacent_find(keys, std::greater_equal{}) == keys.end();
  };
  return are_keys(feed.shown_keys) && are_keys(feed.own_keys) && feed.repair <= LiveFeed::Repair::asking &&
         all_of(std::array{feed.frames_offset, feed.good_tick, feed.bad_tick}, is_count);
}

bool is_sound(const LiveSeat& seat, const Settings& settings) {
  const auto& [waiting, given, confirmed, announced] = seat.commands;
  return seat.name.size() <= max_name_bytes && seat.features.without(supported_features()).empty() &&
         is_sound(seat.inputs, settings.input_format) && is_sound(seat.feed) && !seat.incoming.empty() &&
         all_of(seat.incoming, is_count, &StreamPiece::offset) &&
         all_of(waiting, [](const auto& command) { return command.size() <= max_message_bytes; }) &&
         all_of(std::array{seat.outgoing.offset, given, confirmed, announced}, is_count) &&
         seat.failure <= Reason::desynced && (seat.failure == Reason::none || name_of(seat.failure) != "unknown");
}

}  // namespace

bool is_sound(const LiveRoom& room, const Settings& settings) {
  const auto is_span = [most = settings.options.tick_rate.slots_in(longest_match)](std::int64_t slots) {
    return slots >= 0 && slots <= most;
  };
  const auto& ledger = room.ledger;
  return room.seats.size() <= 2 * max_room_size &&
         all_of(room.seats, [&](const auto& seat) { return is_sound(seat, settings) && is_span(seat.away_slots); }) &&
         all_of(std::array{ledger.run, ledger.lost, ledger.paused, room.awaiting_slots, room.staying_slots}, is_span);
}

}  // namespace tactus
