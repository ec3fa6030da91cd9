#pragma once

#include <tactus/harness.hpp>

namespace tactus {

// As HarnessPlayer::set_link, for one direction alone. The player must be a harness's.
void set_link_one_way(HarnessPlayer& player, Direction direction, const Link& link) noexcept;

}  // namespace tactus
