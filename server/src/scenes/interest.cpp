#include "scenes/interest.hpp"

#include <algorithm>
#include <cmath>

#include "scene/scene_builder.hpp"

namespace tactus {
namespace {

constexpr double fringe = 1.1;
// What is at the centre of a view goes this much more often than what is at its edge.
constexpr double centre_weight = 16;

constexpr double farthest = 1e15;

double tamed(double value, double low, double high) noexcept {
  return std::clamp(std::isnan(value) ? 0 : value, low, high);
}
Place tamed(Place place) noexcept { return {tamed(place.x, -farthest, farthest), tamed(place.y, -farthest, farthest)}; }

std::uint64_t pair_of(PlayerId viewer, std::uint32_t entry) noexcept { return std::uint64_t{viewer} << 32U | entry; }

auto pairs_of(const std::vector<std::uint64_t>& pairs, PlayerId viewer) noexcept {
  return std::span{std::ranges::lower_bound(pairs, pair_of(viewer, 0)),
                   std::ranges::upper_bound(pairs, pair_of(viewer, UINT32_MAX))};
}

}  // namespace

void Interest::follow(const SceneLog& log, const Scene& scene) {
  const auto& entries = log.entries();
  shown_.clear();
  for (const auto& [id, viewer] : SceneBuilder::sightings(scene)) {
    const auto entry = std::ranges::lower_bound(entries, make_key(Space::entity, id.index), {}, &SceneLog::Entry::key);
    if (entry->key == id.index && entry->generation == id.generation && entry->is_hidden())
      shown_.push_back(pair_of(viewer, static_cast<std::uint32_t>(entry - entries.begin())));
  }
  std::ranges::sort(shown_);

  entity_count_ = scene.entities().size();
  owned_.clear();
  for (std::size_t entity = 0; entity < entity_count_; ++entity) {
    if (const auto& owner = scene.entities()[entity].owner; owner && !SceneBuilder::is_withheld(scene, entity))
      owned_.push_back(pair_of(*owner, log.entry_of(entity)));
  }
  std::ranges::sort(owned_);
  follow_traits(log, scene);
}

void Interest::follow_traits(const SceneLog& log, const Scene& scene) {
  views_.clear();
  radii_.clear();
  for (const auto& [viewer, centre, radius] : SceneBuilder::views(scene)) {
    radii_.push_back(views_.emplace_back(View{viewer, tamed(centre), tamed(radius, 1e-9, farthest)}).radius);
  }

  priorities_.assign(SceneBuilder::placed(scene).empty() ? 0 : entity_count_, 1);
  has_place_.assign(views_.empty() ? 0 : entity_count_, false);
  points_.clear();
  hidden_points_.clear();
  for (const auto& placed : SceneBuilder::placed(scene)) {
    const auto entry = log.entry_of(placed.entity);
    const auto priority = priorities_[entry] = static_cast<float>(tamed(placed.priority, 0.01, 100));
    if (!placed.has_place || views_.empty()) continue;
    has_place_[entry] = true;
    // Filled where it lies, which is faster than copying one that has just been written.
    auto& point = (log.is_hidden(entry) ? hidden_points_ : points_).emplace_back();
    point.x = tamed(placed.place.x, -farthest, farthest);
    point.y = tamed(placed.place.y, -farthest, farthest);
    point.id = entry;
    point.weight = priority;
  }
  if (views_.empty()) return;

  unplaced_.clear();
  for (std::uint32_t entry = 0; entry < entity_count_; ++entry) {
    if (!has_place_[entry] && !log.is_hidden(entry)) unplaced_.push_back(entry);
  }
  std::ranges::sort(hidden_points_, {}, &SpatialGrid::Point::id);
  // Not the mean, which one spectator's view of the whole world would make too large for everybody else.
  const auto median = radii_.begin() + (std::ssize(radii_) - 1) / 2;
  std::ranges::nth_element(radii_, median);
  grid_.build(points_, *median);
}

const Interest::View* Interest::view_of(PlayerId viewer) const noexcept {
  const auto found = std::ranges::lower_bound(views_, viewer, {}, &View::viewer);
  return found != views_.end() && found->viewer == viewer ? &*found : nullptr;
}

bool Interest::is_plain(const SceneLog& log, PlayerId viewer) const noexcept {
  const auto is_hidden = [&](Pair pair) { return log.is_hidden(static_cast<std::uint32_t>(pair)); };
  return view_of(viewer) == nullptr && pairs_of(shown_, viewer).empty() &&
         (!log.has_hidden() || std::ranges::none_of(owned_by(viewer), is_hidden));
}

bool Interest::has_priorities() const noexcept {
  return std::ranges::adjacent_find(priorities_, std::not_equal_to{}) != priorities_.end();
}

std::span<const Interest::Pair> Interest::owned_by(PlayerId viewer) const noexcept { return pairs_of(owned_, viewer); }

void Interest::mark(std::uint32_t entry, float weight) noexcept {
  marked_.add(entry);
  weights_[entry] = weight;
}

inline void Interest::mark_if_near(const View& view, const SpatialGrid::Point& point) noexcept {
  const auto across = point.x - view.centre.x;
  const auto down = point.y - view.centre.y;
  const auto nearness = 1 - (across * across + down * down) / (view.radius * view.radius);
  const auto squared = nearness * nearness;
  marked_.add(point.id, nearness >= 1 - fringe * fringe);
  const auto weight = std::copysign(1 + (centre_weight - 1) * std::min(squared * squared, 1.0), nearness);
  weights_[point.id] = point.weight * static_cast<float>(weight);
}

// The room has no such field, but every list ends with its entry.
const std::vector<Interest::Seen>& Interest::list_own(const SceneLog& log, PlayerId viewer, const PlayerSet& left_out) {
  seen_.clear();
  if (viewer != spectators) {
    for (const auto pair : owned_by(viewer)) seen_.push_back({static_cast<std::uint32_t>(pair)});
    if (log.players().has(viewer) && !left_out.has(viewer)) seen_.push_back({log.entry_of_player(viewer)});
  }
  seen_.push_back({static_cast<std::uint32_t>(log.entries().size() - 1)});
  return seen_;
}

const std::vector<Interest::Seen>& Interest::list(const SceneLog& log, PlayerId viewer, const PlayerSet& left_out) {
  if (log.is_for_owners()) return list_own(log, viewer, left_out);
  const auto entries = static_cast<std::uint32_t>(log.entries().size());
  marked_.resize(entries);
  weights_.resize(entries);
  const auto mark_anywhere = [&](std::uint32_t entry) { mark(entry, priorities_.empty() ? 1 : priorities_[entry]); };

  const auto* view = view_of(viewer);
  if (view != nullptr) {
    std::ranges::for_each(unplaced_, mark_anywhere);
    grid_.search(view->centre.x, view->centre.y, fringe * view->radius,
                 [&](const SpatialGrid::Point& point) { mark_if_near(*view, point); });
  } else {
    for (std::uint32_t entry = 0; entry < entity_count_; ++entry) {
      if (!log.is_hidden(entry)) mark_anywhere(entry);
    }
  }
  for (const auto pair : pairs_of(shown_, viewer)) {
    const auto entry = static_cast<std::uint32_t>(pair);
    if (view != nullptr && has_place_[entry]) {
      mark_if_near(*view, *std::ranges::lower_bound(hidden_points_, entry, {}, &SpatialGrid::Point::id));
    } else {
      mark_anywhere(entry);
    }
  }
  for (const auto pair : owned_by(viewer)) mark(static_cast<std::uint32_t>(pair), own_weight);
  log.players().without(left_out).for_each([&](PlayerId player) { mark(log.entry_of_player(player), roster_weight); });
  mark(entries - 1, roster_weight);

  seen_.clear();
  marked_.drain([this](std::uint32_t entry) {
    seen_.emplace_back() = {entry, std::abs(weights_[entry]), weights_[entry] < 0};
  });
  return seen_;
}

}  // namespace tactus
