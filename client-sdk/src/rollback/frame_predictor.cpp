#include "rollback/frame_predictor.hpp"

#include <algorithm>
#include <numeric>

namespace tactus {
namespace {

// As the server gives them.
constexpr std::size_t max_own_commands_per_step = 32;

bool is_same_input(const PlayerInput& left, const PlayerInput& right) noexcept {
  return left.player == right.player && left.axes == right.axes && left.held == right.held &&
         left.presses == right.presses && left.view_lag == right.view_lag;
}

}  // namespace

bool FramePredictor::OwnPart::equals(const OwnPart& other) const noexcept {
  return is_same_input(input, other.input) && commands == other.commands;
}

std::optional<std::int64_t> FramePredictor::Held::ticks_left_at(std::int64_t later) const noexcept {
  return ticks_left ? std::optional{std::max<std::int64_t>(*ticks_left - (later - tick), 0)} : std::nullopt;
}

void FramePredictor::on_sealed(const InputFrame& frame) {
  sealed_.tick = frame.tick;
  sealed_.inputs = frame.inputs;
  sealed_.ticks_left = frame.ticks_left;
  is_seated_ = false;
  for (auto& input : sealed_.inputs) {
    const auto presses = std::exchange(input.presses, {});
    if (input.player != player_) continue;
    is_seated_ = true;
    for (std::size_t button = 0; button < max_buttons; ++button) note_presses(button, presses[button]);
  }
  for (const auto& command : frame.commands) {
    if (command.player != player_ || commands_.empty()) continue;
    commands_.pop_front();
    ++sealed_actions_;
  }
}

void FramePredictor::note_presses(std::size_t button, std::uint8_t count) noexcept {
  sealed_presses_[button] = static_cast<std::uint16_t>(sealed_presses_[button] + count);
  sealed_actions_ += count;
}

const std::vector<FramePredictor::OwnPart>& FramePredictor::own_parts(std::size_t count, const InputForecast& inputs) {
  parts_.clear();
  auto given = sealed_presses_;
  std::size_t command = 0;
  for (auto tick = sealed_.tick + 1; parts_.size() < count; ++tick) {
    const auto& state = tick >= inputs.next_tick() ? inputs.current : inputs.sent_for(tick);
    OwnPart part{.first_command = command};
    const auto is_due = [&](const WaitingCommand& next) {
      return next.tick <= tick && presses_until(next.presses, given) == 0;
    };
    for (; command < commands_.size() && is_due(commands_[command]) && part.commands < max_own_commands_per_step;
         ++command)
      ++part.commands;
    const auto most_presses =
        command < commands_.size() ? presses_until(commands_[command].presses, given) : any_number_of_presses;
    part.input = inputs.format.input_of(player_, state, given, most_presses);
    part.actions = sealed_actions_ + static_cast<std::uint16_t>(total_of(given) - total_of(sealed_presses_)) +
                   static_cast<std::int64_t>(command);
    parts_.push_back(part);
  }
  return parts_;
}

const InputFrame& FramePredictor::frame(std::size_t index) {
  const auto& own = parts_[index];
  frame_.tick = sealed_.tick + static_cast<std::int64_t>(index);
  frame_.advance(1, 0);
  frame_.inputs = sealed_.inputs;
  *std::ranges::find(frame_.inputs, player_, &PlayerInput::player) = own.input;
  for (auto command = own.first_command; command < own.first_command + own.commands; ++command)
    frame_.commands.push_back({player_, commands_[command].data});
  frame_.ticks_left = sealed_.ticks_left_at(frame_.tick);
  return frame_;
}

bool FramePredictor::was_predicted(const InputFrame& sealed, const OwnPart& own) const noexcept {
  const auto is_as_predicted = [&](const PlayerInput& input, const PlayerInput& held) {
    return is_same_input(input, held.player == player_ ? own.input : held);
  };
  const auto is_own = [this](const Command& command) { return command.player == player_; };
  return sealed.backlog == 0 && sealed.joins.empty() && sealed.leaves.empty() && sealed.away.empty() &&
         sealed.back.empty() && sealed.job_results.empty() && sealed.backend_messages.empty() && !sealed.recovered &&
         sealed.ticks_left == predicted_others_.ticks_left_at(sealed.tick) &&
         std::ranges::equal(sealed.inputs, predicted_others_.inputs, is_as_predicted) &&
         sealed.commands.size() == own.commands && std::ranges::all_of(sealed.commands, is_own);
}

}  // namespace tactus
