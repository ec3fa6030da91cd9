#include "tick_header.hpp"

namespace tactus {
namespace {

constexpr unsigned margin_order = 4;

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
  out.flag(header.late);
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
  header.late = in.flag();
  if (in.flag()) header.input_margin = unzigzag(in.golomb(margin_order));
  return header;
}

}  // namespace tactus
