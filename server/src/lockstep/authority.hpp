#pragma once

#include <memory>
#include <string>

#include "outbox/outbox.hpp"
#include "sim/hash_log.hpp"
#include "sim/simulation.hpp"
#include "telemetry/counters.hpp"

namespace tactus {

// A lockstep room's own simulation as the authority: the hashes that clients are held to, and the state that they get.
class Authority {
 public:
  Authority(std::string room, Rate rate, Outbox& outbox, Counters& counters)
      : room_{std::move(room)}, rate_{rate}, outbox_{&outbox}, counters_{&counters}, hashes_{rate, 0} {}

  void move_to(Outbox& outbox, Counters& counters) noexcept {
    outbox_ = &outbox;
    counters_ = &counters;
  }

  // Before the first step.
  void go_on_from(std::uint32_t chain) { hashes_ = {rate_, chain}; }

  // After every step. The simulation must last until the next.
  void follow(Simulation& simulation) {
    simulation_ = &simulation;
    hashes_.add(tick(), simulation.digest());
    pass_slot();
  }

  // Instead of that, for a slot without a step.
  void pass_slot() noexcept {
    if (--slots_to_capture_ <= 0 && capture_ && capture_->packed) capture_.reset();
  }

  // This tick's state, which all who ask share. Null while it is too soon after the last: however many clients join or
  // desync, a room copies its state at most four times a second, and has one copy at a time being packed.
  [[nodiscard]] std::shared_ptr<const StateCapture> capture() {
    if (capture_) return capture_->tick == tick() ? capture_ : nullptr;
    auto made = std::make_shared<StateCapture>();
    made->tick = tick();
    made->chain = hashes_.chain();
    simulation_->save(made->bytes);
    outbox_->pack(made);
    ++counters_->state_captures;
    slots_to_capture_ = rate_.slots_in(std::chrono::milliseconds{250} - Duration{1}) + 1;
    return capture_ = std::move(made);
  }

  // A desync is counted when it shows, and reported once its place is known.
  void count_desync() noexcept { ++counters_->desyncs; }
  void report_desync(std::string player, std::int64_t tick, std::string part) {
    outbox_->report_desync({room_, std::move(player), tick, std::move(part)});
  }

  [[nodiscard]] Rate rate() const noexcept { return rate_; }
  [[nodiscard]] std::int64_t tick() const noexcept { return simulation_->tick(); }
  [[nodiscard]] Buffer state() const { return simulation_->save(); }
  [[nodiscard]] const HashLog& hashes() const noexcept { return hashes_; }

 private:
  std::string room_;
  Rate rate_;
  Outbox* outbox_;
  Counters* counters_;
  Simulation* simulation_ = nullptr;
  HashLog hashes_;
  std::shared_ptr<StateCapture> capture_;
  std::int64_t slots_to_capture_ = 0;
};

}  // namespace tactus
