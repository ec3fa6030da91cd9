#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "host/lanes.hpp"
#include "settings/settings.hpp"
#include "telemetry/counters.hpp"
#include "util/recent_table.hpp"
#include "util/token_bucket.hpp"
#include "web/gateway_channel.hpp"
#include "web/send_queue.hpp"

namespace tactus {

// An open WebSocket or WebTransport session, as the switchboard sees it. Either call may unplug it.
class WebLine {
 public:
  virtual ~WebLine() = default;

  // Sends as much of its queue as it can without waiting.
  virtual void flush(TimePoint now) = 0;
  virtual void hang_up(TimePoint now) = 0;
};

// Passes datagrams between the gateway's connections and the threads that have their sessions, and keeps the limits on
// those connections. It belongs to the gateway's thread, and owns no clock or socket.
class Switchboard {
 public:
  using LineId = std::uint32_t;

  // The first channel is the handshake thread's. The settings and the channels must outlive it.
  Switchboard(const Settings& settings, LaneTable lanes, std::deque<GatewayChannel>& channels, std::size_t max_lines);

  void steer(LaneTable lanes) noexcept { lanes_ = std::move(lanes); }

  // Before any work is spent on a new connection. False if its address makes them too fast.
  [[nodiscard]] bool may_connect(const IpAddress& address, TimePoint now);
  // The line must be unplugged before it goes.
  [[nodiscard]] std::variant<LineId, WebRefusal> plug(WebLine& line, Route route, TimePoint now);
  void unplug(LineId id);

  void take_datagram(LineId id, Bytes datagram, TimePoint arrival);
  // What the line has to send, without any that has gone stale.
  [[nodiscard]] SendQueue& queue_of(LineId id, TimePoint now);

  // Gives the lines what the threads have sent. Returns false once there is no more, and the threads will ring.
  [[nodiscard]] bool collect(TimePoint now);
  // Hangs up on the lines that no room has sent anything for a while.
  void sweep(TimePoint now);

  [[nodiscard]] std::size_t line_count() const noexcept { return lines_.size(); }
  [[nodiscard]] WebCounters& counters() noexcept { return counters_; }

 private:
  struct Plugged {
    WebLine* line = nullptr;
    Route route;
    TimePoint served;
    TokenBucket packet_budget;
    TokenBucket stranger_budget;  // for handshakes, and for all that it sends until a room has answered
    SendQueue queue{};
    bool is_due = false;
    bool is_known_to_room = false;
  };

  void pass_on(const Datagram& datagram, bool is_from_room, TimePoint now);

  const Settings* settings_;
  LaneTable lanes_;
  std::deque<GatewayChannel>* channels_;
  std::size_t max_lines_;
  std::unordered_map<LineId, Plugged> lines_;
  LineId last_id_ = 0;
  std::map<IpAddress, std::size_t> lines_by_network_;
  RecentTable<IpAddress, TokenBucket> connect_budgets_;
  std::vector<LineId> due_;
  WebCounters counters_;
};

}  // namespace tactus
