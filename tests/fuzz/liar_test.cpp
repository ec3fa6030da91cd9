// A peer that acknowledges every packet the moment it leaves, with a clock that makes no sense.

#include "impostor.hpp"
#include "packets/client_packet.hpp"
#include "play.hpp"
#include "session/handshake_client.hpp"
#include "simulation/seeded_entropy.hpp"
#include "swarm.hpp"

namespace tactus::testing {
namespace {

TEST(ALiar, GainsNoMoreThanItsBudgetAndCostsOthersNothing) {
  constexpr std::size_t budget = 20'000;
  HandshakeClient handshake{{.name = "liar"}, seeded_entropy(1)};
  std::optional<fuzz::Impostor> liar;
  SessionId session = 0;
  double bytes = 0;
  const auto hear = [&](Direction direction, std::string_view datagram) {
    if (direction == Direction::to_server) return;
    if (!liar) return static_cast<void>(handshake.receive(as_bytes(datagram), {}));
    liar->hear(as_bytes(datagram));
    if (session_of(as_bytes(datagram)) == session) bytes += static_cast<double>(datagram.size());
  };
  Harness harness{
      GameType::of<swarm::Swarm>(),
      {.server = {.player_bytes_per_second = budget, .game_options = {{"wanderers", "1000"}}}, .on_datagram = hear}};
  Watcher watcher;
  auto& honest = join_and_play(harness, {.link = Link::broadband(), .on_frame = watcher.on_frame()});
  for (; !handshake.outcome(); harness.run_for(1ms)) {
    if (const auto hello = handshake.update(harness.now())) harness.inject(as_text(*hello));
  }
  const auto setup = std::get<SessionSetup>(*handshake.outcome());
  session = setup.id;
  liar.emplace(setup, [&](Bytes datagram) { harness.inject(as_text(datagram)); });

  const auto honest_before = honest.client().stats().bytes_received;
  for (std::uint16_t count = 0; count < 4000; ++count, harness.run_for(5ms)) {
    const ClientPacket lie{.has_seating = true, .clock_ms = static_cast<std::uint16_t>(count * 20'000)};
    liar->send([&](BitWriter& out) {
      write_client_packet(
          out, lie, [] {}, [&] { ReliableSender::write_none(out); }, setup.features);
    });
  }
  EXPECT_NEAR(bytes / 20, budget, 0.02 * budget);
  EXPECT_NEAR(static_cast<double>(honest.client().stats().bytes_received - honest_before) / 20, budget, 0.02 * budget);
  watcher.expect_smooth();
}

}  // namespace
}  // namespace tactus::testing
