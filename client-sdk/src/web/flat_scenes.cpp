#include "web/flat_scenes.hpp"

namespace tactus {
namespace {

std::vector<FlatLayout> layouts_of(const std::vector<Kind>& kinds) {
  std::vector<FlatLayout> layouts;
  layouts.reserve(kinds.size());
  for (const auto& kind : kinds) layouts.emplace_back(kind.fields);
  return layouts;
}

template <class... Numbers>
void add_numbers(FlatImage& image, Numbers... numbers) {
  image.add({static_cast<double>(numbers)...});
}

}  // namespace

FlatScenes::FlatScenes(const Schema& schema)
    : schema_{&schema},
      room_{schema.room},
      player_{schema.player},
      kinds_{layouts_of(schema.kinds)},
      commands_{layouts_of(schema.commands)},
      events_{layouts_of(schema.events)},
      decoder_{schema.events} {}

void FlatScenes::add_scene(FlatImage& image, const Scene& scene, std::optional<PlayerId> owner,
                           std::span<const Entity* const> changed) const {
  image.add_record(room_, scene.room());
  add_numbers(image, scene.players().size());
  for (const auto& player : scene.players()) {
    add_numbers(image, player.id, player.away);
    image.add_text(player.name);
    image.add_record(player_, player);
  }

  const auto count_cell = image.cells.size();
  add_numbers(image, 0);
  for (const auto& entity : scene.entities()) {
    if (owner && entity.owner != owner) continue;
    const bool has_changed = !changed.empty() && changed.front() == &entity;
    if (has_changed) changed = changed.subspan(1);
    add_numbers(image, entity.id.index, entity.id.generation, entity.kind, entity.owner ? *entity.owner : -1,
                entity.teleports, has_changed);
    image.add_record(kinds_[entity.kind], entity);
    ++image.cells[count_cell];
  }
}

void FlatScenes::add_frame(FlatImage& image, const Frame& frame, TimePoint present) {
  add_numbers(image, frame.render_tick(), frame.newest_tick(), frame.verified_tick(), frame.starved(), frame.paused(),
              1000 * to_seconds(frame.delay()), frame.speed(), 1000 * to_seconds(present.time_since_epoch()));
  add_scene(image, frame.scene(), std::nullopt, frame.changed());
  for (const auto events : {frame.events(), frame.confirmed_events(), frame.cancelled_events()})
    add_events(image, events);
  add_numbers(image, frame.effects().size());
  for (const auto& effect : frame.effects()) {
    add_numbers(image, effect.number);
    image.add_text(effect.name);
    image.add_text(effect.data);
  }
  add_numbers(image, frame.chat().size());
  for (const auto& message : frame.chat()) {
    add_numbers(image, message.from, message.to ? *message.to : -1, message.channel);
    image.add_text(message.text);
  }
}

// Each has its tick, its bytes, and its kind or -1, which its fields follow.
void FlatScenes::add_events(FlatImage& image, std::span<const Event> events) {
  add_numbers(image, events.size());
  for (const auto& event : events) {
    add_numbers(image, event.tick);
    image.add_text(event.data);
    const auto* decoded = decoder_.decode(event.data);
    const auto kind = decoded != nullptr ? find_named(schema_->events, decoded->kind->name) : std::nullopt;
    add_numbers(image, kind ? static_cast<double>(*kind) : -1);
    if (kind) image.add_record(events_[*kind], *decoded);
  }
}

}  // namespace tactus
