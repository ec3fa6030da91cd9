#pragma once

#include <tactus/scene.hpp>

namespace tactus {

// The scenes that a game published before the step that is running.
class Past {
 public:
  Past() = default;
  Past(const Past&) = delete;
  Past& operator=(const Past&) = delete;
  virtual ~Past() = default;

  // The nearest that is kept, which is empty before the first step. It lasts until the next call.
  [[nodiscard]] virtual const Scene& scene_at(double tick, PlayerId viewer) = 0;
  // The same as a client draws it that has only these two ticks.
  [[nodiscard]] virtual const Scene& scene_between(std::int64_t from, std::int64_t to, double tick,
                                                   PlayerId viewer) = 0;
  // Shows one entity of that scene at another tick, which may be a little after the newest.
  virtual void move_in_time(std::uint32_t index, double tick, PlayerId viewer) = 0;
};

}  // namespace tactus
