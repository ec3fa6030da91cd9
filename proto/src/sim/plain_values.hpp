#pragma once

#include "sim/state_layout.hpp"

namespace tactus {

// Any value that a game could save, as a saved state of one part.
class PlainValues {
 public:
  // Throws std::length_error past max_state_bytes.
  template <class Value>
  [[nodiscard]] static Buffer write(std::string_view part, const Value& value) {
    Buffer bytes;
    PartAppender appender{bytes};
    Writer out;
    out.begin(appender);
    out.part(part);
    out.write(value);
    out.end_part();
    return bytes;
  }

  // Throws std::runtime_error.
  template <class Value>
  [[nodiscard]] static Value read(std::string_view part, Bytes bytes) {
    Value value{};
    Reader in{bytes, nullptr};
    in.part(part);
    in.read(value);
    in.finish();
    return value;
  }
};

}  // namespace tactus
