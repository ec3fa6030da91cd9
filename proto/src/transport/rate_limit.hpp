#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "transport/acknowledgements.hpp"

namespace tactus {

// How fast one direction of a connection may send, as judged from each round of samples. It sets no limit until a queue
// stands. Then it sends below the rate at which packets are delivered until the queue has drained, and creeps up from
// there. A longer route, another flow's queue and random loss all look alike at first, so each cut is a trial, which is
// undone if it does not help. It owns no clock. Inside, times are seconds and rates are bytes a second, with the UDP
// header counted.
class RateLimit {
 public:
  // About 200 ms of samples. Jitter and silences lengthen some of their delays, but a queue lengthens even the least.
  struct Round {
    double began = 0;  // all of a round's times are those of arrival at the peer
    TimePoint first_sent;
    TimePoint quickest_sent;
    double one_way = HUGE_VAL;
    double round_trip = HUGE_VAL;
  };

  // How things stand as a round ends.
  struct RoundEnd {
    double time = 0;
    SendLog::Delivery delivery;
    double jitter = 0;  // how much one packet's delay differs from the next's
    TimePoint last_sent;
  };

  void end_round(const Round& round, const RoundEnd& end) noexcept;
  // Without the queue.
  [[nodiscard]] double base_round_trip() const noexcept { return last_ ? last_->round_trip - last_->queue : 0; }

  // These are for while there is a limit, and are as CongestionController's.
  void on_sent(std::size_t datagram_bytes, TimePoint now) noexcept;
  [[nodiscard]] bool may_send(std::size_t wanted_bytes, double packets_per_second, TimePoint now) noexcept;
  [[nodiscard]] std::int64_t credit_bytes() const noexcept;
  [[nodiscard]] bool is_congested() const noexcept;

  [[nodiscard]] bool has_limit() const noexcept { return phase_ != Phase::unlimited; }

 private:
  enum class Phase : std::uint8_t { unlimited, limited, draining, testing_loss };

  // The least of about the last half minute, which is taken for the delay of an empty queue.
  class BaseDelay {
   public:
    // Returns by how much this one is longer. While a link is kept full, it may never show that delay again.
    [[nodiscard]] double add(double time, double delay, bool forgets) noexcept;
    void restart(double delay) noexcept { least_.fill(delay); }

   private:
    std::array<double, 3> least_{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    double period_ends_ = -HUGE_VAL;
  };

  // What a round has shown.
  struct Reading {
    double time = 0;
    double one_way = 0;
    double round_trip = 0;
    double queue = 0;
    double slope = 0;  // of the delay
    double delivery_rate = 0;
    double loss = 0;
    bool follows_cut = false;  // its packets were all sent after the latest
    bool shows_cut = false;    // the quickest of them was
  };

  struct Trial {
    double began = 0;
    double rate_before = HUGE_VAL;
    double measure_before = 0;  // the queue at its longest, or the loss
    double loss_sum = 0;
    int rounds = 0;  // that have followed the cut, and for a queue shown no gain
  };

  void watch(const Reading& reading) noexcept;
  [[nodiscard]] bool is_own_queue_likely(const Reading& reading) noexcept;
  void steer(const Reading& reading) noexcept;
  void begin_trial(Phase phase, const Reading& reading) noexcept;
  void drain(const Reading& reading) noexcept;
  void test_loss(const Reading& reading) noexcept;
  void cut_to(double rate) noexcept;
  void keep_below_capacity(double time) noexcept;
  void undo_trial() noexcept;
  void lift_limit() noexcept;
  [[nodiscard]] double tolerated_queue() const noexcept;
  [[nodiscard]] double passage() const noexcept;
  [[nodiscard]] bool is_empty(const Reading& reading) const noexcept;

  Phase phase_ = Phase::unlimited;
  double jitter_ = 0;

  double rate_ = HUGE_VAL;
  double credit_ = 0;
  double granted_ = 0;  // in this round, as is the next
  double spent_ = 0;
  TimePoint refilled_at_;
  TimePoint sent_at_;
  TimePoint cut_at_;

  std::optional<Reading> last_;
  SendLog::Delivery counted_;
  BaseDelay base_one_way_;
  BaseDelay base_round_trip_;
  double packet_bytes_ = 0;
  double held_back_at_ = 0;

  double capacity_ = HUGE_VAL;
  double capacity_before_ = 0;
  double growth_ = 0;
  bool is_careful_ = false;
  bool has_felt_narrow_ = false;

  Trial trial_;
  std::optional<double> first_long_queue_;
  double next_trial_ = -HUGE_VAL;
  double patience_ = 0;
  double random_loss_ = 0;
  double loss_ = 0;
  int lossy_rounds_ = 0;
};

}  // namespace tactus
