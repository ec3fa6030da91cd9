// A room with one honest player, and one who sends anything.
#include <tactus/harness.hpp>

#include "impostor.hpp"
#include "input/input_codec.hpp"
#include "packets/checksum.hpp"
#include "sample.hpp"
#include "session/handshake_client.hpp"
#include "simulation/seeded_entropy.hpp"
#include "tape.hpp"
#include "target.hpp"

namespace tactus::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr int max_client_moves = 64;
constexpr Duration max_length = 500ms;
// For a clock of 0, and no count of commands.
constexpr unsigned negotiated_bits = 17;
// No echo, leave, checksum or input; and the seating has come.
constexpr std::uint64_t idle_opening = 0b00001;

enum class ClientMove : std::uint8_t { plain, body, checksum, inputs, message, resume, wait, count };

class RoomUnderAttack {
 public:
  // Its top bits ask for lockstep, and for a spectator's place.
  explicit RoomUnderAttack(std::uint8_t choice)
      : harness_{game(choice % 64),
                 {.server = {.mode = choice >= 128 ? Mode::lockstep : Mode::snapshot},
                  .on_datagram = [this](Direction direction,
                                        std::string_view datagram) { hear(direction, datagram); }}},
        handshake_{{.name = "impostor", .spectate = choice % 128 >= 64, .games = games()}, seeded_entropy(1)} {
    require(harness_.run_until([this] { return !harness_.rooms().empty(); }), "the honest player joins");
    shake_hands();
    ticket_ = handshake_.resume_ticket().value();
    harness_.run_for(20ms);
  }

  void take(Tape& tape) {
    switch (tape.choose<ClientMove>()) {
      case ClientMove::plain: return impostor_->send_plain(tape.chunk());
      case ClientMove::body: return impostor_->send_body(0, 0, tape.chunk());
      case ClientMove::checksum: return impostor_->send_body(0b001, 3 + negotiated_bits, tape.chunk());
      case ClientMove::inputs: return impostor_->send_body(0b0001, 4 + negotiated_bits, tape.chunk());
      case ClientMove::message: {
        const MessageType type{tape.byte()};
        return impostor_->send_message(idle_opening, 5 + negotiated_bits, type, {tape.chunk()});
      }
      case ClientMove::resume: {
        const std::int64_t digits = tape.byte();
        return resume(digits << tape.byte() % 48);
      }
      default:
        if (harness_.now() < TimePoint{max_length}) harness_.run_for(20ms);
    }
  }

  void finish() {
    harness_.run_for(40ms);
    require(honest_->client().state() != ClientState::closed, "the honest player plays on");
    require(honest_->client().stats().desyncs == 0, "the honest player stays in sync");
  }

 private:
  void shake_hands() {
    while (!handshake_.outcome()) {
      if (const auto hello = handshake_.update(harness_.now())) harness_.inject(as_text(*hello));
      harness_.run_for(1ms);
    }
    const auto* setup = std::get_if<SessionSetup>(&*handshake_.outcome());
    if (setup == nullptr) return;
    if (impostor_) {
      impostor_->renew(*setup);
    } else {
      impostor_.emplace(*setup, [this](Bytes datagram) { harness_.inject(as_text(datagram)); });
    }
    impostor_->send_body(0, 6 + negotiated_bits, {});
  }

  void resume(PacketNumber first_sequence) {
    if (++resumes_ > 2) return;
    handshake_ = {ticket_, {.resume_sequence = first_sequence}, seeded_entropy(1 + resumes_), 150ms};
    shake_hands();
  }

  void hear(Direction direction, std::string_view datagram) {
    require(datagram.size() <= largest_datagram_bytes, "a datagram fits");
    if (direction == Direction::to_server) return;
    if (impostor_) impostor_->hear(as_bytes(datagram));
    handshake_.receive(as_bytes(datagram), {});
  }

  Harness harness_;
  HandshakeClient handshake_;
  HarnessPlayer* honest_ = &harness_.join({.link = {}, .display_hz = 100});
  std::optional<Impostor> impostor_;
  SplitToken ticket_;
  std::uint64_t resumes_ = 0;
};

void run_server_packet(Bytes input) {
  Tape tape{input};
  RoomUnderAttack victim{tape.byte()};
  for (int move = 0; move < max_client_moves && tape.has_more(); ++move) victim.take(tape);
  victim.finish();
}

template <class Write>
Buffer written(Write write) {
  Buffer bytes(100);
  BitWriter out{bytes};
  write(out);
  out.bits(0, 2);
  bytes.resize(out.finish().size());
  return bytes;
}

std::vector<Buffer> server_packet_seeds() {
  std::vector<Buffer> made;
  for (const std::size_t choice : {0U, 1U, 2U, 3U, 64U, 128U, 129U, 130U, 131U, 192U}) {
    const InputFormat format{game(choice % 64).schema};
    InputBlock block{.stamp = 5, .counted = format.button_count() > 0 ? 1U : 0U};
    block.changes.push_back({4, format.quantise({{1, -1}, 1}, {1})});
    block.with_drawn_ticks = true;
    block.changes.back().state.drawn = {3, 2, 1, {-32}, {10}};
    const auto inputs = written([&](BitWriter& out) { format.write(out, block); });
    const auto checksum = written([](BitWriter& out) { write_checksum(out, {1, 5, 0}); });
    made.push_back(tape_of(choice, ClientMove::inputs, inputs, ClientMove::message, MessageType::report,
                           encode(Report{60, 1, 1}), ClientMove::wait, ClientMove::message, MessageType::command,
                           as_bytes("10 10 20 20"), ClientMove::message, MessageType::timed_command,
                           Buffer{0, 0, 0, 6, 0, 0, 'c'}, ClientMove::wait, ClientMove::resume, 1, 16,
                           ClientMove::checksum, checksum, ClientMove::wait, ClientMove::message, MessageType::hashes,
                           encode(Hashes{4, {{}}}), ClientMove::wait, ClientMove::message, MessageType::chat,
                           Buffer{0, 0, 255, 255, 1, 'h', 'i'}, ClientMove::wait));
  }
  return made;
}

}  // namespace

const Target server_packet_target{"server_packet", run_server_packet, server_packet_seeds};

}  // namespace tactus::fuzz
