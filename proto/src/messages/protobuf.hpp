#pragma once

#include <control.pb.h>

#include <cstdint>

#include "messages/goodbye.hpp"
#include "util/bytes.hpp"

namespace tactus {

// What the messages of control.proto share. Only their source files include it, so the rest of Tactus sees plain
// structs that were validated as they were decoded.

// Ticks and sequence numbers begin below this, which leaves them centuries inside max_value_bits.
inline constexpr std::uint64_t max_start = std::uint64_t{1} << 48U;

[[nodiscard]] inline Buffer serialise(const google::protobuf::MessageLite& message) {
  Buffer bytes(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(bytes.data());
  return bytes;
}

[[nodiscard]] inline bool parse(google::protobuf::MessageLite& message, Bytes bytes) {
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

// A goodbye is also part of a join's reply.
void to_wire(const Goodbye& goodbye, wire::Goodbye& out);
[[nodiscard]] Goodbye from_wire(const wire::Goodbye& in);

}  // namespace tactus
