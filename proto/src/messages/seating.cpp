#include "messages/seating.hpp"

#include <algorithm>
#include <stdexcept>

#include "messages/protobuf.hpp"
#include "schema/schema_rules.hpp"

namespace tactus {
namespace {

using WireFields = google::protobuf::RepeatedPtrField<wire::Field>;
using WireKinds = google::protobuf::RepeatedPtrField<wire::Kind>;
using WireSpans = google::protobuf::RepeatedPtrField<wire::Schema::NamedSpan>;

void to_wire(const Rate& rate, wire::Fraction& out) {
  out.set_numerator(static_cast<std::uint64_t>(rate.numerator()));
  out.set_denominator(static_cast<std::uint64_t>(rate.denominator()));
}

std::optional<Rate> from_wire(const wire::Fraction& in) try {
  return Rate{static_cast<std::int64_t>(in.numerator()), static_cast<std::int64_t>(in.denominator())};
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

void to_wire(const std::vector<Field>& fields, WireFields& out) {
  for (const auto& field : fields) {
    auto& entry = *out.Add();
    entry.set_name(field.name);
    entry.set_type(static_cast<wire::Field::Type>(field.type));
    entry.set_min(field.min);
    entry.set_max(field.max);
    entry.set_precision(field.precision);
    entry.set_size(field.size);
    entry.set_owner_only(field.is_owner_only);
    entry.set_stepped(field.is_stepped);
    entry.set_velocity(field.velocity);
    for (const auto& name : field.names) entry.add_names(name);
    to_wire(field.element, *entry.mutable_element());
  }
}

std::vector<Field> from_wire(const WireFields& in) {
  std::vector<Field> fields;
  for (const auto& entry : in) {
    // A type from the future stays unknown, and fails the schema's check.
    const auto type = static_cast<Field::Type>(wire::Field::Type_IsValid(entry.type()) ? entry.type() : UINT8_MAX);
    fields.push_back({entry.name(),
                      type,
                      entry.min(),
                      entry.max(),
                      entry.precision(),
                      entry.size(),
                      entry.owner_only(),
                      entry.stepped(),
                      entry.velocity(),
                      {entry.names().begin(), entry.names().end()},
                      from_wire(entry.element())});
  }
  return fields;
}

void to_wire(const std::vector<Kind>& kinds, WireKinds& out) {
  for (const auto& kind : kinds) {
    auto& entry = *out.Add();
    entry.set_name(kind.name);
    to_wire(kind.fields, *entry.mutable_fields());
  }
}

std::vector<Kind> from_wire(const WireKinds& in) {
  std::vector<Kind> kinds;
  for (const auto& entry : in) kinds.push_back({entry.name(), from_wire(entry.fields())});
  return kinds;
}

void to_wire(const std::map<std::string, Duration>& spans, WireSpans& out) {
  for (const auto& [name, span] : spans) {
    auto& entry = *out.Add();
    entry.set_name(name);
    entry.set_ns(span.count());
  }
}

std::map<std::string, Duration> from_wire(const WireSpans& in) {
  std::map<std::string, Duration> spans;
  for (const auto& entry : in) spans.emplace(entry.name(), entry.ns());
  return spans;
}

void to_wire(const Schema& schema, wire::Schema& out) {
  to_wire(schema.axes, *out.mutable_axes());
  to_wire(schema.room, *out.mutable_room());
  to_wire(schema.player, *out.mutable_player());
  out.set_max_rewind_ns(static_cast<std::uint32_t>(schema.max_rewind.count()));
  for (const auto& button : schema.buttons) out.add_buttons(button);
  for (const auto& axis : schema.peak_axes) out.add_peak_axes(axis);
  to_wire(schema.max_press_age, *out.mutable_max_press_ages());
  to_wire(schema.min_lifetime, *out.mutable_min_lifetimes());
  to_wire(schema.kinds, *out.mutable_kinds());
  to_wire(schema.commands, *out.mutable_commands());
  to_wire(schema.events, *out.mutable_events());
}

Schema from_wire(const wire::Schema& in) {
  return {.axes = from_wire(in.axes()),
          .buttons = {in.buttons().begin(), in.buttons().end()},
          .kinds = from_wire(in.kinds()),
          .room = from_wire(in.room()),
          .player = from_wire(in.player()),
          .max_rewind = Duration{in.max_rewind_ns()},
          .peak_axes = {in.peak_axes().begin(), in.peak_axes().end()},
          .max_press_age = from_wire(in.max_press_ages()),
          .min_lifetime = from_wire(in.min_lifetimes()),
          .commands = from_wire(in.commands()),
          .events = from_wire(in.events())};
}

void to_wire(const Origin& origin, wire::Origin& out) {
  out.set_seed(origin.seed);
  out.set_room_size(static_cast<std::uint32_t>(origin.room_size));
  out.set_match(origin.match);
  for (const auto& [name, value] : origin.options) {
    auto& option = *out.add_options();
    option.set_name(name);
    option.set_value(value);
  }
}

Origin from_wire(const wire::Origin& in) {
  Origin origin{.seed = in.seed(), .room_size = in.room_size(), .match = in.match()};
  for (const auto& option : in.options()) origin.options.emplace(option.name(), option.value());
  return origin;
}

wire::Seating::Mode to_wire(std::optional<Mode> mode) noexcept {
  if (!mode) return wire::Seating::UNSTATED;
  return mode == Mode::snapshot ? wire::Seating::SNAPSHOT : wire::Seating::LOCKSTEP;
}

std::optional<Mode> from_wire(wire::Seating::Mode in) noexcept {
  if (in == wire::Seating::SNAPSHOT) return Mode::snapshot;
  return in == wire::Seating::LOCKSTEP ? std::optional{Mode::lockstep} : std::nullopt;
}

}  // namespace

bool is_game_of(const GameType& game, const Seating& seating) noexcept {
  return game.name == seating.game && game.version == seating.game_version && game.schema == seating.schema;
}

bool is_same_seat(const Seating& first, const Seating& later) noexcept {
  return first.player == later.player && first.game_version == later.game_version && first.schema == later.schema &&
         mode_of(first) == mode_of(later);
}

const GameType* find_simulator(const std::vector<GameType>& games, const Seating& seating) noexcept {
  const auto found =
      std::ranges::find_if(games, [&](const GameType& game) { return game.saves && is_game_of(game, seating); });
  return found == games.end() ? nullptr : &*found;
}

RoomSetup room_setup(const GameType& game, const Seating& seating) {
  const auto& origin = *seating.origin;
  return {seating.room, origin.seed, seating.tick_rate, origin.room_size, {game.options, origin.options}, origin.match};
}

Mode mode_of(const Seating& seating) noexcept {
  return seating.recorded_mode.value_or(seating.origin ? Mode::lockstep : Mode::snapshot);
}

Buffer encode(const Seating& seating) {
  wire::Seating out;
  out.set_player(seating.player);
  out.set_room(seating.room);
  out.set_tick(static_cast<std::uint64_t>(seating.tick));
  to_wire(seating.tick_rate, *out.mutable_tick_rate());
  to_wire(seating.send_rate, *out.mutable_send_rate());
  to_wire(seating.schema, *out.mutable_schema());
  out.set_game(seating.game);
  out.set_game_version(seating.game_version);
  if (seating.origin) to_wire(*seating.origin, *out.mutable_origin());
  out.set_features(seating.features.bits);
  out.set_mode(to_wire(seating.recorded_mode));
  out.set_commands_had(static_cast<std::uint64_t>(seating.commands_had));
  out.set_has_chat(seating.has_chat);
  return serialise(out);
}

std::optional<Seating> decode_seating(Bytes bytes) {
  wire::Seating in;
  if (!parse(in, bytes) || in.tick() >= max_start || in.commands_had() >= max_start) return std::nullopt;
  const auto tick_rate = from_wire(in.tick_rate());
  const auto send_rate = from_wire(in.send_rate());
  auto schema = from_wire(in.schema());
  const std::size_t seats = in.has_origin() ? in.origin().room_size() : max_room_size;
  const bool has_seats = seats > 0 && seats <= max_room_size && (in.player() < seats || in.player() == spectators);
  if (!tick_rate || !send_rate || !has_seats || find_fault(schema)) return std::nullopt;
  return Seating{static_cast<PlayerId>(in.player()),
                 in.room(),
                 static_cast<std::int64_t>(in.tick()),
                 *tick_rate,
                 *send_rate,
                 std::move(schema),
                 in.game(),
                 in.game_version(),
                 in.has_origin() ? std::optional{from_wire(in.origin())} : std::nullopt,
                 {in.features()},
                 in.has_origin() ? from_wire(in.mode()) : std::nullopt,
                 static_cast<std::int64_t>(in.commands_had()),
                 in.has_chat()};
}

}  // namespace tactus
