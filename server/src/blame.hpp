#pragma once

#include <optional>

#include "counters.hpp"

namespace tactus {

// How a thread has spent its time so far, sleep that it asked for aside.
struct ThreadTime {
  Duration games{};
  Duration network{};
  Duration suspended{};  // stopped, or woken late
};

// Names the cause of one room's overruns and lost time: whatever took the most of the time that it was short of.
class Blame {
 public:
  Blame(const ThreadTime& thread, Duration slot) noexcept : slot_{slot}, at_claim_{thread}, at_end_{thread} {}

  // Marks this much of the thread's time in games as this room's own.
  void own(Duration span) noexcept { own_ += span; }

  // At each claim. A backlog grows between one claim and the next, so that is where lost time is explained.
  [[nodiscard]] Cause for_claim(const ThreadTime& thread) noexcept { return shares_since(at_claim_, thread).largest(); }

  // At the end of each tick. A catch-up tick that itself took less than a slot inherits the cause of the stall.
  [[nodiscard]] std::optional<Cause> for_end(const ThreadTime& thread, bool overran) noexcept {
    const auto shares = shares_since(at_end_, thread);
    if (!overran) {
      stall_.reset();
    } else if (!stall_ || shares.game + shares.other_rooms + shares.network + shares.suspended > slot_) {
      stall_ = shares.largest();
    }
    return stall_;
  }

 private:
  struct Mark {
    ThreadTime thread;
    Duration own{};
  };

  struct Shares {
    Duration game, other_rooms, network, suspended;

    [[nodiscard]] Cause largest() const noexcept {
      const auto most = std::max({game, other_rooms, network, suspended});
      if (most == suspended) return Cause::suspended;
      if (most == game) return Cause::game;
      return most == network ? Cause::network : Cause::other_rooms;
    }
  };

  // Also moves the mark up to now.
  [[nodiscard]] Shares shares_since(Mark& mark, const ThreadTime& thread) const noexcept {
    const auto then = std::exchange(mark, {thread, own_});
    const auto game = own_ - then.own;
    return {game, thread.games - then.thread.games - game, thread.network - then.thread.network,
            thread.suspended - then.thread.suspended};
  }

  Duration slot_;
  Duration own_{};
  Mark at_claim_;
  Mark at_end_;
  std::optional<Cause> stall_;
};

}  // namespace tactus
