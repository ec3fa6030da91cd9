#include "simulation/simulated_thread.hpp"

namespace tactus {
namespace {

thread_local SimulatedThread* running_thread = nullptr;  // NOLINT(*-avoid-non-const-global-variables)

class RunAs {
 public:
  explicit RunAs(SimulatedThread* thread) noexcept : before_{std::exchange(running_thread, thread)} {}
  RunAs(const RunAs&) = delete;
  RunAs& operator=(const RunAs&) = delete;
  ~RunAs() { running_thread = before_; }

 private:
  SimulatedThread* before_;
};

}  // namespace

SimulatedThread::SimulatedThread(const Settings& settings, std::size_t index, SharedWork& shared, const Wire& wire,
                                 TimePoint now, Entropy entropy)
    : wire_{&wire},
      clock_{now},
      queues_{settings, index, shared},
      shard_{settings, {*this, *this, queues_, queues_, queues_}, std::move(entropy), index} {}

SimulatedThread* SimulatedThread::running() noexcept { return running_thread; }

TimePoint SimulatedThread::wake_time() const noexcept {
  return std::max(deadline_ == TimePoint::max() ? arrivals_.next_arrival() : deadline_, clock_);
}

void SimulatedThread::take_turn(TimePoint now, Duration jitter, Random& random) {
  const RunAs self{this};
  clock_ = std::max(clock_, now);
  deadline_ = shard_.turn();
  queues_.end_turn();
  if (deadline_ > clock_ && deadline_ != TimePoint::max())
    deadline_ += from_seconds(random.between(0, to_seconds(jitter)));
}

void SimulatedThread::shut(TimePoint now) {
  clock_ = std::max(clock_, now);
  shard_.shut();
}

void SimulatedThread::send(const Route& route, Bytes datagram) {
  const RunAs network{nullptr};
  (*wire_)({route, clock_, datagram});
}

}  // namespace tactus
