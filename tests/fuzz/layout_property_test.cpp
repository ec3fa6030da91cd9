// Each packet and message is read as it was written.
#include "messages/closing.hpp"
#include "messages/confirmation.hpp"
#include "messages/desync.hpp"
#include "messages/event.hpp"
#include "messages/frames.hpp"
#include "messages/hashes.hpp"
#include "messages/join.hpp"
#include "messages/report.hpp"
#include "messages/seating.hpp"
#include "messages/state_offer.hpp"
#include "messages/tempo_change.hpp"
#include "messages/timed_command.hpp"
#include "packets/client_packet.hpp"
#include "packets/frame_tail.hpp"
#include "packets/handshake.hpp"
#include "packets/piece.hpp"
#include "packets/server_packet.hpp"
#include "property.hpp"
#include "snapshot/record_coder.hpp"

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

std::optional<Challenge> any_challenge() {
  return coin() ? std::optional{Challenge{below<std::uint8_t>(256), 2}} : std::nullopt;
}
Reason any_reason() { return static_cast<Reason>(1 + below(UINT16_MAX)); }
Features any_features() { return {static_cast<std::uint64_t>(up_to_bits(62)) << below<unsigned>(3)}; }

// The body of the one message that was written, after its way through a packet.
template <class Write>
Buffer carried(MessageType type, Write write) {
  ReliableSender sender{0};
  write(sender);
  const auto packet = written([&](BitWriter& out) { sender.write(out, 0, {}, {}, 0); });
  ReliableReceiver receiver{0};
  BitReader in{packet};
  receiver.read(in);
  const auto message = receiver.next().value();
  RC_ASSERT(message.type == type);
  return {message.body.begin(), message.body.end()};
}

TEST(RoundTrip, Hellos) {
  EXPECT_TRUE(holds([] {
    const Hello sent{.cookie = {below<std::uint8_t>(256)},
                     .unsigned_token = any_text(),
                     .noise = {{below<std::uint8_t>(256)}, any_bytes(tag_bytes)}};
    const auto read = std::get<Hello>(decode_handshake(encode_handshake(sent)).value());
    return read.cookie == sent.cookie && read.unsigned_token == sent.unsigned_token &&
           read.noise.ephemeral == sent.noise.ephemeral && read.noise.sealed == sent.noise.sealed;
  }));
}

TEST(RoundTrip, AnswersToHellos) {
  EXPECT_TRUE(holds([] {
    const Key key{below<std::uint8_t>(256)};
    const Retry retry{key, {below<std::uint8_t>(256)}};
    const Welcome welcome{{key, any_bytes(tag_bytes)}};
    const Hint hint{key, any_reason()};
    const auto again = [](const auto& sent) {
      return std::get<std::decay_t<decltype(sent)>>(decode_handshake(encode_handshake(sent)).value());
    };
    return again(retry).ephemeral == key && again(retry).cookie == retry.cookie &&
           again(welcome).noise.sealed == welcome.noise.sealed && again(hint).reason == hint.reason;
  }));
}

