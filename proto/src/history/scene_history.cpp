#include "history/scene_history.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_spare_scenes = 4;

// In order of tick. The other item is the neighbour's that would continue this one, if any does.
std::array<SceneInterpolator::Sample, 2> samples_of(const PackedScene& current, const PackedScene::Item& item,
                                                    const PackedScene& neighbour, const PackedScene::Item& other,
                                                    std::optional<PlayerId> viewer) noexcept {
  const SceneInterpolator::Sample own{current.tick(), current.state(item)};
  if (!other.continues(item) || (viewer && !neighbour.shows(other, *viewer))) return {own, own};
  const SceneInterpolator::Sample beside{neighbour.tick(), neighbour.state(other)};
  return neighbour.tick() <= current.tick() ? std::array{beside, own} : std::array{own, beside};
}

}  // namespace

void SceneHistory::add(std::int64_t tick, const Scene& scene, std::int64_t horizon) {
  for (; scenes_.size() > 1 && scenes_[1].tick() <= horizon; scenes_.pop_front()) recycle(scenes_.front());
  PackedScene packed;
  if (!spares_.empty()) {
    packed = std::move(spares_.back());
    spares_.pop_back();
  }
  packed.pack(*format_, tick, scene, show_by_);
  scenes_.push_back(std::move(packed));
}

const PackedScene* SceneHistory::at(std::int64_t tick) const noexcept {
  const auto index = scenes_.partition_point([&](const PackedScene& scene) { return scene.tick() < tick; });
  return index < scenes_.size() && scenes_[index].tick() == tick ? &scenes_[index] : nullptr;
}

void SceneHistory::drop_from(std::int64_t tick) {
  for (; !scenes_.empty() && newest_tick() >= tick; scenes_.pop_back()) recycle(scenes_.back());
}

void SceneHistory::recycle(PackedScene& scene) {
  if (spares_.size() < max_spare_scenes) spares_.push_back(std::move(scene));
}

void SceneHistory::interpolate(double tick, double overshoot, std::optional<PlayerId> viewer,
                               SceneInterpolator& interpolator) const {
  if (scenes_.empty()) {
    interpolator.begin();
    return interpolator.end();
  }
  const auto [current, neighbour] = scenes_for(tick, overshoot);
  interpolate(*current, *neighbour, tick, viewer, interpolator);
}

std::array<const PackedScene*, 2> SceneHistory::scenes_for(double& tick, double overshoot) const noexcept {
  tick = std::clamp(tick, static_cast<double>(scenes_.front().tick()), static_cast<double>(newest_tick()) + overshoot);
  const auto later =
      scenes_.partition_point([&](const PackedScene& scene) { return static_cast<double>(scene.tick()) <= tick; });
  return {&scenes_[later - 1], &scenes_[later == scenes_.size() ? std::max<std::size_t>(later, 2) - 2 : later]};
}

void SceneHistory::interpolate(const PackedScene& current, const PackedScene& neighbour, double tick,
                               std::optional<PlayerId> viewer, SceneInterpolator& interpolator) {
  interpolator.begin();
  auto other = neighbour.items().begin();
  for (const auto& item : current.items()) {
    if (viewer && !current.shows(item, *viewer)) continue;
    while (other->key < item.key) ++other;
    const auto [from, to] = samples_of(current, item, neighbour, *other, viewer);
    const bool with_owner_only = item.table->fields.has_owner_only() && (!viewer || current.is_owned_by(item, *viewer));
    interpolator.add(item, from, to, tick, SceneInterpolator::no_version, with_owner_only);
  }
  interpolator.end();
  interpolator.drop_orphans();
}

void SceneHistory::move_in_time(std::uint32_t index, double tick, double overshoot, PlayerId viewer,
                                SceneInterpolator& interpolator) const {
  if (scenes_.empty()) return;
  const auto [current, neighbour] = scenes_for(tick, overshoot);
  const auto at_or_after = [&](const PackedScene* scene) -> const PackedScene::Item& {
    return *std::ranges::lower_bound(scene->items(), make_key(Space::entity, index), {}, &PackedScene::Item::key);
  };
  const auto& item = at_or_after(current);
  if (item.key != make_key(Space::entity, index) || !current->shows(item, viewer)) return;
  const auto [from, to] = samples_of(*current, item, *neighbour, at_or_after(neighbour), viewer);
  interpolator.overlay(item, from, to, tick, /*with_owner_only=*/current->is_owned_by(item, viewer));
  interpolator.drop_orphans();
}

void SceneHistory::save(Writer& out, SceneChangeCoder* changes) const {
  out.write(static_cast<std::uint32_t>(scenes_.size()));
  const PackedScene none;
  for (std::size_t index = 0; index < scenes_.size(); ++index)
    changes != nullptr ? changes->save(out, index > 0 ? scenes_[index - 1] : none, scenes_[index])
                       : scenes_[index].save(out);
}

void SceneHistory::load(Reader& in, SceneChangeCoder* changes, std::size_t most_scenes) {
  std::uint32_t count = 0;
  in.read(count);
  // A scene without changes takes only a few bytes, however large it is.
  in.require(changes == nullptr || count <= most_scenes, "it has more past scenes than max_rewind needs");
  const PackedScene none;
  for (scenes_.clear(); count > 0; --count) {
    PackedScene scene;
    changes != nullptr ? changes->load(in, scenes_.empty() ? none : scenes_.back(), scene) : scene.load(in, *format_);
    in.require(scenes_.empty() || scene.tick() > newest_tick(), "the past scenes are not in order");
    scenes_.push_back(std::move(scene));
  }
}

}  // namespace tactus
