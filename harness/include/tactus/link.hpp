#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <tactus/time.hpp>

namespace tactus {

enum class Direction : std::uint8_t { to_server, to_client };

// A recorded link, in mahimahi's format. Each line is the millisecond at which 1,500 bytes may leave the link's queue.
// A chance that is not used is gone, and the recording repeats from its last line on.
class LinkTrace {
 public:
  // Reads STEM.up and STEM.down. Throws std::invalid_argument, which names the file and the line.
  [[nodiscard]] static LinkTrace read(const std::filesystem::path& stem);
  // The same from the text of those files.
  [[nodiscard]] static LinkTrace parse(std::string_view up, std::string_view down);

 private:
  friend class LinkModel;
  using Chances = std::shared_ptr<const std::vector<std::uint32_t>>;
  LinkTrace(Chances up, Chances down) noexcept : up_{std::move(up)}, down_{std::move(down)} {}

  Chances up_;
  Chances down_;
};

// A simulated network path. Each direction draws on its own, and jitter reorders.
struct Link {
  [[nodiscard]] static Link lan() noexcept;        // 1 ± 0.2 ms
  [[nodiscard]] static Link broadband() noexcept;  // 25 ± 5 ms, 1% loss
  [[nodiscard]] static Link wifi() noexcept;       // 40 ± 20 ms, 5% loss
  [[nodiscard]] static Link bad() noexcept;        // 100 ± 50 ms, 10% loss in bursts of 3
  [[nodiscard]] static Link cellular() noexcept;   // 20 ± 2 ms, and 4 silences a second
  // One of the five, by its name.
  [[nodiscard]] static std::optional<Link> named(std::string_view name) noexcept;

  Duration latency{};  // one way
  Duration jitter{};   // spread evenly to either side
  double loss = 0;
  double mean_burst = 1;  // datagrams lost in a row; at 1, losses are independent
  double duplication = 0;
  double corruption = 0;  // the share of datagrams that arrive with a bit flipped
  // If above 0, datagrams queue to leave at this rate, and those that would wait for longer than `queue` are dropped.
  double bytes_per_second = 0;
  Duration queue = std::chrono::milliseconds{300};

  // A silence holds all datagrams until it ends. Most are near 20 ms long, one in 20 is over 180 ms, and none over 2 s.
  double silences_per_second = 0;
  // If set, datagrams first wait for this recording's chances, in a queue that drops none. It plays from when the link
  // is given to a player, who keeps a copy of it.
  const LinkTrace* trace = nullptr;

  bool operator==(const Link&) const = default;
};

}  // namespace tactus
