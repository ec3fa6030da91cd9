#pragma once

#include <deque>
#include <string>

#include <tactus/client.hpp>

#include "canvas.hpp"

namespace viewer {

inline constexpr double panel_width = 320;

// What the panel shows of one frame.
struct Readings {
  const tactus::Match& match;
  const tactus::Frame& frame;
  const tactus::ClientStats* network;  // null for a recording
  const tactus::FramePacer& pacer;
  const tactus::Pace& pace;
  const std::deque<std::string>& messages;
  std::string_view help;
};

// The right side of the window: the players, a graph of the connection, and the dropped frames.
class Panel {
 public:
  void draw(Canvas& canvas, const Readings& readings);

 private:
  // In milliseconds.
  struct Sample {
    double delay = 0;
    double round_trip = 0;
    double lost = 0;  // since the sample before
    double rollback_depth = 0;
    double resimulated = 0;  // in steps, since the sample before
  };

  void sample(const Readings& readings);
  void draw_graph(Canvas& canvas, Vector corner, Vector extent) const;

  std::deque<Sample> samples_;
  tactus::TimePoint next_sample_;
  tactus::Duration lost_so_far_{};
  std::uint64_t resimulated_so_far_ = 0;
  std::uint64_t starved_frames_ = 0;
  tactus::TimePoint alarm_until_;
};

}  // namespace viewer
