#include "shard/room_loader.hpp"

#include "util/current_error.hpp"

namespace tactus {

RoomLoader::RoomLoader(ShardContext& context, Profiler& profiler, const RoomImage& image, const std::string& room)
    : context_{&context},
      profiler_{&profiler},
      image_{&image},
      setup_{setup_for_image(image, context.settings.game, context.settings.game_options.values())} {
  setup_.room = room;
}

Simulation RoomLoader::make_game() const {
  context_->telemetry.entering(setup_.room, image_->setup.tick, context_->time.now());
  return {context_->settings.game, setup_, context_->settings.room_features, 0};
}

RoomBeginning RoomLoader::begin(Simulation simulation, RoomBeginning::Kind kind, const RoomImage& image) const {
  RoomBeginning beginning{.simulation = std::move(simulation), .kind = kind, .image = &image};
  beginning.simulation.set_profiler(profiler_);
  if (!context_->settings.options.record.empty()) beginning.first_state = beginning.simulation.save();
  return beginning;
}

RoomBeginning RoomLoader::load(RoomBeginning::Kind kind) const {
  auto simulation = make_game();
  load_image(simulation, *image_);
  return begin(std::move(simulation), kind, *image_);
}

Simulation RoomLoader::copy() const {
  auto simulation = make_game();
  simulation.load(image_->state);
  if (simulation.tick() != image_->setup.tick) throw std::runtime_error{"its state is of another tick than it says"};
  return simulation;
}

std::string RoomLoader::follow(Simulation& simulation, const FrameStretch& frames) const try {
  const auto before_step = [this](std::int64_t tick) {
    context_->telemetry.entering(setup_.room, tick, context_->time.now());
  };
  if (run_stretch(simulation, image_->setup, frames, before_step)) return {};
  return "the game is not deterministic: by tick " + std::to_string(simulation.tick()) + " it has another state";
} catch (...) {
  return "the game threw: " + current_error();
}

RoomBeginning RoomLoader::recover(const Checkpoint& checkpoint) {
  constexpr auto recovered = RoomBeginning::Kind::recovered;
  if (!can_catch_up(checkpoint, context_->settings.game, context_->settings.room_features)) {
    why_not_caught_up_ = "they are of another version of the game, or of another mode";
  } else {
    try {
      auto simulation = copy();
      for (const auto& stretch : checkpoint.stretches) {
        if (why_not_caught_up_.empty()) why_not_caught_up_ = follow(simulation, stretch);
      }
      if (why_not_caught_up_.empty()) return begin(std::move(simulation), recovered, checkpoint.latest);
    } catch (...) {
      why_not_caught_up_ = "the game threw: " + current_error();
    }
  }
  auto beginning = load(recovered);
  beginning.undone_messages = checkpoint.messages;
  return beginning;
}

}  // namespace tactus
