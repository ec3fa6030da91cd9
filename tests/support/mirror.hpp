#pragma once

#include "everything.hpp"

namespace tactus::testing {

struct Reins {
  static auto fields(auto& self) {
    return std::tuple{field::scalar("speed", self.speed, -10, 10, 0.5), field::button("pay", self.pay)};
  }

  double speed = 0;
  ButtonState pay;
};

// It shows whatever it was last sent, and has a rider who moves by the controls, with a passenger.
class Mirror final : public Game {
 public:
  static constexpr std::string_view name = "mirror";
  static Schema schema() {
    return {.axes = axes_of<Reins>(),
            .buttons = buttons_of<Reins>(),
            .kinds = kinds_of<Rider, Everything>(),
            .commands = kinds_of<Everything>(),
            .events = kinds_of<Everything>()};
  }

  explicit Mirror(const RoomSetup& /*setup*/) {}

  void step(Tick& tick) override {
    for (const auto& input : tick.inputs()) {
      if (input.player != 0) continue;
      const auto reins = input.read<Reins>();
      rider_.position.x += reins.speed * tick.seconds();
      rider_.gold += reins.pay.presses;
    }
    for (const auto& command : tick.commands()) {
      shown_ = from_bytes<Everything>(command.data).value();
      tick.send(*shown_);
      ++generation_;
    }
  }

  void publish(Scene& scene) const override {
    scene.publish({0}, rider_, {.owner = 0});
    scene.publish({1}, Rider{.position = {2, 0}, .mount = EntityId{0}});
    if (shown_) scene.publish({7, generation_}, *shown_);
  }

  void filter_chat(ChatMessage& /*message*/, std::vector<PlayerId>& /*recipients*/) const {}

 private:
  Rider rider_{.position = {0, 5}, .heading = std::numbers::pi / 2};
  std::optional<Everything> shown_;
  std::uint32_t generation_ = 1;
};

}  // namespace tactus::testing
