#pragma once

#include <tactus/scene.hpp>

#include "input_frame.hpp"
#include "tempo.hpp"

namespace tactus {

// The scenes that a game published before the step that is running.
class Past {
 public:
  Past() = default;
  Past(const Past&) = delete;
  Past& operator=(const Past&) = delete;
  virtual ~Past() = default;

  // As `Tick::seen_by`, in the step to this tick. The drawn ticks may be null.
  [[nodiscard]] virtual const Scene& seen_by(const PlayerInput& input, const DrawnTicks* drawn, std::int64_t tick,
                                             const Tempo& tempo) = 0;
};

}  // namespace tactus
