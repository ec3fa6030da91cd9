#include "messages/report.hpp"

#include <algorithm>

#include <tactus/limits.hpp>

#include "messages/protobuf.hpp"

namespace tactus {
namespace {

std::uint32_t to_microseconds(Duration span) noexcept {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(span / std::chrono::microseconds{1}, 0, UINT32_MAX));
}

}  // namespace

Buffer encode(const Report& report) {
  wire::Report out;
  out.set_frames(report.frames);
  out.set_starved_frames(report.starved_frames);
  out.set_dropped_frames(report.dropped_frames);
  out.set_delay_us(to_microseconds(report.delay));
  out.set_round_trip_us(to_microseconds(report.round_trip));
  out.set_rollback_depth_us(to_microseconds(report.rollback_depth));
  out.set_resimulated_steps(report.resimulated_steps);
  out.set_mispredictions(report.mispredictions);
  out.set_long_history(report.long_history);
  return serialise(out);
}

std::optional<Report> decode_report(Bytes bytes) {
  wire::Report in;
  if (bytes.size() > max_message_bytes || !parse(in, bytes)) return std::nullopt;
  return Report{in.frames(),
                in.starved_frames(),
                in.dropped_frames(),
                std::chrono::microseconds{in.delay_us()},
                std::chrono::microseconds{in.round_trip_us()},
                std::chrono::microseconds{in.rollback_depth_us()},
                in.resimulated_steps(),
                in.mispredictions(),
                in.long_history()};
}

}  // namespace tactus
