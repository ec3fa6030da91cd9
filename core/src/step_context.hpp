#pragma once

#include <array>
#include <vector>

#include <tactus/game_metric.hpp>

#include "message/message_table.hpp"
#include "past.hpp"
#include "step_output.hpp"
#include "tempo.hpp"

namespace tactus {

// Times a game's spans. Only a server has one.
class Profiler {
 public:
  [[nodiscard]] virtual TimePoint begin_span() = 0;
  virtual void end_span(std::string_view name, TimePoint began) = 0;

 protected:
  ~Profiler() = default;
};

// By position among the game's metrics.
using Measures = std::array<double, max_game_metrics>;

// What a Tick works with, besides its frame.
struct StepContext {
  Rate rate;
  std::vector<GameMetric::Type> metrics;
  bool has_work = false;
  bool can_save = false;
  bool may_pause = false;
  bool may_change_speed = false;
  Past* past = nullptr;
  Profiler* profiler = nullptr;
  std::unique_ptr<const MessageTable> events;  // null if the schema has none

  Tempo tempo;       // of the latest step
  Tempo next_tempo;  // as that step left it
  StepOutput output;
  Measures counted{};  // in the latest step
  Measures gauges{};
};

}  // namespace tactus
