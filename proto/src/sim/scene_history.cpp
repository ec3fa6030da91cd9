#include "sim/scene_history.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_spare_scenes = 4;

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
  tick = std::clamp(tick, static_cast<double>(scenes_.front().tick()), static_cast<double>(newest_tick()) + overshoot);
  const auto later =
      scenes_.partition_point([&](const PackedScene& scene) { return static_cast<double>(scene.tick()) <= tick; });
  interpolate(scenes_[later - 1], scenes_[later == scenes_.size() ? std::max<std::size_t>(later, 2) - 2 : later], tick,
              viewer, interpolator);
}

void SceneHistory::interpolate(const PackedScene& current, const PackedScene& neighbour, double tick,
                               std::optional<PlayerId> viewer, SceneInterpolator& interpolator) {
  interpolator.begin();
  const bool past_the_end = neighbour.tick() <= current.tick();
  const auto shows = [&](const PackedScene& scene, const auto& item) { return !viewer || scene.shows(item, *viewer); };

  auto other = neighbour.items().begin();
  for (const auto& item : current.items()) {
    if (!shows(current, item)) continue;
    while (other->key < item.key) ++other;
    const SceneInterpolator::Sample own{current.tick(), current.state(item)};
    const bool continues = other->continues(item) && shows(neighbour, *other);
    const auto beside = continues ? SceneInterpolator::Sample{neighbour.tick(), neighbour.state(*other)} : own;
    interpolator.add(item, past_the_end ? beside : own, past_the_end ? own : beside, tick);
  }
  interpolator.end();
}

void SceneHistory::save(Writer& out) const {
  out.write(static_cast<std::uint32_t>(scenes_.size()));
  for (std::size_t index = 0; index < scenes_.size(); ++index) scenes_[index].save(out);
}

void SceneHistory::load(Reader& in) {
  std::uint32_t count = 0;
  in.read(count);
  for (scenes_.clear(); count > 0; --count) {
    PackedScene scene;
    scene.load(in, *format_);
    in.require(scenes_.empty() || scene.tick() > newest_tick(), "the past scenes are not in order");
    scenes_.push_back(std::move(scene));
  }
}

}  // namespace tactus
