#pragma once

#include <cstdint>
#include <optional>

#include <tactus/time.hpp>

#include "util/bytes.hpp"

namespace tactus {

// What a client has drawn since its previous report.
struct Report {
  std::uint32_t frames = 0;
  std::uint32_t starved_frames = 0;
  std::uint32_t dropped_frames = 0;
  Duration delay{};
  Duration round_trip{};
  Duration rollback_depth{};
  std::uint32_t resimulated_steps = 0;
  std::uint32_t mispredictions = 0;
  bool long_history = false;

  bool operator==(const Report&) const = default;
};

[[nodiscard]] Buffer encode(const Report& report);
[[nodiscard]] std::optional<Report> decode_report(Bytes bytes);

}  // namespace tactus
