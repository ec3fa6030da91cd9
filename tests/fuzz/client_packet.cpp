// A client whose server sends anything.
#include "impostor.hpp"
#include "packets/server_packet.hpp"
#include "sample.hpp"
#include "session/session.hpp"
#include "sim/state_compression.hpp"
#include "tape.hpp"
#include "target.hpp"

namespace tactus::fuzz {
namespace {

constexpr int max_server_moves = 32;

enum class ServerMove : std::uint8_t {
  plain,
  body,
  message,
  seat,
  time,
  snapshot,
  stream,
  frames,
  state,
  piece,
  wait,
  count
};

class ClientUnderAttack {
 public:
  void take(Tape& tape) {
    switch (tape.choose<ServerMove>()) {
      case ServerMove::plain: return server_.send_plain(tape.chunk());
      case ServerMove::body: return server_.send_body(0, 0, tape.chunk());
      case ServerMove::message: {
        const MessageType type{tape.byte()};
        return tell(type, {tape.chunk()});
      }
      case ServerMove::seat: return seat(tape.byte());
      case ServerMove::time: return set_time(tape);
      case ServerMove::snapshot: return send_state([&](BitWriter& out) { Impostor::append(out, tape.chunk()); });
      case ServerMove::stream: return stream(tape);
      case ServerMove::frames: return send_frames(tape.chunk());
      case ServerMove::state: {
        const auto tick = tape.byte();
        return offer(tick, compress_state(tape.chunk()));
      }
      case ServerMove::piece: return offer_in_pieces(tape);
      default: return wait(tape.byte());
    }
  }

  [[nodiscard]] bool has_ended() const noexcept { return session_.ending().has_value(); }

  void wait(std::int64_t root_of_milliseconds) {
    const std::chrono::milliseconds span{root_of_milliseconds * root_of_milliseconds};
    now_ += span;
    session_.simulate(span);
    controls_.set({.axes = {1, 1}, .buttons = ~controls_.input.buttons});
    if (session_.playing() && !has_ended()) static_cast<void>(session_.send_command("10 10 20 20", now_, controls_));
    if (!has_ended()) session_.update(now_, controls_, [this](Bytes datagram) { server_.hear(datagram); });

    ClientStats stats;
    session_.fill(stats);
    const auto* frame = session_.frame(now_, {.present = now_}, controls_, has_ended());
    if (frame == nullptr) return;
    require(std::isfinite(frame->render_tick()) && frame->render_tick() >= render_tick_, "render time never goes back");
    if (session_.playing()) render_tick_ = controls_.picture.tick = frame->render_tick();
    inspect(frame->scene());
    inspect(session_.view()->replay_frame(frame->render_tick() - 2).scene());
  }

 private:
  void tell(MessageType type, std::initializer_list<Bytes> parts) { server_.send_message(0, 2, type, parts); }

  // The top bit asks for lockstep, and the next for rollback.
  void seat(std::uint8_t choice) {
    auto seating = sample(choice % 64).seating;
    if (session_.match() == nullptr) options_.max_rollback = std::chrono::milliseconds{choice % 128 / 64 * 200};
    if (choice < 128) seating.origin.reset();
    tell(MessageType::seating, {encode(seating)});
    if (choice < 128) tell(MessageType::first_scene, {encode_counter(0), encode_counter(1 - choice % 2)});
  }

  // Of any size that the wire can carry, which random bits would seldom spell.
  void set_time(Tape& tape) {
    const auto number = [&] {
      const std::int64_t digits = tape.byte();
      return digits << tape.byte() % (max_value_bits - 7);
    };
    header_ = {number(), SkippedTime{number(), number()}, Duration{number()},
               unzigzag(static_cast<std::uint64_t>(number()))};
    if (header_.late == Duration{}) header_.late.reset();
  }

  template <class Write>
  void send_state(Write write) {
    server_.send([&](BitWriter& out) {
      out.bits(0b01, 2);
      ++header_.tick;
      write_tick_header(out, header_);
      out.bits(0b01, 2);
      write(out);
    });
  }

  // The same snapshot again and again, from a server that may be losing time. The gauges need that many.
  void stream(Tape& tape) {
    const auto pace = tape.byte() % 16;
    const auto lost = tape.byte();
    const auto snapshot = tape.chunk();
    for (int count = 0; count < 8; ++count) {
      if (header_.skipped) header_.skipped->lost += lost;
      send_state([&](BitWriter& out) { Impostor::append(out, snapshot); });
      wait(pace);
    }
  }

