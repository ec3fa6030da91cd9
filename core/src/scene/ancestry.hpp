#pragma once

#include <vector>

#include <tactus/scene.hpp>

namespace tactus {

// Gives each child in a published scene what it takes from its ancestors: it is hidden from whoever cannot see one of
// them, and it has the place of the topmost. After that, nothing that picks who gets an entity knows of parents.
class Ancestry {
 public:
  // Throws std::invalid_argument, with the field's name, if parents form a cycle or too long a chain.
  void pass_down(Scene& scene);

 private:
  using Sighting = Scene::Sighting;

  // Fills the chain with the child and its ancestors. False if one of those is not in the scene.
  [[nodiscard]] bool trace(const Scene& scene, std::uint32_t child);
  void inherit_place(const Scene& scene);
  void inherit_audience(Scene& scene, bool is_whole);
  [[nodiscard]] static std::span<const Sighting> sightings_of(const Scene& scene, const Entity& entity) noexcept;
  void apply(Scene& scene);

  // All of these are places among the scene's entities.
  std::vector<std::uint32_t> children_;
  std::vector<std::uint32_t> by_index_;
  std::vector<std::uint32_t> chain_;
  std::vector<std::size_t> hidden_;  // by their ancestors

  std::vector<Sighting> sightings_;  // of those
  std::vector<Scene::Placed> placed_;
};

}  // namespace tactus
