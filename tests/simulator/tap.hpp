#pragma once

#include <string>
#include <string_view>

#include <tactus/harness.hpp>

namespace tactus::simulator {

// Checks what is on the wire, and all that is encrypted for it. There is one at a time.
class Tap {
 public:
  explicit Tap(const Schema& schema);

  void see(Direction direction, std::string_view datagram, std::size_t max_bytes);

  std::string replayable;
};

}  // namespace tactus::simulator
