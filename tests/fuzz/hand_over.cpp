// What one server of a hand-over says to the other. Each holds the key, but may be of any release, or in any state.
#include "handover/peer_dialer.hpp"
#include "sample.hpp"
#include "simulation/seeded_entropy.hpp"
#include "simulation/world.hpp"
#include "tape.hpp"
#include "target.hpp"

namespace tactus::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr CommitWord word{1};
constexpr std::size_t max_peer_messages = 8;

// Plays the giver to a real heir.
class StandInGiver {
 public:
  explicit StandInGiver(std::uint8_t choice)
      : world_{game(choice), {.server = {.mode = choice % 8 < 4 ? Mode::snapshot : Mode::lockstep}}} {
    while (!dialer_.outcome()) pass_a_moment();
    link_.emplace(std::get<SessionSetup>(*dialer_.outcome()), world_.current->route, world_.now);
  }

  void say(const peer::Message& message) {
    link_->send(message);
    for (int moments = 0; moments < 6; ++moments) pass_a_moment();
  }

  [[nodiscard]] std::size_t rooms_at_heir() const { return world_.current->server->status().rooms; }

 private:
  void pass_a_moment() {
    auto& heir = *world_.current->server;
    const auto send = [&](const Route& /*to*/, Bytes datagram) { heir.deliver({route_, world_.now, datagram}); };
    link_ ? link_->flush(world_.now, send) : dialer_.update(world_.now, send);
    world_.now += 4ms;
    heir.wake();
  }

  World world_;
  Route route_ = world_.new_address([this](const Datagram& datagram) {
    static_cast<void>(link_ ? link_->receive(datagram) : dialer_.receive(datagram));
  });
  PeerDialer dialer_{{std::string{open_key}}, world_.current->route, seeded_entropy(1), world_.now};
  std::optional<PeerLink> link_;
};

std::size_t rooms_after(Bytes input, bool& has_committed) {
  Tape tape{input};
  StandInGiver giver{tape.byte()};
  for (std::size_t count = 0; count < max_peer_messages && tape.has_more(); ++count) {
    try {
      const auto message = peer::decode(tape.chunk());
      has_committed |= std::holds_alternative<peer::Commit>(message);
      giver.say(message);
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return giver.rooms_at_heir();
}

void run_hand_over(Bytes input) {
  bool has_committed = false;
  require(rooms_after(input, has_committed) == 0 || has_committed, "no room starts without the word");
}

std::vector<Buffer> hand_over_seeds() {
  std::vector<Buffer> seeds;
  for (std::uint8_t choice = 0; choice < 8; ++choice) {
    const auto& match = sample(choice);
    RoomImage image{.setup = match.seating, .match_id = "m", .seats = {{.player = 0, .name = "ada", .ticket = 7}}};
    image.setup.tick = std::ssize(match.steps);
    image.setup.recorded_mode = choice < 4 ? Mode::snapshot : Mode::lockstep;
    image.setup.features = Settings{game(choice), {.mode = *image.setup.recorded_mode}}.room_features;
    const auto record = encode(image);
    image.state = last_state_with(image.setup.features, choice);
    const LiveSeat seat{.name = "ada",
                        .ticket = 7,
                        .features = supported_features(),
                        .inputs = {.waiting = {{image.setup.tick + 1}}},
                        .commands = {.waiting = {"go"}},
                        .outgoing = {5, {3, 0, 0, 0}},
                        .incoming = {{0, {5, 0, 0, 1, 'x'}}, {9, {1}}},
                        .feed = {.shown_keys = {1, 2}}};
    seeds.push_back(tape_of(choice, peer::encode(peer::Offer{"a", "b:1", record, {{7, {Key{}}}}}),
                            peer::encode(peer::Image{encode(image)}),
                            peer::encode(peer::Final{record, {.seats = {seat}}, {}, hash_of_word(word)}),
                            peer::encode(peer::Commit{word}), peer::encode(peer::RoomNames{{1}, {"home"}})));
    bool has_committed = false;
    require(rooms_after(seeds.back(), has_committed) == 1, "a seed is a whole hand-over");
  }
  return seeds;
}

}  // namespace

const Target hand_over_target{"hand_over", run_hand_over, hand_over_seeds};

}  // namespace tactus::fuzz
