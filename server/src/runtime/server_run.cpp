#include "runtime/server_run.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <thread>

#include "admin/admin_routes.hpp"
#include "handshake/handshake_server.hpp"
#include "outbox/hook_runner.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// How often the slower threads look up from waiting.
constexpr Duration poll_interval = 50ms;
constexpr Duration watch_interval = 100ms;
constexpr Duration packer_poll_interval = 10ms;
constexpr int max_handshakes_per_turn = 256;
// After a drain's deadline, how long the rooms get for their last step, and their players to hear of it.
constexpr Duration last_step_time = 5s;
constexpr int admin_niceness = 5;

}  // namespace

ServerRun::ServerRun(std::shared_ptr<const Settings> settings, std::shared_ptr<const KeyRing> keys)
    : settings_{std::move(settings)},
      keys_{std::move(keys)},
      sockets_{UdpSocket::open_port(settings_->options.listen, socket_of(settings_->threads),
                                    settings_->options.receive_buffer_bytes)},
      recorders_(settings_->threads, FlightRecorder{settings_->threads}) {
  for (std::size_t thread = 0; thread < settings_->threads; ++thread) {
    ticks_.emplace_back(*settings_, thread, sockets_[socket_of(thread)], cgroup_, jobs_);
  }
  if (!settings_->options.record.empty()) archive_.emplace(*settings_, log_);
  if (!settings_->options.admin.empty()) {
    admin_.emplace(settings_->options.admin, [this](std::string_view path) { return answer_admin(*this, path); });
  }
  const auto wanted = settings_->options.receive_buffer_bytes;
  if (const auto bytes = sockets_.front().receive_buffer_bytes(); bytes + 1 < wanted) {
    log({LogLevel::warning,
         "the host limits receive buffers; to ride out stalls and floods, raise net.core.rmem_max",
         {{"bytes", static_cast<double>(bytes)}, {"wanted", static_cast<double>(wanted)}}});
  }
}

void ServerRun::drain(TimePoint deadline) noexcept {
  auto known = orders_.drain_deadline.load();
  while (deadline < known && !orders_.drain_deadline.compare_exchange_weak(known, deadline)) {
  }
}

bool ServerRun::ticks_ended() const noexcept { return std::ranges::all_of(ticks_, &TickThread::has_ended); }

template <class Work>
void ServerRun::repeat(Duration interval, Work work) {
  for (bool last_look = false; !last_look;) {
    std::this_thread::sleep_for(interval);
    last_look = ticks_ended();
    work();
  }
}

void ServerRun::run_ticks(std::size_t thread) {
  ticks_[thread].run(orders_);
  abandon_ticks(thread);
}

void ServerRun::abandon_ticks(std::size_t thread) noexcept { ticks_[thread].mark_ended(); }

void ServerRun::run_gate() {
  RoomPlacement directory{*settings_};
  HandshakeServer gate{
      *settings_,
      *keys_,
      system_entropy(),
      {.place = [&](const Claims& claims) { return directory.place(claims, Clock::now()); },
       .hand_over = [this](std::size_t thread, Admission&& one) { return ticks_[thread].hand_over(std::move(one)); },
       .note = [this](const VisitNote& note) { gate_notes_.push(note); }}};
  auto& socket = sockets_.front();
  while (!ticks_ended()) {
    update(directory);
    int count = 0;
    for (; count < max_handshakes_per_turn; ++count) {
      const auto datagram = socket.receive();
      if (!datagram) break;
      const auto reply = gate.receive(*datagram, std::chrono::system_clock::now());
      if (!reply.empty()) socket.send(datagram->route, reply);
    }
    socket.flush();
    gate_counters_.draft() = gate.counters();
    socket.add_send_drops(gate_counters_.draft());
    gate_counters_.publish();
    if (count < max_handshakes_per_turn) socket.wait_readable(poll_interval);
  }
  // Closing any socket sooner would renumber the others, while their threads are still saying goodbye.
  for (auto& each : sockets_) each.abandon();
  if (admin_) admin_->stop();
  jobs_.close();
}

void ServerRun::update(RoomPlacement& directory) {
  for (std::size_t thread = 0; thread < ticks_.size(); ++thread) {
    auto& ticks = ticks_[thread];
    directory.update(thread, {ticks.tenancy(), ticks.load(), ticks.silence() >= settings_->options.stuck_after});
    // After the tenancy, so that a room which has left that is already among these.
    while (const auto room = ticks.next_ended_match()) directory.note_ended(thread, *room);
  }
}

