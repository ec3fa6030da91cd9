#pragma once

#include <memory>

#include "messages/seating.hpp"
#include "render/event_queue.hpp"
#include "render/scene_source.hpp"

namespace tactus {

// Scenes from the server's snapshots, with the player's own entities predicted if the options have a way to.
// Both must outlive it.
[[nodiscard]] std::unique_ptr<SceneSource> make_snapshot_scenes(const Seating& seating, const ClientOptions& options,
                                                                Features features, EventQueue& events);

}  // namespace tactus