TEST(RoundTrip, ClientPackets) {
  EXPECT_TRUE(holds([] {
    ClientPacket sent{.echo = any_challenge(), .leaving = coin(), .has_inputs = coin()};
    sent.has_seating = sent.has_inputs || coin();
    const auto features = coin() ? supported_features() : Features{};
    if (!features.empty()) sent.clock_ms = below<std::uint16_t>(65'536);
    if (!features.empty() && coin()) sent.commands_sent = below<std::uint16_t>(65'536);
    const auto tick = up_to_bits(48);
    if (coin()) sent.checksum = {below<std::uint8_t>(256), tick, below<std::uint32_t>(1ULL << 32U)};
    const auto bytes = written([&](BitWriter& out) {
      write_client_packet(
          out, sent, [&] { out.bits(5, 3); }, [&] { out.bits(9, 4); }, features);
    });

    BitReader in{bytes};
    std::uint64_t parts = 0;
    const auto read = read_client_packet(
        in, tick + below(1000), [&] { parts += in.bits(3); }, [&] { parts += 10 * in.bits(4); }, features);
    return read == sent && parts == (sent.has_inputs ? 95 : 90) && in.ok() && in.bytes_left() == 0;
  }));
}

TEST(RoundTrip, ServerPackets) {
  EXPECT_TRUE(holds([] {
    ServerPacket sent{.challenge = any_challenge()};
    const auto tick = up_to_bits(48);
    if (coin()) {
      auto& time = sent.time.emplace(TickHeader{.tick = tick});
      if (coin()) time.skipped = {up_to_bits(48), up_to_bits(48)};
      if (coin()) time.late = 100us * up_to_bits(25);
      if (coin()) time.input_margin = up_to_bits(20) - 1000;
      sent.has_state = coin();
    } else if (coin()) {
      sent.refusal = any_reason();
    } else {
      sent.has_piece = coin();
    }
    const auto bytes = written([&](BitWriter& out) { write_server_packet(out, sent, [&] { out.bits(9, 4); }); });

    BitReader in{bytes};
    std::uint64_t fragments = 0;
    const auto read = read_server_packet(in, tick - 32'767 + below(65'535), [&] { fragments = in.bits(4); });
    return read == sent && fragments == 9 && in.ok() && in.bytes_left() == 0;
  }));
}

TEST(RoundTrip, FrameTails) {
  EXPECT_TRUE(holds([] {
    const auto frames = any_bytes();
    const FrameTail sent{up_to_bits(48), frames};
    const auto bytes = written([&](BitWriter& out) { write_frame_tail(out, sent); });
    BitReader in{bytes};
    DatagramBuffer buffer;
    const auto read = read_frame_tail(in, sent.offset + below(1 << 20), buffer);
    return read.offset == sent.offset && std::ranges::equal(read.bytes, frames) &&
           8 * std::ssize(bytes) <= frame_tail_bits(sent);
  }));
}

TEST(RoundTrip, TheEndsOfSnapshotDatagramsAndTheIdentitiesOfEntities) {
  EXPECT_TRUE(holds([] {
    const SnapshotFormat format{{.kinds = std::vector<Kind>(1 + below<std::size_t>(max_kinds))}, Rate{60}, Rate{60}};
    const EntityIdentity identity{below<std::size_t>(format.kind_count()), static_cast<std::uint32_t>(up_to_bits(32))};
    const bool ends = coin();
    const DatagramEnd end{ends, ends && coin()};
    const auto bytes = written([&](BitWriter& out) {
      write_identity(out, format, identity);
      write_datagram_end(out, end);
    });
    BitReader in{bytes};
    return read_identity(in, format) == identity && read_datagram_end(in) == end && in.ok();
  }));
}

TEST(RoundTrip, EventsAndFrames) {
  EXPECT_TRUE(holds([] {
    const auto counter = up_to_bits(48);
    const auto near = counter + below(1 << 30);
    const auto data = any_text();
    const auto event_body = carried(MessageType::event, [&](ReliableSender& out) {
      write_event(out, {counter, data});
    });
    const auto frames_body = carried(MessageType::frames, [&](ReliableSender& out) {
      write_frames(out, {counter, as_bytes(data)});
    });
    const auto event = read_event(event_body, near).value();
    const auto frames = read_frames(frames_body, near).value();
    return event.tick == counter && event.data == data && frames.offset == counter && as_text(frames.bytes) == data;
  }));
}

TEST(RoundTrip, ConfirmationsDesyncsAndClosings) {
  EXPECT_TRUE(holds([] {
    const auto counter = up_to_bits(48);
    const auto near = counter + below(1 << 30);
    const Duration time_left = 1ms * up_to_bits(32);
    const auto confirmation =
        carried(MessageType::confirmation, [&](ReliableSender& out) { write_confirmation(out, counter); });
    const auto desync = carried(MessageType::desync, [&](ReliableSender& out) { write_desync(out, counter); });
    const auto closing = carried(MessageType::closing, [&](ReliableSender& out) { write_closing(out, time_left); });
    return read_confirmation(confirmation, near) == counter && read_desync(desync, near) == counter &&
           read_closing(closing) == time_left;
  }));
}

TEST(RoundTrip, TimedCommandsTemposAndPieces) {
  EXPECT_TRUE(holds([] {
    const auto data = any_text();
    const TimedCommand command{up_to_bits(48), below<std::uint16_t>(65'536), data};
    const auto body =
        carried(MessageType::timed_command, [&](ReliableSender& out) { write_timed_command(out, command); });
    const auto read = read_timed_command(body, command.tick + below(1 << 30)).value();
    RC_ASSERT(read.tick == command.tick && read.presses == command.presses && read.data == data);

    const Tempo tempo{coin(), static_cast<double>(1 + below(9999)) / 100};
    RC_ASSERT(read_tempo(carried(MessageType::tempo, [&](ReliableSender& out) { write_tempo(out, tempo); })) == tempo);

    const Piece piece{below<std::uint8_t>(256), below<std::uint32_t>(UINT32_MAX), as_bytes(data)};
    const auto bytes = written([&](BitWriter& out) {
      out.flag(true);
      write_piece(out, piece);
    });
    BitReader in{bytes};
    in.flag();
    const auto again = read_piece(in);
    return again.transfer == piece.transfer && again.index == piece.index && as_text(again.bytes) == data;
  }));
}

TEST(RoundTrip, JoinRequests) {
  EXPECT_TRUE(holds([] {
    const JoinRequest sent{any_text(), any_text(), {below<std::uint64_t>(UINT64_MAX)}, up_to_bits(48), any_features()};
    const auto read = decode_join_request(encode(sent)).value();
    return read.game == sent.game && read.game_version == sent.game_version && read.simulates == sent.simulates &&
           read.resume_sequence == sent.resume_sequence && read.features == sent.features;
  }));
}

TEST(RoundTrip, JoinRepliesAndGoodbyes) {
  EXPECT_TRUE(holds([] {
    const JoinReply sent{1 + below<SessionId>(UINT32_MAX),
                         up_to_bits(48),
                         900 + below<std::size_t>(301),
                         {},
                         SplitToken{"~" + std::to_string(up_to_bits(62)), {below<std::uint8_t>(256)}},
                         any_features()};
    const auto read = decode_join_reply(encode(sent)).value();
    RC_ASSERT(read.session == sent.session && read.first_sequence == sent.first_sequence &&
              read.max_datagram_bytes == sent.max_datagram_bytes && read.features == sent.features);
    RC_ASSERT(read.resume->unsigned_token == sent.resume->unsigned_token &&
              read.resume->signature == sent.resume->signature);

    const Goodbye goodbye{any_reason(), any_text()};
    const auto is_it = [&](const Goodbye& other) {
      return other.reason == goodbye.reason && other.text == goodbye.text;
    };
    return is_it(decode_goodbye(encode(goodbye)).value()) &&
           is_it(decode_join_reply(encode(JoinReply{.refusal = goodbye}))->refusal.value());
  }));
}

TEST(RoundTrip, Seatings) {
  EXPECT_TRUE(holds([] {
    Seating sent{below<PlayerId>(10), any_text(), up_to_bits(48), Rate{1 + below(1000)},
                 Rate{60'000, 1001},  {},         any_text(),     any_text()};
    if (coin()) {
      sent.origin = {below<std::uint64_t>(UINT64_MAX), 10, {{any_text(), any_text()}}, any_text()};
      sent.features = any_features();
      if (coin()) sent.recorded_mode = coin() ? Mode::snapshot : Mode::lockstep;
    }
    const auto fields = [](const Seating& one) {
      const auto origin = one.origin.value_or(Origin{});
      return std::tuple{one.player,   one.room,         one.tick,         one.tick_rate,    one.send_rate,
                        one.game,     one.game_version, origin.seed,      origin.room_size, origin.options,
                        origin.match, one.features,     one.recorded_mode};
    };
    return fields(decode_seating(encode(sent)).value()) == fields(sent);
  }));
}

TEST(RoundTrip, Reports) {
  EXPECT_TRUE(holds([] {
    const auto word = [] { return static_cast<std::uint32_t>(up_to_bits(32)); };
    const Report sent{word(), word(), word(), 1us * word(), 1us * word(), 1us * word(), word(), word()};
    return decode_report(encode(sent)) == sent;
  }));
}

TEST(RoundTrip, StateOffersAndHashes) {
  EXPECT_TRUE(holds([] {
    const StateOffer sent{below<std::uint8_t>(256),
                          up_to_bits(48),
                          below<std::uint32_t>(UINT32_MAX),
                          1 + below<std::size_t>(max_state_bytes),
                          up_to_bits(48),
                          any_text(),
                          coin() ? 0 : 256 + below<std::size_t>(900)};
    const auto read = decode_state_offer(encode(sent)).value();
    RC_ASSERT(read.epoch == sent.epoch && read.tick == sent.tick && read.chain == sent.chain &&
              read.packed_bytes == sent.packed_bytes && read.bad_tick == sent.bad_tick &&
              read.bad_part == sent.bad_part && read.piece_bytes == sent.piece_bytes);

    Hashes hashes{up_to_bits(48), std::vector<PartHashes>(below<std::size_t>(max_hashed_ticks + 1))};
    for (auto& parts : hashes.ticks) parts[below<std::size_t>(parts.size())] = below<std::uint32_t>(UINT32_MAX);
    const auto again = decode_hashes(encode(hashes)).value();
    return again.first_tick == hashes.first_tick && again.ticks == hashes.ticks;
  }));
}

}  // namespace
}  // namespace tactus::testing
