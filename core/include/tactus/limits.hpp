#pragma once

#include <cstddef>

namespace tactus {

inline constexpr std::size_t max_axes = 16;
inline constexpr std::size_t max_buttons = 32;
inline constexpr std::size_t max_kinds = 256;
// The fields of one kind, of the room or of a player. docs/limits.md says what each type counts as.
inline constexpr std::size_t max_fields = 64;
inline constexpr std::size_t max_enumeration_names = 1024;
// An entity's parent, that one's parent, and so on.
inline constexpr std::size_t max_ancestors = 8;
inline constexpr std::size_t max_entities = 262'144;
// Calls of `Scene::show` for one scene.
inline constexpr std::size_t max_sightings = 4'194'304;
inline constexpr std::size_t max_room_size = 1000;
// The name of a player, a room, a save, a kind or a field; also the longest text field.
inline constexpr std::size_t max_name_bytes = 64;
// A command, an event, a match result, a job's request or result, or a message from or to the backend.
inline constexpr std::size_t max_message_bytes = 16'384;
inline constexpr std::size_t max_unreliable_event_bytes = 512;
inline constexpr std::size_t max_chat_bytes = 512;
// Of one room, at once.
inline constexpr std::size_t max_jobs = 64;
// Messages from the backend in one step, and posts to it.
inline constexpr std::size_t max_backend_messages_per_step = 16;
inline constexpr std::size_t max_posts_per_step = 16;
inline constexpr std::size_t max_saves_per_step = 16;
inline constexpr std::size_t max_game_metrics = 32;
// What a game's `save` may write.
inline constexpr std::size_t max_state_parts = 15;
inline constexpr std::size_t max_state_bytes = std::size_t{64} << 20U;

}  // namespace tactus
