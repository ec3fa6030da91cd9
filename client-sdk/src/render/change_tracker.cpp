#include "render/change_tracker.hpp"

#include <array>
#include <bit>
#include <utility>

#include "scene/scene_builder.hpp"

namespace tactus {

std::span<const Entity* const> Frame::spawned() const { return changes_->changes().spawned; }
std::span<const Entity* const> Frame::changed() const { return changes_->changes().changed; }
std::span<const Despawned> Frame::despawned() const { return changes_->changes().despawned; }

const Frame& ChangeTracker::follow(const Frame& frame) noexcept {
  is_compared_ = false;
  auto& given = frame_.emplace(frame);
  given.changes_ = this;
  return given;
}

const ChangeTracker::Changes& ChangeTracker::changes() {
  if (!frame_ || std::exchange(is_compared_, true)) return changes_;
  std::swap(earlier_, latest_);
  latest_.take(frame_->scene());
  changes_.spawned.clear();
  changes_.changed.clear();
  changes_.despawned.clear();

  const auto note_gone = [this](const Census::Entry& entry) {
    const auto [index, generation, kind] = entry.identity;
    changes_.despawned.push_back({{index, generation}, kind});
  };
  auto old = earlier_.entries.begin();
  const auto* entity = frame_->entities().data();
  for (const auto& entry : latest_.entries) {
    for (; old != earlier_.entries.end() && old->identity < entry.identity; ++old) note_gone(*old);
    if (old == earlier_.entries.end() || old->identity != entry.identity) {
      changes_.spawned.push_back(entity);
    } else if (earlier_.state_of(*old++) != latest_.state_of(entry)) {
      changes_.changed.push_back(entity);
    }
    ++entity;
  }
  std::for_each(old, earlier_.entries.end(), note_gone);
  return changes_;
}

void ChangeTracker::Census::take(const Scene& scene) {
  entries.clear();
  states.clear();
  const auto append = [this](auto value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    states.append(bytes.data(), bytes.size());
  };
  for (const auto& entity : scene.entities()) {
    const auto offset = states.size();
    append(entity.owner ? int{*entity.owner} : -1);
    append(entity.teleports);
    const auto& cells = SceneBuilder::layout(entity).cells;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (cells[cell].is_reference) append(SceneBuilder::seen_reference_in(entity, cell).has_value());
      if (cells[cell].is_number()) {
        append(SceneBuilder::cells(entity)[cell]);
      } else if (cells[cell].type == Cell::Type::rotation) {
        append(SceneBuilder::rotation_in(entity, cell));
      } else {
        append(SceneBuilder::text_in(entity, cell).size());
        states.append(SceneBuilder::text_in(entity, cell));
      }
    }
    entries.push_back({identity_of(entity), offset, states.size() - offset});
  }
}

}  // namespace tactus
