#pragma once

#include <vector>

#include "placement/admission.hpp"
#include "placement/tenancy.hpp"
#include "settings/settings.hpp"
#include "util/recent_table.hpp"

namespace tactus {

// Picks the tick thread for each join: the one that has its room, or for a new room the least loaded. What it knows of
// the threads is always a little old, so it also remembers whom it has sent lately. Owns no clock.
class RoomPlacement {
 public:
  struct Reading {
    Tenancy tenancy;
    double load = 0;  // the share of its time that the thread works
    bool stuck = false;
  };

  explicit RoomPlacement(const Settings& settings);

  void update(std::size_t thread, Reading reading);
  // That thread remembers that the match is over, so it must be the one to refuse its name.
  void note_ended(std::size_t thread, TenantKey room);

  // Nothing if the join needs a new room, and every thread is stuck.
  [[nodiscard]] std::optional<std::size_t> place(const Claims& claims, TimePoint now);

 private:
  struct Thread {
    Reading reading;
    Ring<TenantKey> ended;
    Ring<TimePoint> automatic_joins;  // sent, and not yet seen to arrive
    Ring<TimePoint> new_rooms;        // too new to show in its load
  };

  [[nodiscard]] std::optional<std::size_t> find(TenantKey key, TimePoint now);
  [[nodiscard]] std::optional<std::size_t> find_vacancy() const noexcept;
  [[nodiscard]] std::optional<std::size_t> find_to_watch() const noexcept;
  [[nodiscard]] std::optional<std::size_t> place_new_room(TimePoint now);

  const Settings* settings_;
  std::vector<Thread> threads_;
  RecentTable<TenantKey, std::size_t> sent_{4 * max_half_open, 2 * handshake_lifetime};
};

}  // namespace tactus
