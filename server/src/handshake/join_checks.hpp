#pragma once

#include <chrono>
#include <optional>

#include "messages/join.hpp"
#include "settings/settings.hpp"

namespace tactus {

using WallTime = std::chrono::system_clock::time_point;

// Each gives the refusal, if there is one: the first for what the backend said, and the second for what the client is.
// A room that has come from another server also takes the audience of the one that it opened on.
[[nodiscard]] std::optional<Goodbye> check_claims(const Settings& settings, const Claims& claims, WallTime now,
                                                  const std::optional<std::string>& first_audience = {});
[[nodiscard]] std::optional<Goodbye> check_request(const Settings& settings, const JoinRequest& request);

// As JavaScript's Date.now() gives them. In seconds it would be after the year 5000.
[[nodiscard]] constexpr bool seems_to_be_in_milliseconds(double since_1970) noexcept { return since_1970 >= 1e11; }

}  // namespace tactus
