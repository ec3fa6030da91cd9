#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "input_frame.hpp"
#include "util/ring.hpp"

namespace tactus {

// Holds one player's commands to the rate that their room's replication can carry. Those beyond it wait here, where
// they hold up none of that player's other messages.
class CommandLimiter {
 public:
  static constexpr std::size_t max_per_step = 32;

  // The rate may be infinite.
  void set_rate(double bytes_per_second, Rate tick_rate) {
    bytes_per_second_ = bytes_per_second;

    seconds_per_step_ = 1 / tick_rate.hertz();
  }

  // First in each step: adds those whose turn has come. They borrow from here until the next call.
  // A game may pass commands on, so they slow down while any client of the room has a backlog.
  void release(PlayerId player, InputFrame& frame, bool room_is_backlogged) {
    const auto rate = room_is_backlogged ? std::min(bytes_per_second_, backlogged_bytes_per_second) : bytes_per_second_;
    credit_ = std::min(credit_ + rate * seconds_per_step_,
                       std::isinf(bytes_per_second_) && room_is_backlogged ? backlogged_burst_bytes : rate);
    if (!waiting_.empty()) released_.reserve(max_per_step);
    in_this_step_ = 0;
    for (released_.clear(); !waiting_.empty() && has_room(); waiting_.pop_front()) {
      waiting_bytes_ -= cost_of(waiting_.front());
      give({player, released_.emplace_back(std::move(waiting_.front()))}, frame);
    }
  }

  // Adds the command, or has it wait. False if more is waiting than a client may leave unconfirmed.
  [[nodiscard]] bool offer(const Command& command, InputFrame& frame) {
    if (waiting_.empty() && has_room()) {
      give(command, frame);
    } else {
      waiting_.push_back(std::string{command.data});
      waiting_bytes_ += cost_of(command.data);
    }
    return waiting_bytes_ <= max_waiting_bytes && waiting_.size() <= max_waiting;
  }

  // For a hand-over.
  [[nodiscard]] std::vector<std::string> waiting() const {
    std::vector<std::string> all;
    for (std::size_t index = 0; index < waiting_.size(); ++index) all.push_back(waiting_[index]);
    return all;
  }
  void go_on_from(std::int64_t given, const std::vector<std::string>& waiting) {
    given_ = given;
    for (const auto& command : waiting) {
      waiting_.push_back(command);
      waiting_bytes_ += cost_of(command);
    }
  }

  [[nodiscard]] bool is_holding_any() const noexcept { return !waiting_.empty(); }
  // How many the game has been given in all.
  [[nodiscard]] std::int64_t given() const noexcept { return given_; }

 private:
  static constexpr double backlogged_bytes_per_second = 4096;
  static constexpr double backlogged_burst_bytes = 2 * max_message_bytes;
  static constexpr std::size_t max_waiting = 1024;
  static constexpr std::size_t max_waiting_bytes = std::size_t{264} << 10U;

  // With what it takes to say whose and how long it is.
  [[nodiscard]] static std::size_t cost_of(std::string_view data) noexcept { return data.size() + 4; }
  [[nodiscard]] bool has_room() const noexcept { return credit_ > 0 && in_this_step_ < max_per_step; }

  void give(const Command& command, InputFrame& frame) {
    frame.commands.push_back(command);
    credit_ -= static_cast<double>(cost_of(command.data));
    ++in_this_step_;
    ++given_;
  }

  double bytes_per_second_ = 0;
  double seconds_per_step_ = 0;
  double credit_ = 0;
  std::size_t in_this_step_ = 0;
  std::int64_t given_ = 0;
  Ring<std::string> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<std::string> released_;  // never grows within a step, so none moves
};

}  // namespace tactus
