#pragma once

#include "util/bits.hpp"

namespace tactus::fuzz {

// Not a std::exception, so that nothing which catches a parser's refusals catches this.
struct BrokenPromise {
  const char* what;
};

inline void require(bool holds, const char* promise) {
  if (!holds) throw BrokenPromise{promise};
}

// A fuzzer's input as a list of choices and chunks. Any bytes are a valid tape.
class Tape {
 public:
  explicit Tape(Bytes bytes) noexcept : in_{bytes} {}

  [[nodiscard]] bool has_more() const noexcept { return in_.bytes_left() > 0; }
  std::uint8_t byte() noexcept { return static_cast<std::uint8_t>(in_.bits(8)); }
  // The enum's last value is `count`.
  template <class Choice>
  Choice choose() noexcept {
    return static_cast<Choice>(byte() % static_cast<std::uint8_t>(Choice::count));
  }
  Bytes chunk() noexcept {
    const auto size = static_cast<std::size_t>(in_.bits(16));
    return in_.view(std::min(size, in_.bytes_left()));
  }
  Bytes rest() noexcept { return in_.rest(); }

 private:
  BitReader in_;
};

// Writes what a tape reads: a number or an enum as a byte, and bytes as a chunk.
template <class... Parts>
void record(Buffer& tape, const Parts&... parts) {
  const auto add = [&]<class Part>(const Part& part) {
    if constexpr (std::is_convertible_v<Part, Bytes>) {
      record(tape, part.size() / 256, part.size() % 256);
      for (const auto byte : part) tape.push_back(byte);
    } else {
      tape.push_back(static_cast<std::uint8_t>(part));
    }
  };
  (add(parts), ...);
}

template <class... Parts>
[[nodiscard]] Buffer tape_of(const Parts&... parts) {
  Buffer tape;
  record(tape, parts...);
  return tape;
}

}  // namespace tactus::fuzz
