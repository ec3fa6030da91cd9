#include <tactus/frame_pacer.hpp>

#include "c/c_handles.hpp"

namespace tactus::c {
namespace {

struct OwnedPacer {
  static constexpr HandleType handle_type{"pacer"};

  explicit OwnedPacer(const PacerOptions& options) : pacer{options} {}

  HandleSlot slot;
  FramePacer pacer;
};

static_assert(static_cast<int>(PacerOptions::Stamps::noisy) == TACTUS_STAMPS_NOISY &&
              static_cast<int>(PacerOptions::Stamps::variable) == TACTUS_STAMPS_VARIABLE &&
              static_cast<int>(Pace::Action::update) == TACTUS_UPDATE &&
              static_cast<int>(Pace::Action::skip) == TACTUS_SKIP);

PacerOptions pacer_options(const tactus_pacer_options& given) {
  if (given.stamps < TACTUS_STAMPS_VSYNC || given.stamps > TACTUS_STAMPS_VARIABLE)
    throw std::invalid_argument{"stamps must be one of TACTUS_STAMPS_..."};
  return {.stamps = static_cast<PacerOptions::Stamps>(given.stamps),
          .late_limit = given_span(given.late_limit_seconds, "late_limit_seconds"),
          .max_fps = given.max_fps,
          .half_rate = given.half_rate != 0};
}

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_pacer_default_options(tactus_pacer_options* out) {
  return guarded([&] {
    const PacerOptions usual;
    Sized{out, "out"}.write({.stamps = static_cast<std::int32_t>(usual.stamps),
                             .late_limit_seconds = to_seconds(usual.late_limit),
                             .max_fps = usual.max_fps,
                             .half_rate = usual.half_rate});
  });
}

tactus_result tactus_pacer_create(const tactus_pacer_options* options, tactus_pacer** out) {
  return guarded([&] {
    create_owned<OwnedPacer>(out, [&] {
      return std::make_unique<OwnedPacer>(pacer_options(Sized{options, "options"}.read()));
    });
  });
}

tactus_result tactus_pacer_destroy(tactus_pacer* pacer) {
  return guarded([&] { delete &object_of<OwnedPacer>(pacer); });
}

tactus_result tactus_pacer_begin(tactus_pacer* pacer, int64_t stamp, int64_t now, tactus_pace* out) {
  return guarded([&] {
    const Sized filled{out, "out"};
    const auto pace = object_of<OwnedPacer>(pacer).pacer.begin(given_time(stamp), given_time(now));
    filled.write({.action = static_cast<std::int32_t>(pace.action),
                  .present = nanoseconds_of(pace.present),
                  .swap_after = nanoseconds_of(pace.swap_after),
                  .next_call = nanoseconds_of(pace.next_call),
                  .interval = pace.interval,
                  .dropped = pace.dropped});
  });
}

tactus_result tactus_pacer_end(tactus_pacer* pacer, int64_t now) {
  return guarded([&] { object_of<OwnedPacer>(pacer).pacer.end(given_time(now)); });
}

tactus_result tactus_pacer_status(const tactus_pacer* pacer, tactus_pacing* out) {
  return guarded([&] {
    const auto& asked = object_of<OwnedPacer>(pacer).pacer;
    Sized{out, "out"}.write({.at_half_rate = asked.at_half_rate(),
                             .refresh_period_seconds = to_seconds(asked.refresh_period()),
                             .dropped_frames = asked.dropped_frames()});
  });
}
