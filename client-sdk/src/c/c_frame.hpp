#pragma once

#include "c/c_scene.hpp"

namespace tactus::c {

// Lends the frame that `make` returns. Making one frees the last, so that goes stale first, even if `make` throws.
template <class Make>
const Frame& lend_frame(LentScene& lent, const Sized<tactus_frame>& out, Make make) {
  lent.end();
  const Frame& frame = make();
  lent.lend(frame);
  out.write({.own_entity = lent.position_of(frame.own_entity()),
             .scene = lent.handle(),
             .render_tick = frame.render_tick(),
             .newest_tick = frame.newest_tick(),
             .delay_seconds = to_seconds(frame.delay()),
             .speed = frame.speed(),
             .starved = frame.starved(),
             .verified_tick = frame.verified_tick(),
             .paused = frame.paused(),
             .event_count = count_of(frame.events()),
             .confirmed_event_count = count_of(frame.confirmed_events()),
             .cancelled_event_count = count_of(frame.cancelled_events()),
             .effect_count = count_of(frame.effects()),
             .chat_count = count_of(frame.chat())});
  return frame;
}

}  // namespace tactus::c
