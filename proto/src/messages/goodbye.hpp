#pragma once

#include <optional>
#include <string>

#include <tactus/reason.hpp>

#include "util/bytes.hpp"

namespace tactus {

// Why a join was refused or a session ended. It is also the last block of a recording.
struct Goodbye {
  Reason reason = Reason::none;
  std::string text;
};

[[nodiscard]] Buffer encode(const Goodbye& goodbye);
[[nodiscard]] std::optional<Goodbye> decode_goodbye(Bytes bytes);

}  // namespace tactus