void ServerRun::run_watch() {
  repeat(watch_interval, [this] {
    for (std::size_t thread = 0; thread < ticks_.size(); ++thread) {
      ticks_[thread].probe().read();
      const std::scoped_lock lock{recorders_mutex_};
      while (const auto record = ticks_[thread].next_trace_record()) recorders_[thread].add(*record);
    }
    const bool overdue = Clock::now() - last_step_time > orders_.drain_deadline.load();
    if (overdue || std::ranges::all_of(ticks_, &TickThread::is_drained)) request_stop();
  });
}

void ServerRun::run_log() {
  const auto empty = [this](NoteQueue& notes) {
    while (const auto note = notes.pop()) log(note->entry(sockets_.front().text_of(note->route)));
    if (const auto lost = notes.take_lost()) log_.count_lost("joined, refused or left", lost);
  };
  repeat(poll_interval, [&] {
    empty(gate_notes_);
    for (auto& ticks : ticks_) empty(ticks.notes());
    log_.summarise(Clock::now());
  });
}

void ServerRun::run_hook() {
  const HookRunner announcer{*settings_, log_};
  repeat(poll_interval, [&] {
    for (auto& ticks : ticks_) {
      while (const auto desync = ticks.next_desync()) announcer.announce(*desync, Clock::now());
      while (auto report = ticks.next_closed_room()) {
        auto& closed = report->closed;
        const auto& recording = report->recording;
        while (recording && !recording->finished && !archive_ended_) std::this_thread::sleep_for(poll_interval / 10);
        if (recording && recording->finished) closed.recording = recording->path;
        announcer.announce(closed, Clock::now());
      }
    }
  });
}

void ServerRun::run_admin() {
  // On Linux this is the calling thread's alone. Where it shares a processor with a tick thread, it gives way.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + admin_niceness);
  admin_->run();
}

void ServerRun::run_archive() {
  repeat(poll_interval, [this] {
    for (auto& ticks : ticks_) {
      while (auto recording = ticks.next_recording()) archive_->add(std::move(*recording));
    }
    archive_->pump();
  });
  archive_ended_ = true;
}

// Apart from the archive, so that a slow disk holds up no join.
void ServerRun::run_packer() {
  repeat(packer_poll_interval, [this] {
    for (auto& ticks : ticks_) {
      while (const auto image = ticks.next_image()) (*image)->pack();
    }
  });
}

Metrics ServerRun::metrics() const {
  ServerStatus status{.draining = draining(), .suppressed_log_entries = log_.suppressed()};
  status.counters.socket = gate_counters_.read();
  for (const auto& socket : sockets_) status.counters.socket.drops[Drop::receive_buffer_full] += socket.receive_drops();
  for (const auto& ticks : ticks_) {
    status.add(ticks.status());
    status.longest_silence = std::max(status.longest_silence, ticks.silence());
    status.highest_load = std::max(status.highest_load, ticks.load());
  }
  return make_metrics(*settings_, status);
}

std::vector<RoomStatus> ServerRun::rooms() const {
  std::vector<RoomStatus> list;
  for (std::size_t thread = 0; thread < ticks_.size(); ++thread) ticks_[thread].status().list_rooms(thread, list);
  return list;
}

std::string ServerRun::trace() const {
  std::vector<std::vector<TraceRecord>> records;
  records.reserve(recorders_.size());
  for (const auto& recorder : recorders_) {
    const std::scoped_lock lock{recorders_mutex_};
    records.push_back(recorder.records());
  }
  return trace_json(records, Clock::now(), std::chrono::system_clock::now());
}

std::string ServerRun::describe_ticks(std::size_t thread) const {
  const auto activity = ticks_[thread].activity();
  const auto room = activity.room.view();
  return fmt::format("tick thread {} has been {} for {:.1f} s", thread + 1,
                     room.empty() ? "held up" : "in room " + quote(room), to_seconds(Clock::now() - activity.since));
}

std::optional<std::string> ServerRun::liveness_fault() const {
  for (std::size_t thread = 0; thread < ticks_.size(); ++thread) {
    if (ticks_[thread].silence() >= settings_->options.stuck_after) return describe_ticks(thread);
  }
  return std::nullopt;
}

std::optional<std::string> ServerRun::readiness_fault() const {
  return stopping() ? "stopping" : draining() ? "draining" : liveness_fault();
}

}  // namespace tactus
