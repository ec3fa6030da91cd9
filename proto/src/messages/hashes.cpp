#include "messages/hashes.hpp"

#include <algorithm>

#include "messages/protobuf.hpp"

namespace tactus {

Buffer encode(const Hashes& hashes) {
  wire::Hashes out;
  out.set_first_tick(static_cast<std::uint64_t>(hashes.first_tick));
  for (const auto& parts : hashes.ticks) out.mutable_parts()->Add(parts.begin(), parts.end());
  return serialise(out);
}

std::optional<Hashes> decode_hashes(Bytes bytes) {
  wire::Hashes in;
  if (bytes.size() > max_message_bytes || !parse(in, bytes) || in.first_tick() >= 2 * max_start) return std::nullopt;
  Hashes hashes{static_cast<std::int64_t>(in.first_tick())};
  constexpr auto stride = std::ssize(PartHashes{});
  for (auto next = in.parts().begin(); in.parts().end() - next >= stride; next += stride) {
    std::copy_n(next, stride, hashes.ticks.emplace_back().begin());
  }
  return hashes;
}

}  // namespace tactus
