#pragma once

#include "session/shard_context.hpp"
#include "step_context.hpp"

namespace tactus {

// Gives a game's spans to the flight recorder. One step cannot fill that with its own.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class SpanRecorder final : public Profiler {
 public:
  explicit SpanRecorder(Host& host) noexcept : host_{&host} {}

  void begin_step() noexcept { spans_left_ = max_spans_per_step; }

  TimePoint begin_span() override { return host_->now(); }
  void end_span(std::string_view name, TimePoint began) override {
    if (spans_left_ == 0) return;
    --spans_left_;
    host_->trace(
        {.kind = TraceRecord::Kind::span, .name = FixedName{name}, .start = began, .length = host_->now() - began});
  }

 private:
  static constexpr int max_spans_per_step = 64;

  Host* host_;
  int spans_left_ = 0;
};

}  // namespace tactus
