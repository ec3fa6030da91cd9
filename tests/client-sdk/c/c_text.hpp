#pragma once

#include <string_view>

#include <tactus/tactus.h>

namespace tactus::testing {

inline std::string_view text_of(tactus_bytes bytes) { return {bytes.data, bytes.size}; }

}  // namespace tactus::testing
