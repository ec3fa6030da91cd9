#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <tactus/scene.hpp>

namespace tactus {

// Keeps the entities whose kind has a min_lifetime in the scenes that are sent, for that long from the first.
class LingeringEntities {
 public:
  // The schema must outlive it.
  LingeringEntities(const Schema& schema, Rate tick_rate);

  // With the scene of every step. If that is to be sent, it gains those that have gone too soon.
  void follow(std::int64_t tick, Scene& scene, bool is_sent);

 private:
  static constexpr std::int64_t until_sent = INT64_MAX;

  struct Life {
    EntityId id;
    std::size_t kind = 0;
    std::int64_t until = until_sent;
    std::uint32_t index = id.index;  // that it is sent with
    std::size_t place = 0;           // in the game's scene, or else among the kept
    bool is_published = false;
  };

  void find_lives(std::int64_t tick, const Scene& scene);
  void add_those_gone(Scene& scene);

  std::vector<std::optional<std::int64_t>> lifetimes_;  // by kind, in ticks
  std::vector<Life> lives_;                             // in order of id
  // The last states of those that are young, and the space for the next step's.
  std::unique_ptr<Scene> kept_;
  std::unique_ptr<Scene> next_;
  std::vector<std::uint32_t> taken_indices_;
  std::uint32_t spare_index_ = 0;  // it counts down from the highest there is
};

}  // namespace tactus
