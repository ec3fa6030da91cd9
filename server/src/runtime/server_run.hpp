#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <thread>
#include <vector>

#include "backend/backend_request.hpp"
#include "placement/moved_room.hpp"
#include "runtime/gateway.hpp"
#include "runtime/tick_thread.hpp"
#include "saves/image_task.hpp"
#include "settings/key_ring.hpp"
#include "telemetry/rate_limited_log.hpp"
#include "util/mailbox.hpp"

namespace tactus {

// What all the threads of one run of a server share, from its start to its stop.
struct ServerRun {
  // Opens the game port, and any web port. Throws std::runtime_error.
  ServerRun(std::shared_ptr<const Settings> given_settings, std::shared_ptr<const KeyRing> given_keys);

  [[nodiscard]] UdpSocket& handshake_socket() noexcept { return sockets.front(); }
  // In the order of the sockets.
  [[nodiscard]] ThreadSocket socket_of(std::size_t place) noexcept {
    return {sockets[place], gateway ? &gateway->channel(place) : nullptr};
  }
  [[nodiscard]] std::string web_address() const { return gateway ? gateway->web_address() : std::string{}; }
  [[nodiscard]] bool ticks_ended() const noexcept { return std::ranges::all_of(ticks, &TickThread::has_ended); }
  // As operators are to see it, which is from the start of a hand-over.
  [[nodiscard]] std::optional<TimePoint> drain_deadline() const noexcept {
    const auto deadline = std::min(orders.drain_deadline.load(), coming_drain_deadline.load());
    return deadline != TimePoint::max() ? std::optional{deadline} : std::nullopt;
  }
  void write_log(const LogEntry& entry) { log.write(entry, Clock::now()); }
  // For a thread that must not wait for the log's reader.
  void log_later(LogEntry entry);
  // Replies at once if the coordinator cannot take it.
  void submit(BackendRequest request);

  void ask_keeper(ImageTask task);
  void tell_coordinator(ImageNews news);
  // The keeper ends once it has done what is left.
  void dismiss_keeper();

  // Does the work at this interval, and once more after the tick threads have ended.
  template <class Work>
  void repeat(Duration interval, Work round) const {
    for (bool last_look = false; !last_look;) {
      std::this_thread::sleep_for(interval);
      last_look = ticks_ended();
      round();
    }
  }

  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const KeyRing> keys;
  Orders orders;
  RateLimitedLog log{settings->options.log};
  Cgroup cgroup;
  SharedWork work{settings->threads};
  LaneTable lanes{settings->threads, settings->options.max_rooms};
  std::vector<UdpSocket> sockets;  // that of the handshakes, then each tick thread's
  std::optional<Gateway> gateway;
  std::deque<TickThread> ticks;

  Mailbox<BackendRequest> requests;
  Mailbox<LogEntry> later_entries;
  // Between the coordinator, which limits them, and the keeper of room images.
  Mailbox<ImageTask> image_tasks;
  Mailbox<ImageNews> image_news;
  // From the coordinator to the data folder, if there is one. It does not block.
  std::function<void(const MoveNote&)> note_move = [](const MoveNote&) {};
  // From the handshake thread.
  TripleBuffer<SocketCounters> handshake_counters;
  TripleBuffer<HandOverCounts> hand_over_counts;
  std::atomic<TimePoint> coming_drain_deadline = TimePoint::max();  // of the one that follows a hand-over
  std::atomic<bool> is_handing_over = false;
  NoteQueue handshake_notes;
};

}  // namespace tactus