  void send_frames(Bytes frames) {
    send_state([&](BitWriter& out) {
      out.bits(std::exchange(frame_bytes_, frame_bytes_ + frames.size()), 24);
      out.golomb(frames.size(), 4);
      Impostor::append(out, frames);
    });
  }

  void offer(std::int64_t tick, const Buffer& packed) {
    tell(MessageType::state_offer, {encode(StateOffer{.tick = tick, .packed_bytes = packed.size()})});
    tell(MessageType::state_chunk, {packed});
  }

  // Backwards. The tape says what number the first piece is given.
  void offer_in_pieces(Tape& tape) {
    constexpr std::size_t size = 256;
    const auto tick = tape.byte();
    const auto shift = tape.byte();
    const auto packed = compress_state(tape.chunk());
    tell(MessageType::state_offer,
         {encode(StateOffer{.tick = tick, .packed_bytes = packed.size(), .piece_bytes = size})});
    for (auto index = static_cast<std::uint32_t>((packed.size() + size - 1) / size); index-- > 0;) {
      const auto rest = Bytes{packed}.subspan(index * size);
      const Piece piece{0, index > 0 ? index : shift, rest.first(std::min(rest.size(), size))};
      server_.send([&](BitWriter& out) {
        write_server_packet(out, {.has_piece = true});
        write_piece(out, piece);
      });
    }
    tell(MessageType::state_chunk, {});
  }

  TimePoint now_;
  TickHeader header_{.input_margin = 8};
  std::size_t frame_bytes_ = 0;
  double render_tick_ = -HUGE_VAL;
  ClientOptions options_{
      .games = games(), .max_extrapolation = std::chrono::milliseconds{100}, .replay_time = std::chrono::seconds{1}};
  Controls controls_;
  Session session_{{.id = 1, .features = supported_features()}, options_};
  Impostor server_{{.id = 1}, [this](Bytes datagram) {
                     if (!has_ended()) session_.receive(datagram, now_);
                   }};
};

void run_client_packet(Bytes input) {
  ClientUnderAttack victim;
  Tape tape{input};
  for (int move = 0; move < max_server_moves && tape.has_more() && !victim.has_ended(); ++move) victim.take(tape);
  victim.wait(4);
}

std::vector<Buffer> client_packet_seeds() {
  std::vector<Buffer> made;
  for (std::size_t game = 0; game < games().size(); ++game) {
    const auto& match = sample(game);
    auto snapshots = tape_of(ServerMove::seat, game);
    auto lockstep = tape_of(ServerMove::seat, 128 + game, ServerMove::state, 0, match.first_state, ServerMove::wait, 4);
    auto rollback =
        tape_of(ServerMove::seat, 192 + game, ServerMove::piece, 0, 0, match.first_state, ServerMove::wait, 4);
    for (const auto& step : match.steps) {
      record(rollback, ServerMove::frames, step.frame, ServerMove::wait, 8);
      record(snapshots, ServerMove::snapshot, step.snapshot, ServerMove::wait, 4);
      record(lockstep, ServerMove::frames, step.frame, ServerMove::wait, 4);
    }
    record(snapshots, ServerMove::time, 9, 0, 30, 0, 0, 0, 1, 20, 16, 0, ServerMove::stream, 8, 3,
           match.steps[0].snapshot);
    record(snapshots, ServerMove::message, MessageType::event, Buffer{0, 0, 0, 3, 'e'}, ServerMove::wait, 9,
           ServerMove::message, MessageType::chat, Buffer{0, 1, 255, 255, 0, 'h', 'i'}, ServerMove::message,
           MessageType::goodbye, encode(Goodbye{Reason::kicked, "why"}));
    record(lockstep, ServerMove::message, MessageType::desync, encode_counter(2), ServerMove::state, 2,
           match.steps[1].state);
    made.insert(made.end(), {snapshots, lockstep, rollback,
                             tape_of(ServerMove::message, MessageType::seating, encode(match.seating))});
  }
  return made;
}

}  // namespace

const Target client_packet_target{"client_packet", run_client_packet, client_packet_seeds};

}  // namespace tactus::fuzz
