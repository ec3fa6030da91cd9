#include "runtime/handshake_thread.hpp"

#include "handshake/handshake_server.hpp"

namespace tactus {
namespace {

constexpr int max_handshakes_per_turn = 256;
// With none coming, how often the thread looks up for the tick threads' events.
constexpr Duration handshake_wait = std::chrono::milliseconds{50};

}  // namespace

void run_handshakes(ServerRun& run) {
  RoomPlacement placement{*run.settings, run.lanes};
  const auto hand_over = [&](std::size_t thread, Admission&& admission) {
    return run.ticks[thread].queues().hand_over(std::move(admission));
  };
  const auto note = [&](const VisitNote& visit) { run.handshake_notes.push(visit); };
  HandshakeServer server{*run.settings, *run.keys, placement, system_entropy(), {hand_over, note}};

  for (auto& socket = run.handshake_socket(); !run.ticks_ended();) {
    if (run.orders.draining() || run.orders.stopping) placement.drain();
    for (std::size_t thread = 0; thread < run.ticks.size(); ++thread) {
      auto& ticks = run.ticks[thread];
      placement.update(thread, {ticks.load(), ticks.is_stuck()});
      while (auto event = ticks.queues().next_event()) server.follow(std::move(*event), Clock::now());
    }

    int count = 0;
    for (; count < max_handshakes_per_turn; ++count) {
      const auto datagram = socket.receive();
      if (!datagram) break;
      const auto reply = server.receive(*datagram, std::chrono::system_clock::now());
      if (!reply.empty()) socket.send(datagram->route, reply);
    }
    socket.flush();

    auto& counters = run.handshake_counters.draft() = server.counters();
    counters.drops[Drop::send_failed] += socket.send_drops();
    run.handshake_counters.publish();
    if (count < max_handshakes_per_turn) socket.wait_readable(handshake_wait);
  }
}

}  // namespace tactus
