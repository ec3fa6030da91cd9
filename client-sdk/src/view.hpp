#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <tactus/frame.hpp>

#include "control.hpp"
#include "playout_clock.hpp"
#include "replica.hpp"

namespace tactus {

// Turns the snapshots and events of one match into frames.
class View {
 public:
  // The seating must outlive the view.
  explicit View(const Seating& seating);

  // Fails the reader for a datagram that it cannot use.
  void read_snapshot(BitReader& in, const PlayoutClock::Snapshot& timing);
  // False if too many are already waiting for a frame.
  [[nodiscard]] bool add_event(std::int64_t tick, std::string_view data);

  // Whether a snapshot has come, so that frames show something.
  [[nodiscard]] bool has_begun() const noexcept { return clock_.has_value(); }
  // With `last`, every waiting event is due.
  const Frame& frame(TimePoint now, TimePoint present, bool last);

 private:
  struct StoredEvent {
    std::int64_t tick;
    std::string data;
  };
  using NameBuffer = std::array<char, max_name_bytes>;

  void interpolate(double tick);
  RecordWriter add_record(const Replica::LifeId& id, const Replica::Life& life, Words state);
  void take_events(double tick);

  const Seating* seating_;
  SnapshotFormat format_;
  Replica replica_{format_};
  std::optional<PlayoutClock> clock_;

  std::deque<StoredEvent> waiting_;
  std::size_t waiting_bytes_ = 0;

  std::vector<Event> events_;  // of the current frame; their data is still at the front of the queue

  std::deque<NameBuffer> names_;  // a deque, so that growing moves none
  Scene scene_;
  Frame frame_{scene_};
};

}  // namespace tactus
