#pragma once

#include <deque>

#include "history/packed_scene.hpp"

namespace tactus {

// Builds a scene for a moment between ticks, from quantised states on either side of it. One moment is much like the
// last, so each scene is written over the one before, and an entity that has not changed is left as it is.
class SceneInterpolator {
 public:
  struct Sample {
    std::int64_t tick = 0;
    Words state;
  };
  // The caller's name for one state of one entity. No other state may ever have it.
  using Version = std::uint64_t;
  static constexpr Version no_version = 0;

  // The schema must outlive it.
  explicit SceneInterpolator(const Schema& schema);

  // The game's, which says how far a velocity goes in a tick.
  void set_speed(double speed) noexcept { speed_ = speed; }

  // Between these two, add the entities, the players and the room. Keys must rise.
  void begin();
  void end();
  // A tick after both samples extrapolates. With a version, the samples must be that one state. Owner-only fields are
  // left blank, unless it is told otherwise.
  void add(const PackedScene::Item& item, const Sample& from, const Sample& to, double tick,
           Version version = no_version, bool with_owner_only = false);
  // After the end, sets the fields of the item's table anew, if the scene has that entity or player. Unless it is told
  // otherwise, these samples are its owner's, and count only while it has that owner.
  void overlay(const PackedScene::Item& item, const Sample& from, const Sample& to, double tick,
               bool with_owner_only = true);
  // Does the same as adding this version again, unless it returns false.
  [[nodiscard]] bool keep(Version version) noexcept {
    if (place_ == versions_.size() || versions_[place_] != version) return false;
    ++place_;
    return true;
  }

  [[nodiscard]] const Scene& scene() const noexcept { return scene_; }
  // Each changes one of that scene's entities, until the next is begun.
  RecordWriter edit(const Entity& entity);
  void set_teleports(const Entity& entity, std::uint8_t teleports) noexcept;
  // Both move the other entities. The first copies one of another scene, in the place of any with its index.
  const Entity& insert(const Entity& entity);
  void erase(const Entity& entity);
  // For a whole scene, as no child is ever shown without its parent.
  void drop_orphans();
  [[nodiscard]] bool is_rearranged() const noexcept { return is_rearranged_; }

 private:
  [[nodiscard]] static double fraction_at(const Table& table, const Sample& from, const Sample& to,
                                          double tick) noexcept;
  void blend(const Table& table, const Sample& from, const Sample& to, double fraction, const RecordWriter& out) const;
  RecordWriter add_entity(const PackedScene::Item& item, Words state, Version version);
  RecordWriter add_other(const PackedScene::Item& item, Words state);
  void drop_leftovers();
  void note_rearranged();
  Entity& touch(const Entity& entity) noexcept;

  Scene scene_;
  double speed_ = 1;
  bool has_parents_;
  std::vector<EntityId> orphans_;
  std::vector<Version> versions_;                       // of each entity
  std::size_t place_ = 0;                               // the entities from here on are left over from the last scene
  bool is_rearranged_ = false;                          // so the next scene cannot be written over it
  std::deque<std::array<char, max_name_bytes>> names_;  // a deque, so that growing moves none
};

}  // namespace tactus
