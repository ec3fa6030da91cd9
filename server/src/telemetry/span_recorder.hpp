#pragma once

#include "host/time_source.hpp"
#include "step_context.hpp"
#include "telemetry/telemetry.hpp"

namespace tactus {

// Gives a game's spans to the flight recorder. One step cannot fill that with its own.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class SpanRecorder final : public Profiler {
 public:
  SpanRecorder(TimeSource& time, Telemetry& telemetry) noexcept : time_{&time}, telemetry_{&telemetry} {}

  void begin_step() noexcept { spans_left_ = max_spans_per_step; }

  TimePoint begin_span() override { return time_->now(); }
  void end_span(std::string_view name, TimePoint began) override {
    if (spans_left_ == 0) return;
    --spans_left_;
    telemetry_->trace(
        {.kind = TraceRecord::Kind::span, .name = FixedName{name}, .start = began, .length = time_->now() - began});
  }

 private:
  static constexpr int max_spans_per_step = 64;

  TimeSource* time_;
  Telemetry* telemetry_;
  int spans_left_ = 0;
};

}  // namespace tactus
