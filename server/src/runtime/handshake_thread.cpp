#include "runtime/handshake_thread.hpp"

#include "coordinator/coordinator.hpp"

namespace tactus {
namespace {

constexpr int max_handshakes_per_turn = 256;
// With none coming, how often the thread looks up for the tick threads' events.
constexpr Duration handshake_wait = std::chrono::milliseconds{50};

Coordinator::Links links_to(ServerRun& run) {
  const auto hand_over = [&](std::size_t thread, Admission&& admission) {
    return run.ticks[thread].queues().hand_over(std::move(admission));
  };
  const auto order = [&](std::size_t thread, RoomOrder given) {
    run.ticks[thread].queues().order(std::move(given));
    run.sockets[thread + 1].wake();
  };
  const auto steer = [&](const LaneTable& lanes) {
    try {
      run.handshake_socket().steer(lanes);
      return true;
    } catch (const std::system_error& error) {
      run.log_later({LogLevel::error, "the steering filter could not be replaced", {{"error", error.what()}}});
      return false;
    }
  };
  const auto read_threads = [&] {
    std::vector<ThreadStatus> threads(run.ticks.size());
    std::ranges::transform(run.ticks, threads.begin(), &TickThread::status);
    return threads;
  };
  return {{hand_over, [&](const VisitNote& visit) { run.handshake_notes.push(visit); }},
          {order, steer},
          read_threads,
          [&](const LogEntry& entry) { run.log_later(entry); },
          [&](ImageTask task) { run.ask_keeper(std::move(task)); }};
}

// Returns whether more may be waiting.
bool answer_handshakes(Coordinator& coordinator, UdpSocket& socket) {
  int count = 0;
  for (; count < max_handshakes_per_turn; ++count) {
    const auto datagram = socket.receive();
    if (!datagram) break;
    const auto reply = coordinator.receive(*datagram, std::chrono::system_clock::now());
    if (!reply.empty()) socket.send(datagram->route, reply);
  }
  socket.flush();
  return count == max_handshakes_per_turn;
}

}  // namespace

void run_handshakes(ServerRun& run, Inheritance inheritance) {
  Coordinator coordinator{*run.settings, *run.keys, run.lanes, system_entropy(), links_to(run)};
  coordinator.inherit(std::move(inheritance), Clock::now());

  // The requests are taken first, so that whatever a caller has seen of a room is known when theirs is routed.
  const auto follow_threads_and_backend = [&] {
    auto requests = run.requests.take_all();
    if (run.orders.draining() || run.orders.stopping) coordinator.drain();
    for (std::size_t thread = 0; thread < run.ticks.size(); ++thread) {
      auto& ticks = run.ticks[thread];
      coordinator.update(thread, {ticks.load(), ticks.is_stuck(), ticks.is_overloaded()});
      while (auto event = ticks.queues().next_event()) coordinator.follow(thread, std::move(*event), Clock::now());
    }
    for (auto& news : run.image_news.take_all()) coordinator.follow(std::move(news), Clock::now());
    for (auto& request : requests) coordinator.submit(std::move(request), Clock::now());
  };

  for (auto& socket = run.handshake_socket(); !run.ticks_ended();) {
    follow_threads_and_backend();
    coordinator.keep_house(Clock::now());
    const bool has_more = answer_handshakes(coordinator, socket);

    auto& counters = run.handshake_counters.draft() = coordinator.counters();
    counters.drops[Drop::send_failed] += socket.send_drops();
    run.handshake_counters.publish();
    if (!has_more) socket.wait_readable(handshake_wait);
  }
  run.requests.close();
  follow_threads_and_backend();
  run.dismiss_keeper();
}

}  // namespace tactus
