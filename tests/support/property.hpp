#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "transport/packet.hpp"

// For properties that RapidCheck draws cases for. It shrinks a failure to its smallest case.
namespace tactus::testing {

// The seed is fixed unless RC_PARAMS gives one.
template <class Property>
bool holds(Property property) {
  setenv("RC_PARAMS", "seed=1 max_success=200", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread
  return rc::check(property);
}

template <class Number = std::int64_t>
Number below(std::uint64_t bound) {
  return static_cast<Number>(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint64_t>(0, bound)));
}

inline bool coin() { return below(2) == 1; }
// Small ones as often as large ones.
inline std::int64_t up_to_bits(unsigned bits) { return below(std::uint64_t{1} << below<unsigned>(bits + 1)); }
inline std::string any_text() { return *rc::gen::string<std::string>(); }

inline Buffer any_bytes(std::size_t least = 0) {
  const auto text = any_text() + std::string(least, 'x');
  return {text.begin(), text.end()};
}

template <class Write>
Buffer written(Write write) {
  Buffer bytes(largest_datagram_bytes);
  BitWriter out{bytes};
  write(out);
  bytes.resize(out.finish().size());
  return bytes;
}

}  // namespace tactus::testing
