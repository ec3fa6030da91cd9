#include "packets/tick_header.hpp"

#include <algorithm>

namespace tactus {
namespace {

constexpr unsigned margin_order = 4;
constexpr unsigned lateness_order = 8;
constexpr Duration lateness_unit = std::chrono::microseconds{100};
constexpr std::int64_t max_lateness_units = std::chrono::hours{1} / lateness_unit;

}  // namespace

// The whole tick goes with the skipped time, so that a client who may have lost count of one gets both.
void write_tick_header(BitWriter& out, const TickHeader& header) noexcept {
  if (out.flag(header.skipped.has_value())) {
    out.count(header.tick, 16);
    out.count(header.skipped->lost, 0);
    out.count(header.skipped->paused, 0);
  } else {
    out.bits(static_cast<std::uint64_t>(header.tick), 16);
  }
  if (out.flag(header.late.has_value())) {
    out.count(std::clamp<std::int64_t>(*header.late / lateness_unit, 0, max_lateness_units), lateness_order);
  }
  if (out.flag(header.input_margin.has_value())) out.golomb(zigzag(*header.input_margin), margin_order);
}

TickHeader read_tick_header(BitReader& in, std::int64_t near_tick) noexcept {
  TickHeader header;
  if (in.flag()) {
    header.tick = in.count(16);
    header.skipped = SkippedTime{.lost = in.count(0), .paused = in.count(0)};
  } else {
    header.tick = expand(in.bits(16), 16, near_tick);
  }
  if (in.flag()) header.late = std::min(in.count(lateness_order), max_lateness_units) * lateness_unit;
  if (in.flag()) header.input_margin = unzigzag(in.golomb(margin_order));
  return header;
}

}  // namespace tactus
