#include <tactus/link.hpp>

namespace tactus {

using namespace std::chrono_literals;

Link Link::lan() noexcept { return {.latency = 1ms, .jitter = 200us}; }
Link Link::broadband() noexcept { return {.latency = 25ms, .jitter = 5ms, .loss = 0.01}; }
Link Link::wifi() noexcept { return {.latency = 40ms, .jitter = 20ms, .loss = 0.05}; }
Link Link::bad() noexcept { return {.latency = 100ms, .jitter = 50ms, .loss = 0.1, .mean_burst = 3}; }
Link Link::cellular() noexcept { return {.latency = 20ms, .jitter = 2ms, .silences_per_second = 4}; }

std::optional<Link> Link::named(std::string_view name) noexcept {
  if (name == "lan") return lan();
  if (name == "broadband") return broadband();
  if (name == "wifi") return wifi();
  if (name == "bad") return bad();
  if (name == "cellular") return cellular();
  return std::nullopt;
}

}  // namespace tactus
