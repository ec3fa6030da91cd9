#pragma once

#include <vector>

#include "scenes/index_set.hpp"
#include "scenes/scene_log.hpp"
#include "scenes/spatial_grid.hpp"

namespace tactus {

// Which entries of a SceneLog each player is to be sent, and how much each matters to them.
class Interest {
 public:
  // An entity's weight is at most 1,600, except to its owner.
  static constexpr float own_weight = 2048;
  static constexpr float roster_weight = 64;  // of the players and the room

  struct Seen {
    std::uint32_t entry = 0;
    float weight = 1;
    bool on_fringe = false;  // just out of view: it stays for a player who has it, and is not sent to one who has not
  };

  // A viewer above an entry.
  using Pair = std::uint64_t;

  // After the log has recorded the scene.
  void follow(const SceneLog& log, const Scene& scene);

  // Whether the viewer sees just what is not hidden.
  [[nodiscard]] bool is_plain(const SceneLog& log, PlayerId viewer) const noexcept;
  // Whether any entity matters more than another to a viewer without a view.
  [[nodiscard]] bool has_priorities() const noexcept;
  [[nodiscard]] std::span<const Pair> owned_by(PlayerId viewer) const noexcept;
  // In order of entry, and good until the next call. With a view, the cost follows what is near it. Of a log of
  // owner-only fields, it is only what the viewer owns. The records of some players can be left out.
  [[nodiscard]] const std::vector<Seen>& list(const SceneLog& log, PlayerId viewer, const PlayerSet& left_out);

 private:
  struct View {
    PlayerId viewer = 0;
    Place centre;
    double radius = 0;
  };

  void follow_traits(const SceneLog& log, const Scene& scene);
  [[nodiscard]] const std::vector<Seen>& list_own(const SceneLog& log, PlayerId viewer, const PlayerSet& left_out);
  [[nodiscard]] const View* view_of(PlayerId viewer) const noexcept;
  void mark(std::uint32_t entry, float weight) noexcept;
  void mark_if_near(const View& view, const SpatialGrid::Point& point) noexcept;

  std::size_t entity_count_ = 0;
  std::vector<View> views_;        // in order of viewer
  std::vector<Pair> shown_;        // sorted; hidden entries only
  std::vector<Pair> owned_;        // sorted
  std::vector<float> priorities_;  // by entity's entry

  // While there are views.
  std::vector<double> radii_;
  std::vector<bool> has_place_;
  std::vector<std::uint32_t> unplaced_;            // and not hidden
  std::vector<SpatialGrid::Point> hidden_points_;  // in order of entry
  std::vector<SpatialGrid::Point> points_;
  SpatialGrid grid_;

  // For `list`. A weight below 0 is on the fringe.
  IndexSet marked_;
  std::vector<float> weights_;
  std::vector<Seen> seen_;
};

}  // namespace tactus
