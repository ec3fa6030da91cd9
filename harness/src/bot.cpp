#include "bot.hpp"

#include <numbers>
#include <string>

namespace tactus {

void Bot::act(Client& client, TimePoint now) {
  if (client.state() != ClientState::playing) return;
  if (now >= next_steer_) {
    client.set_input(draw_input(client.match()->schema));
    next_steer_ = now + from_seconds(random_.between(0.2, 1));
  }
  if (now >= next_command_ &&
      client.send_command("ping " + std::to_string(client.stats().commands_sent)) == SendResult::queued) {
    next_command_ = now + from_seconds(random_.between(0.5, 1.5));
  }
}

Input Bot::draw_input(const Schema& schema) noexcept {
  Input input;
  for (std::size_t index = 0; index < schema.axes.size(); ++index) {
    const auto& axis = schema.axes[index];
    const bool is_angle = axis.type == Field::Type::angle;
    input.axes[index] = is_angle ? random_.between(0, 2 * std::numbers::pi) : random_.between(axis.min, axis.max);
  }
  for (std::size_t index = 0; index < schema.buttons.size(); ++index) input.buttons[index] = random_.chance(0.3);
  return input;
}

}  // namespace tactus
