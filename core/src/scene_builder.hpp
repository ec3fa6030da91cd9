#pragma once

#include <tactus/scene.hpp>

namespace tactus {

// The part of filling a scene that belongs to Tactus and not to the game.
class SceneBuilder {
 public:
  // Keeps the scene's memory, so refilling it allocates nothing.
  static void clear(Scene& scene) { scene.clear(); }

  // Players must be added in order of id. The name is not copied.
  static RecordWriter add_player(Scene& scene, PlayerId id, std::string_view name, bool away) {
    return scene.add_player(id, name, away);
  }
};

}  // namespace tactus
