#pragma once

#include <tactus/prediction.hpp>

#include "c/c_scene.hpp"
#include "c/c_writer.hpp"

namespace tactus::c {

// One client's predictions, each of which C has for the length of its callback.
class LentPrediction {
 public:
  static constexpr HandleType handle_type{"prediction"};

  void call(tactus_predict callback, void* context, Prediction& step);
  [[nodiscard]] bool is_running() const noexcept { return step_ != nullptr; }

  // These are for the callback.
  [[nodiscard]] Prediction& step() const noexcept { return *step_; }
  [[nodiscard]] const Entity& entity(std::uint32_t position) const { return scene_.entity(position); }
  [[nodiscard]] tactus_writer* lend(const RecordWriter& writer) { return writers_.lend(writer); }

 private:
  void end() noexcept;

  HandleSlot slot_;
  LentScene scene_;
  LentWriters writers_;
  Prediction* step_ = nullptr;
};

}  // namespace tactus::c
