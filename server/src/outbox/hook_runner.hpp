#pragma once

#include "settings/settings.hpp"
#include "telemetry/rate_limited_log.hpp"

namespace tactus {

// Logs a closed room or a desync, and calls its hook or that of a post. An exception from the hook is logged.
class HookRunner {
 public:
  HookRunner(const Settings& settings, RateLimitedLog& log) : options_{&settings.options}, log_{&log} {}

  void announce(const ClosedRoom& closed, TimePoint now) const;
  void announce(const Desync& desync, TimePoint now) const;
  void announce(const MatchPost& post, TimePoint now) const;

 private:
  template <class Hook, class Report>
  void call(const Hook& hook, const Report& report, TimePoint now) const;

  const ServerOptions* options_;
  RateLimitedLog* log_;
};

}  // namespace tactus
