#include "runtime/handshake_thread.hpp"

#include "coordinator/coordinator.hpp"
#include "net/address.hpp"

namespace tactus {
namespace {

constexpr int max_handshakes_per_turn = 256;
// With none coming, how often the thread looks up for the tick threads' events.
constexpr Duration handshake_wait = std::chrono::milliseconds{50};

OrFault<HeirRoute> route_to(const std::string& address, bool from_ipv6) try {
  const auto [route, host, is_loopback] = resolve_peer(*parse_address(address), from_ipv6);
  // What is loopback here is not so for a client.
  return HeirRoute{route, address_text({is_loopback ? "" : host, route.port})};
} catch (const std::runtime_error& error) {
  return error.what();
}

// On a thread that nobody waits for, as a lookup may take longer than any hand-over does.
HeirLookup find_heir(const UdpSocket& socket, const std::string& address) {
  const auto found = std::make_shared<std::promise<OrFault<HeirRoute>>>();
  auto lookup = found->get_future().share();
  try {
    std::thread{[=, is_ipv6 = socket.is_ipv6()] { found->set_value(route_to(address, is_ipv6)); }}.detach();
  } catch (const std::system_error& error) {
    found->set_value(error.what());
  }
  return lookup;
}

Coordinator::Links links_to(ServerRun& run, DatagramSocket& socket) {
  const auto admit = [&](std::size_t thread, Admission&& admission) {
    return run.ticks[thread].queues().admit(std::move(admission));
  };
  const auto order = [&](std::size_t thread, RoomOrder given) {
    run.ticks[thread].queues().order(std::move(given));
    run.sockets[thread + 1].wake();
  };
  const auto steer = [&](const LaneTable& lanes) {
    try {
      run.handshake_socket().steer(lanes);
      if (run.gateway) run.gateway->steer(lanes);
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
  return {{admit, [&](const VisitNote& visit) { run.handshake_notes.push(visit); }},
          {order, steer},
          read_threads,
          [&](const LogEntry& entry) { run.log_later(entry); },
          [&](ImageTask task) { run.ask_keeper(std::move(task)); },
          [&](const Route& route, Bytes datagram) { socket.send(route, datagram); },
          [&](const std::string& address) { return find_heir(run.handshake_socket(), address); },
          run.note_move,
          [&](TimePoint deadline) { run.orders.drain(deadline); },
          [&] { return run.web_address(); }};
}

// Returns whether more may be waiting.
bool answer_handshakes(Coordinator& coordinator, DatagramSocket& socket) {
  int count = 0;
  for (; count < max_handshakes_per_turn; ++count) {
    const auto datagram = socket.receive();
    if (!datagram) break;
    const auto reply = coordinator.receive(*datagram, std::chrono::system_clock::now());
    if (!reply.empty()) socket.send(datagram->route, reply);
  }
  return count == max_handshakes_per_turn;
}

}  // namespace

void run_handshakes(ServerRun& run, Inheritance inheritance) {
  auto own_socket = run.socket_of(0);
  auto& socket = own_socket.datagrams();
  Coordinator coordinator{*run.settings, *run.keys, run.lanes, system_entropy(), links_to(run, socket)};
  coordinator.inherit(std::move(inheritance), Clock::now());

  // The requests are taken first, so that whatever a caller has seen of a room is known when theirs is routed.
  const auto follow_threads_and_backend = [&] {
    auto requests = run.requests.take_all();
    if (run.orders.draining() || run.orders.stopping) coordinator.drain(Clock::now());
    for (std::size_t thread = 0; thread < run.ticks.size(); ++thread) {
      auto& ticks = run.ticks[thread];
      coordinator.update(thread, {ticks.load(), ticks.is_stuck(), ticks.is_overloaded()});
      while (auto event = ticks.queues().next_event()) coordinator.follow(thread, std::move(*event), Clock::now());
    }
    for (auto& news : run.image_news.take_all()) coordinator.follow(std::move(news), Clock::now());
    for (auto& request : requests) coordinator.submit(std::move(request), Clock::now());
  };

  while (!run.ticks_ended()) {
    follow_threads_and_backend();
    const bool has_more = answer_handshakes(coordinator, socket);
    coordinator.keep_house(Clock::now());
    socket.flush();

    auto& counters = run.handshake_counters.draft() = coordinator.counters();
    counters.drops[Drop::send_failed] += own_socket.send_drops();
    run.handshake_counters.publish();
    run.hand_over_counts.publish(coordinator.hand_over_counts());
    if (const auto deadline = coordinator.coming_drain_deadline()) run.coming_drain_deadline = *deadline;
    run.is_handing_over = coordinator.is_handing_over();
    if (!has_more) own_socket.wait_readable(run.is_handing_over ? Coordinator::hand_over_interval : handshake_wait);
  }
  run.requests.close();
  follow_threads_and_backend();
  coordinator.stop(Clock::now());
  socket.flush();
  run.dismiss_keeper();
}

}  // namespace tactus
