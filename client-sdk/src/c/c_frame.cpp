#include "c/c_frame.hpp"

namespace tactus::c {
namespace {

LentScene& scene_in(const tactus_frame* frame) { return LentScene::of(Sized{frame, "frame"}.read().scene); }

std::span<const Event> events_in(const Frame& frame, std::int32_t list) {
  switch (list) {
    case TACTUS_SHOWN: return frame.events();
    case TACTUS_CONFIRMED: return frame.confirmed_events();
    case TACTUS_CANCELLED: return frame.cancelled_events();
    default: throw std::out_of_range{"a frame has no list of events " + std::to_string(list)};
  }
}

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

// Asking again writes the same values, so the arrays stay where they are.
tactus_result tactus_frame_changes(const tactus_frame* frame, tactus_changes* out) {
  return guarded([&] {
    const Sized filled{out, "out"};
    auto& lent = scene_in(frame);
    const auto list_positions = [&](std::span<const Entity* const> entities, std::vector<std::uint32_t>& positions) {
      positions.clear();
      for (const auto* entity : entities) positions.push_back(static_cast<std::uint32_t>(lent.position_of(entity)));
    };
    auto& lists = lent.scratch;
    list_positions(lent.frame().spawned(), lists.spawned);
    list_positions(lent.frame().changed(), lists.changed);
    lists.despawned.clear();
    for (const auto& [id, kind] : lent.frame().despawned())
      lists.despawned.push_back({id_of(id), static_cast<std::uint32_t>(kind)});
    filled.write({.spawned_count = count_of(lists.spawned),
                  .changed_count = count_of(lists.changed),
                  .despawned_count = count_of(lists.despawned),
                  .spawned = lists.spawned.data(),
                  .changed = lists.changed.data(),
                  .despawned = lists.despawned.data()});
  });
}

tactus_result tactus_frame_event(const tactus_frame* frame, int32_t list, uint32_t position, tactus_event* out) {
  return guarded([&] {
    const auto& event = item_of(events_in(scene_in(frame).frame(), list), position, "event");
    Sized{out, "out"}.write({.tick = event.tick, .data = bytes_of(event.data)});
  });
}

tactus_result tactus_frame_effect(const tactus_frame* frame, uint32_t position, tactus_effect* out) {
  return guarded([&] {
    const auto& effect = item_of(scene_in(frame).frame().effects(), position, "effect");
    Sized{out, "out"}.write({.number = effect.number, .name = bytes_of(effect.name), .data = bytes_of(effect.data)});
  });
}

tactus_result tactus_frame_chat(const tactus_frame* frame, uint32_t position, tactus_chat* out) {
  return guarded([&] {
    const auto& said = item_of(scene_in(frame).frame().chat(), position, "message");
    Sized{out, "out"}.write({.sender = said.from,
                             .recipient = player_number(said.to),
                             .channel = said.channel,
                             .text = bytes_of(said.text)});
  });
}
