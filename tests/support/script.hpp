#pragma once

#include <functional>

#include <tactus/game.hpp>

namespace tactus::testing {

using namespace std::chrono_literals;

// The one kind's fields, the room's and the players'.
enum ThingField : std::uint8_t { position, heading, spin, level, label };
enum RoomField : std::uint8_t { clock_field };
enum PlayerField : std::uint8_t { score_field };
enum Axis : std::uint8_t { forward, aim };

// A game whose behaviour a test writes in place. All its rooms share the script, which must outlive them.
struct Script {
  std::function<void(const RoomSetup&)> open = [](const RoomSetup&) {};
  std::function<void(Tick&)> step = [](Tick&) {};
  // Is given the number of the latest tick.
  std::function<void(Scene&, std::int64_t)> publish = [](Scene&, std::int64_t) {};
  std::function<void(Duration)> idle = [](Duration) {};

  static Schema schema() {
    return {.axes = {Field::scalar("forward", -1, 1, 0.01), Field::angle("aim")},
            .buttons = {"fire", "jump"},
            .kinds = {{"thing",
                       {Field::scalar("position", -1000, 1000, 0.001), Field::angle("heading"), Field::rotation("spin"),
                        Field::integer("level", 0, 1'000'000), Field::text("label", 12)}}},
            .room = {Field::scalar("clock", 0, 1e6, 0.001)},
            .player = {Field::integer("score", -100, 100)}};
  }

  [[nodiscard]] GameType type() const {
    return {.name = "script", .schema = schema(), .create = [this](const RoomSetup& setup) {
              open(setup);
              return std::make_unique<Scripted>(*this);
            }};
  }

 private:
  class Scripted final : public Game {
   public:
    explicit Scripted(const Script& script) : script_{&script} {}

    void step(Tick& tick) override {
      tick_ = tick.number();
      script_->step(tick);
    }
    void publish(Scene& scene) const override { script_->publish(scene, tick_); }
    void idle(Duration available) override { script_->idle(available); }

   private:
    const Script* script_;
    std::int64_t tick_ = 0;
  };
};

inline const std::string test_key(32, 'k');

}  // namespace tactus::testing
