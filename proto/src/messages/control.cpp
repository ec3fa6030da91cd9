#include "messages/control.hpp"

#include <control.pb.h>

#include <algorithm>
#include <stdexcept>

#include "schema_rules.hpp"

namespace tactus {
namespace {

using WireFields = google::protobuf::RepeatedPtrField<wire::Field>;

// Ticks and sequence numbers begin below this, which leaves them centuries inside max_value_bits.
constexpr std::uint64_t max_start = std::uint64_t{1} << 48U;

Buffer serialise(const google::protobuf::MessageLite& message) {
  Buffer bytes(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(bytes.data());
  return bytes;
}

bool parse(google::protobuf::MessageLite& message, Bytes bytes) {
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

std::uint32_t to_microseconds(Duration span) noexcept {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(span / std::chrono::microseconds{1}, 0, UINT32_MAX));
}

void to_wire(const Goodbye& goodbye, wire::Goodbye& out) {
  out.set_reason(static_cast<std::uint32_t>(goodbye.reason));
  out.set_text(goodbye.text);
}

Goodbye from_wire(const wire::Goodbye& in) {
  const bool is_a_code = in.reason() > 0 && in.reason() <= UINT16_MAX;
  return {is_a_code ? static_cast<Reason>(in.reason()) : Reason::protocol_error, in.text()};
}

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
  }
}

std::vector<Field> from_wire(const WireFields& in) {
  std::vector<Field> fields;
  for (const auto& entry : in) {
    // A type from the future stays unknown, and fails the schema's check.
    const auto type = static_cast<Field::Type>(wire::Field::Type_IsValid(entry.type()) ? entry.type() : UINT8_MAX);
    fields.push_back({entry.name(), type, entry.min(), entry.max(), entry.precision(), entry.size()});
  }
  return fields;
}

void to_wire(const Schema& schema, wire::Schema& out) {
  to_wire(schema.axes, *out.mutable_axes());
  to_wire(schema.room, *out.mutable_room());
  to_wire(schema.player, *out.mutable_player());
  out.set_max_rewind_ns(static_cast<std::uint32_t>(schema.max_rewind.count()));
  for (const auto& button : schema.buttons) out.add_buttons(button);
  for (const auto& kind : schema.kinds) {
    auto& entry = *out.add_kinds();
    entry.set_name(kind.name);
    to_wire(kind.fields, *entry.mutable_fields());
  }
}

Schema from_wire(const wire::Schema& in) {
  Schema schema{.axes = from_wire(in.axes()),
                .buttons = {in.buttons().begin(), in.buttons().end()},
                .room = from_wire(in.room()),
                .player = from_wire(in.player()),
                .max_rewind = Duration{in.max_rewind_ns()}};
  for (const auto& kind : in.kinds()) schema.kinds.push_back({kind.name(), from_wire(kind.fields())});
  return schema;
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

}  // namespace

std::uint64_t game_fingerprint(const GameType& game) noexcept {
  return hash_bytes(as_bytes(game.name)) << 32U | low_bits(hash_bytes(as_bytes(game.version)), 32);
}

bool is_game_of(const GameType& game, const Seating& seating) noexcept {
  return game.name == seating.game && game.version == seating.game_version && game.schema == seating.schema;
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

Buffer encode(const JoinRequest& request) {
  wire::JoinRequest out;
  out.set_game(request.game);
  out.set_game_version(request.game_version);
  for (const auto game : request.simulates) out.add_simulates(game);
  out.set_resume_sequence(static_cast<std::uint64_t>(request.resume_sequence));
  return serialise(out);
}

std::optional<JoinRequest> decode_join_request(Bytes bytes) {
  wire::JoinRequest in;
  if (!parse(in, bytes) || in.resume_sequence() >= max_start) return std::nullopt;
  return JoinRequest{in.game(),
                     in.game_version(),
                     {in.simulates().begin(), in.simulates().end()},
                     static_cast<std::int64_t>(in.resume_sequence())};
}

Buffer encode(const JoinReply& reply) {
  wire::JoinReply out;
  if (reply.refusal) {
    to_wire(*reply.refusal, *out.mutable_refusal());
  } else {
    out.set_session(reply.session);
    out.set_first_sequence(static_cast<std::uint64_t>(reply.first_sequence));
    out.set_max_datagram_bytes(static_cast<std::uint32_t>(reply.max_datagram_bytes));
  }
  if (reply.resume) {
    out.set_resume_ticket(reply.resume->unsigned_token);
    out.set_resume_secret(std::string{as_text(reply.resume->signature)});
  }
  return serialise(out);
}

std::optional<JoinReply> decode_join_reply(Bytes bytes) {
  wire::JoinReply in;
  if (!parse(in, bytes)) return std::nullopt;
  if (in.has_refusal()) return JoinReply{.refusal = from_wire(in.refusal())};
  if (in.session() == handshake_session || in.first_sequence() >= max_start ||
      in.max_datagram_bytes() < smallest_datagram_limit_bytes || in.max_datagram_bytes() > largest_datagram_bytes) {
    return std::nullopt;
  }
  JoinReply reply{in.session(), static_cast<std::int64_t>(in.first_sequence()), in.max_datagram_bytes()};
  if (in.resume_ticket().empty()) return reply;
  if (in.resume_ticket().size() > max_name_bytes || in.resume_secret().size() != sizeof(Key)) return std::nullopt;
  std::ranges::copy(as_bytes(in.resume_secret()),
                    reply.resume.emplace(SplitToken{in.resume_ticket()}).signature.begin());
  return reply;
}

Buffer encode(const Goodbye& goodbye) {
  wire::Goodbye out;
  to_wire(goodbye, out);
  return serialise(out);
}

std::optional<Goodbye> decode_goodbye(Bytes bytes) {
  wire::Goodbye in;
  if (!parse(in, bytes)) return std::nullopt;
  return from_wire(in);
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
  return serialise(out);
}

std::optional<Seating> decode_seating(Bytes bytes) {
  wire::Seating in;
  if (!parse(in, bytes) || in.tick() >= max_start) return std::nullopt;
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
                 in.has_origin() ? std::optional{from_wire(in.origin())} : std::nullopt};
}

Buffer encode(const Report& report) {
  wire::Report out;
  out.set_frames(report.frames);
  out.set_starved_frames(report.starved_frames);
  out.set_dropped_frames(report.dropped_frames);
  out.set_delay_us(to_microseconds(report.delay));
  out.set_round_trip_us(to_microseconds(report.round_trip));
  return serialise(out);
}

std::optional<Report> decode_report(Bytes bytes) {
  wire::Report in;
  if (bytes.size() > max_message_bytes || !parse(in, bytes)) return std::nullopt;
  return Report{in.frames(), in.starved_frames(), in.dropped_frames(), std::chrono::microseconds{in.delay_us()},
                std::chrono::microseconds{in.round_trip_us()}};
}

Buffer encode(const StateOffer& offer) {
  wire::StateOffer out;
  out.set_epoch(offer.epoch);
  out.set_tick(static_cast<std::uint64_t>(offer.tick));
  out.set_chain(offer.chain);
  out.set_packed_bytes(static_cast<std::uint32_t>(offer.packed_bytes));
  out.set_bad_tick(static_cast<std::uint64_t>(offer.bad_tick));
  out.set_bad_part(offer.bad_part);
  return serialise(out);
}

std::optional<StateOffer> decode_state_offer(Bytes bytes) {
  wire::StateOffer in;
  // Compression can add a little.
  if (!parse(in, bytes) || in.packed_bytes() == 0 || in.packed_bytes() > 2 * max_state_bytes) return std::nullopt;
  return StateOffer{static_cast<std::uint8_t>(in.epoch()),
                    static_cast<std::int64_t>(in.tick()),
                    in.chain(),
                    in.packed_bytes(),
                    static_cast<std::int64_t>(in.bad_tick()),
                    in.bad_part()};
}

Buffer encode(const Hashes& hashes) {
  wire::Hashes out;
  out.set_first_tick(static_cast<std::uint64_t>(hashes.first_tick));
  for (const auto& parts : hashes.ticks) out.mutable_parts()->Add(parts.begin(), parts.end());
  return serialise(out);
}

std::optional<Hashes> decode_hashes(Bytes bytes) {
  wire::Hashes in;
  if (bytes.size() > max_message_bytes || !parse(in, bytes) || in.first_tick() >= 2 * max_start) return std::nullopt;
  Hashes hashes{static_cast<std::int64_t>(in.first_tick())};
  constexpr auto stride = std::ssize(PartHashes{});
  for (auto next = in.parts().begin(); in.parts().end() - next >= stride; next += stride) {
    std::copy_n(next, stride, hashes.ticks.emplace_back().begin());
  }
  return hashes;
}

}  // namespace tactus
