#include "service.hpp"

#include <fmt/core.h>

#include <thread>

#include "gate.hpp"
#include "lobby.hpp"
#include "text.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// How often the slower threads look up from waiting.
constexpr Duration poll_interval = 50ms;
constexpr Duration packer_poll_interval = 10ms;
constexpr int max_handshakes_per_turn = 256;

}  // namespace

Service::Service(std::shared_ptr<const Settings> settings)
    : Service{settings, UdpSocket::open_port(settings->options.listen, 1 + tick_socket_index)} {}

Service::Service(std::shared_ptr<const Settings>& settings, std::vector<UdpSocket> sockets)
    : settings_{std::move(settings)},
      address_{sockets.front().address()},
      gate_socket_{std::move(sockets.front())},
      ticks_{*settings_, std::move(sockets[tick_socket_index])} {
  if (!settings_->options.record.empty()) archive_.emplace(*settings_);
  if (!settings_->options.admin.empty()) {
    admin_.emplace(settings_->options.admin,
                   Admin::Sources{.metrics = [this] { return metrics(); },
                                  .rooms = [this] { return rooms(); },
                                  .liveness_fault = [this] { return liveness_fault(); },
                                  .readiness_fault = [this] { return stopping_ ? "stopping" : liveness_fault(); }});
  }
  if (const auto bytes = gate_socket_.receive_buffer_bytes(); bytes < UdpSocket::wanted_receive_buffer_bytes) {
    settings_->log(LogLevel::warning,
                   fmt::format("the host limits receive buffers to {} bytes; for hundreds of players, raise "
                               "net.core.rmem_max to {}",
                               bytes, UdpSocket::wanted_receive_buffer_bytes));
  }
}

void Service::run_ticks() {
  ticks_.run(stopping_);
  abandon_ticks();
}

void Service::abandon_ticks() noexcept {
  if (!ticks_ended_.exchange(true)) ticks_.abandon_socket();
}

void Service::run_gate() {
  Gate gate{*settings_, system_entropy(),
            [this](Admission&& admission) { return ticks_.hand_over(std::move(admission)); }};
  // Closing this socket sooner would renumber the tick thread's, while that is still saying goodbye.
  while (!ticks_ended_) {
    int count = 0;
    for (; count < max_handshakes_per_turn; ++count) {
      const auto datagram = gate_socket_.receive();
      if (!datagram) break;
      const auto reply = gate.receive(*datagram, std::chrono::system_clock::now());
      if (!reply.empty()) gate_socket_.send(datagram->route, reply);
    }
    gate_socket_.flush();
    gate_counters_.draft() = gate.counters();
    gate_socket_.add_drops(gate_counters_.draft());
    gate_counters_.publish();
    if (count < max_handshakes_per_turn) gate_socket_.wait_readable(poll_interval);
  }
  gate_socket_.abandon();
  if (admin_) admin_->stop();
}

void Service::run_hook() {
  for (bool last_look = false; !last_look;) {
    std::this_thread::sleep_for(poll_interval);
    last_look = ticks_ended_;
    while (const auto desync = ticks_.next_desync()) announce(*desync);
    while (auto report = ticks_.next_closed_room()) announce(*report);
  }
}

void Service::run_admin() {
  if (admin_) admin_->run();
}

void Service::run_archive() {
  for (bool last_look = !archive_; !last_look;) {
    std::this_thread::sleep_for(poll_interval);
    last_look = ticks_ended_;
    while (auto recording = ticks_.next_recording()) archive_->add(std::move(*recording));
    archive_->pump();
  }
  archive_ended_ = true;
}

// Apart from the archive, so that a slow disk holds up no join.
void Service::run_packer() {
  while (settings_->is_lockstep() && !ticks_ended_) {
    std::this_thread::sleep_for(packer_poll_interval);
    while (const auto image = ticks_.next_image()) (*image)->pack();
  }
}

template <class Hook, class Report>
void Service::call(const Hook& hook, const Report& report) const {
  try {
    if (hook) hook(report);
  } catch (...) {
    settings_->log(LogLevel::error, "a hook threw " + quote(current_error()));
  }
}

void Service::announce(const Desync& desync) const {
  settings_->log(
      LogLevel::warning,
      fmt::format("desync in room {}: player {} first differs at tick {}{}", quote(desync.room), quote(desync.player),
                  desync.tick, desync.part.empty() ? " or before" : ", in the part " + quote(desync.part)));
  call(settings_->options.on_desync, desync);
}

void Service::announce(RoomReport& report) const {
  auto& [closed, recording] = report;
  while (recording && !recording->finished && !archive_ended_) std::this_thread::sleep_for(poll_interval / 10);
  if (recording && recording->finished) closed.recording = recording->path;

  const bool crashed = closed.reason == Reason::room_crashed;
  settings_->log(
      crashed ? LogLevel::error : LogLevel::info,
      fmt::format("room {} closed: {}{}, {} ticks run, {} lost{}", quote(closed.room), name_of(closed.reason),
                  crashed ? " " + quote(closed.error) : "", closed.ledger.run, closed.ledger.lost,
                  closed.recording.empty() ? "" : ", recorded in " + quote(closed.recording)));
  call(settings_->options.on_room_closed, closed);
}

std::string Service::describe_ticks() const {
  const auto activity = ticks_.activity();
  const auto room = activity.room.view();
  return fmt::format("the tick thread has been {} for {:.1f} s", room.empty() ? "held up" : "in room " + quote(room),
                     to_seconds(Clock::now() - activity.since));
}

std::optional<std::string> Service::liveness_fault() const {
  if (Clock::now() - ticks_.activity().since < settings_->options.stuck_after) return std::nullopt;
  return describe_ticks();
}

}  // namespace tactus
