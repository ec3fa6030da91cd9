#pragma once

#include "shard/dispatcher.hpp"
#include "shard/receive_rate.hpp"
#include "shard/shard_rooms.hpp"
#include "telemetry/status.hpp"

namespace tactus {

// The rooms and sessions of one tick thread, and the order in which they are served. Owns no clock, socket or thread.
class Shard {
 public:
  // The settings and all of the host must outlive it.
  Shard(const Settings& settings, const ShardHost& host, Entropy entropy, std::size_t thread);

  // Reads what has arrived, and runs at most one step of each room that is due. Returns when to call it again, which
  // is TimePoint::max() if there is nothing to do until a datagram comes.
  TimePoint turn();

  // Opens no more rooms, and closes those that are left at the deadline.
  void drain(TimePoint deadline) noexcept { context_.drain_deadline = deadline; }
  [[nodiscard]] bool is_drained() const noexcept {
    return context_.drain_deadline && rooms_.all().empty() && arriving_.empty() && has_told_everybody();
  }
  // Closes every room and refuses further joins. Later turns tell the players.
  void shut();
  [[nodiscard]] bool has_told_everybody() const noexcept { return closing_.all_delivered(); }

  // As of the end of the last turn. It reuses the status's memory.
  void read_status(ShardStatus& status) const;
  // About once a second. It reuses the list's memory.
  void read_players(std::vector<PlayerStatus>& list);
  [[nodiscard]] bool is_idle() const noexcept { return deadline_ == TimePoint::max(); }
  // Whether it would refuse a new room.
  [[nodiscard]] bool is_overloaded() const noexcept { return rooms_.headroom() == Headroom::none; }
  // The share of about the last second that it worked, idle work aside.
  [[nodiscard]] double load() const noexcept { return timer_.load(); }

 private:
  void serve_socket();
  void tick(HostedRoom& hosted);
  void serve_hand_overs();
  // False if the slot has passed without a step.
  [[nodiscard]] bool wakes_from_pause(HostedRoom& hosted);
  void run_game(HostedRoom& hosted, const Claim& claim, TraceRecord& record);
  // Returns the cause of the time that was lost, if any was.
  std::optional<Cause> book_claim(HostedRoom& hosted, const Claim& claim, TimePoint settled_before);
  void offer_idle_time();
  // Runs a game's code, and closes its room if that throws.
  template <class Work>
  void guard(HostedRoom& hosted, std::int64_t tick, Work work);
  [[nodiscard]] TimePoint next_deadline() const noexcept;

  ShardContext context_;
  PhaseTimer timer_{context_.settings.slot, context_.time, context_.telemetry, context_.counters};
  ClosingSessions closing_;
  SpanRecorder spans_{context_.time, context_.telemetry};
  ShardRooms rooms_{context_, closing_, timer_, spans_};
  DepartingRooms departing_{context_, rooms_};
  ArrivingRooms arriving_{context_, rooms_, spans_};
  OrderDesk orders_{context_, rooms_, departing_, arriving_};
  Dispatcher dispatcher_{context_, rooms_, orders_, closing_};
  TimePoint deadline_ = TimePoint::max();
  TimePoint socket_served_ = timer_.now();
  ReceiveRate receive_rate_;
  bool socket_has_more_ = false;
};

}  // namespace tactus
