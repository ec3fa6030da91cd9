#include <tactus/playback.hpp>

#include "c/c_frame.hpp"
#include "c/c_library.hpp"
#include "c/c_schema.hpp"

namespace tactus::c {
namespace {

struct OwnedPlayback {
  static constexpr HandleType handle_type{"playback"};

  explicit OwnedPlayback(std::string_view path) : playback{std::u8string{path.begin(), path.end()}, needed_games()} {}

  HandleSlot slot;
  Playback playback;
  LentSchema schema{playback.match()};
  LentScene frame;
};

// What Playback throws of a file or its game is no fault of the library's.
template <class Body>
decltype(auto) blaming_the_recording(Body body) try {
  return body();
} catch (const Failure&) {
  throw;
} catch (const std::runtime_error& error) {
  throw Failure{TACTUS_ERROR_RECORDING, error.what()};
}

}  // namespace
}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_playback_create(const char* path, tactus_playback** out) {
  return guarded([&] {
    create_owned<OwnedPlayback>(out, [&] {
      return blaming_the_recording([&] { return std::make_unique<OwnedPlayback>(present(path, "path")); });
    });
  });
}

tactus_result tactus_playback_destroy(tactus_playback* playback) {
  return guarded([&] { delete &object_of<OwnedPlayback>(playback); });
}

tactus_result tactus_playback_frame(tactus_playback* playback, double tick, tactus_frame* out) {
  return guarded([&] {
    auto& owned = object_of<OwnedPlayback>(playback);
    blaming_the_recording([&] {
      lend_frame(
          owned.frame, {out, "out"}, [&]() -> auto& { return owned.playback.frame(tick); });
    });
  });
}

tactus_result tactus_playback_match(const tactus_playback* playback, tactus_match* out) {
  return guarded([&] { Sized{out, "out"}.write(object_of<OwnedPlayback>(playback).schema.describe_match()); });
}

tactus_result tactus_playback_recording(const tactus_playback* playback, tactus_recording* out) {
  return guarded([&] {
    const auto& asked = object_of<OwnedPlayback>(playback).playback;
    const auto& [reason, text] = asked.ending();
    Sized{out, "out"}.write({.reason = static_cast<std::int32_t>(reason),
                             .reason_name = bytes_of(name_of(reason)),
                             .reason_phrase = bytes_of(describe(reason)),
                             .reason_text = bytes_of(text),
                             .first_tick = asked.first_tick(),
                             .last_tick = asked.last_tick()});
  });
}
