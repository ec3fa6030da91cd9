#include "telemetry/overrun_attribution.hpp"

#include <utility>

namespace tactus {
namespace {

std::optional<Duration> growth(std::optional<Duration> from, std::optional<Duration> to) noexcept {
  return from && to ? std::optional{*to - *from} : std::nullopt;
}

}  // namespace

OverrunAttribution::Shares::Shares(const Mark& from, const Mark& to) noexcept
    : game{to.worked - from.worked},
      other_rooms{to.thread.games - from.thread.games - game},
      network{to.thread.network - from.thread.network},
      blocked{to.waited - from.waited},
      others_blocked{to.thread.waited - from.thread.waited - blocked},
      displaced{to.thread.displaced - from.thread.displaced},
      overslept{to.thread.overslept - from.thread.overslept} {}

std::optional<Cause> OverrunAttribution::for_claim(const ThreadTime& thread, bool lost_time) {
  const auto before = std::exchange(at_claim_, {thread, worked_, waited_});
  if (!lost_time) return std::nullopt;
  const Shares shares{before, at_claim_};
  if (!stall_ || shares.work() + shares.absence() > slot_) return explain(shares, before.thread);
  return stall_;
}

std::optional<Cause> OverrunAttribution::for_end(const ThreadTime& thread, bool overran) {
  const auto before = std::exchange(at_end_, {thread, worked_, waited_});
  if (!overran) return stall_ = std::nullopt;
  const Shares shares{before, at_end_};
  if (!stall_ || shares.work() + shares.absence() > slot_) stall_ = explain(shares, before.thread);
  return stall_;
}

// The largest share is the cause. But work that would have left a quarter of the slot free is never to blame, and a
// room that would overrun by itself cannot blame its neighbours.
Cause OverrunAttribution::explain(const Shares& shares, const ThreadTime& since) const {
  const auto most = std::max({shares.game, shares.other_rooms, shares.network});
  const bool would_fit = shares.work() < slot_ * 3 / 4 && shares.absence() > slot_ / 8;
  if (would_fit || shares.absence() > most) return explain_absence(shares, since);
  if (most == shares.game || shares.game > slot_) return Cause::game;
  return most == shares.network ? Cause::network : Cause::other_rooms;
}

// Evidence counts if it explains at least half.
Cause OverrunAttribution::explain_absence(const Shares& shares, const ThreadTime& since) const {
  const auto evidence = (*inquiry_)();
  const auto run_delay = growth(since.scheduling.run_delay, evidence.run_delay);
  const auto throttled = growth(since.scheduling.throttled, evidence.throttled);
  const auto half = shares.absence() / 2;

  if (evidence.continued_at > since.now) return Cause::suspended;
  if (throttled >= half) return Cause::throttled;
  // Throttling can show as run delay too.
  if (run_delay >= half) return throttled ? Cause::preempted : Cause::unknown;
  if (shares.blocked + shares.others_blocked >= half) {
    return shares.blocked >= std::min(shares.others_blocked, slot_) ? Cause::blocked : Cause::other_rooms;
  }
  // Nothing on this machine kept the thread from waking, so the machine itself stood still.
  return shares.overslept >= half && run_delay && throttled ? Cause::suspended : Cause::unknown;
}

}  // namespace tactus
