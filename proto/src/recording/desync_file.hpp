#pragma once

#include <map>

#include "messages/seating.hpp"

namespace tactus {

// What a lockstep client can tell of a desync: its own state where that began, and both states where it was repaired.
struct DesyncFile {
  Seating setup;
  // By tick.
  std::map<std::int64_t, Buffer> client_states;
  std::map<std::int64_t, Buffer> server_states;
};

[[nodiscard]] Buffer encode(const DesyncFile& desync);
// Throws std::runtime_error for damage, with the offset.
[[nodiscard]] DesyncFile decode_desync_file(Bytes file);

}  // namespace tactus
