#include "panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "palette.hpp"

namespace viewer {
namespace {

using namespace std::chrono_literals;

constexpr auto sample_interval = 100ms;
constexpr std::size_t max_samples = 150;
// One red frame would be too short to see.
constexpr auto alarm_time = 150ms;
constexpr double alarm_width = 6;
constexpr double padding = 16;
constexpr double row_height = 14;
constexpr double graph_height = 110;
constexpr std::size_t max_score_columns = 4;

double milliseconds(tactus::Duration span) { return 1000 * tactus::to_seconds(span); }

// Writes lines down the panel.
struct Column {
  void write(std::string_view words, Colour colour) {
    canvas.text(at, words, colour);
    at.y += row_height;
  }

  Canvas& canvas;
  Vector at;
};

void draw_players(Column& column, const Readings& readings, double bottom) {
  const auto& fields = readings.match.schema.player;
  const auto row = [&](std::string_view name, auto cell) {
    // Names often differ only at the end.
    auto text = name.size() <= 12 ? fmt::format("{:<12}", name)
                                  : fmt::format("{}~{}", name.substr(0, 8), name.substr(name.size() - 3));
    for (std::size_t index = 0; index < std::min(fields.size(), max_score_columns); ++index) {
      if (fields[index].type == tactus::Field::Type::integer) text += fmt::format("{:>7}", cell(index).substr(0, 6));
    }
    return text;
  };
  column.write(row("player", [&](std::size_t index) { return fields[index].name; }), palette::dim);
  for (const auto& player : readings.frame.players()) {
    if (column.at.y + row_height > bottom) break;
    const auto colour = palette::of_player(player.id, readings.match.player);
    column.write(row(fmt::format("{} {}", player.id, player.name),
                     [&](std::size_t index) { return std::to_string(player.integer(index)); }),
                 player.away ? colour.faded(0.4) : colour);
  }
  column.at.y += row_height;
  for (const auto& message : readings.messages) {
    if (column.at.y + row_height <= bottom) column.write(message, palette::dim);
  }
}

std::string speed_text(const tactus::Frame& frame) {
  if (frame.paused()) return ", paused";
  return std::abs(frame.speed() - 1) > 0.01 ? fmt::format(", {:.0f}% speed", 100 * frame.speed()) : "";
}

void draw_border(Canvas& canvas) {
  const auto [width, height] = canvas.size();
  for (const double top : {0.0, height - alarm_width}) canvas.box({0, top}, {width, alarm_width}, palette::alarm);
  for (const double left : {0.0, width - alarm_width}) canvas.box({left, 0}, {alarm_width, height}, palette::alarm);
}

}  // namespace

void Panel::sample(const Readings& readings) {
  if (readings.frame.starved()) ++starved_frames_;
  if (readings.pace.present < next_sample_) return;
  next_sample_ = readings.pace.present + sample_interval;
  const auto lost = readings.network->server_lost;
  if (samples_.size() == max_samples) samples_.pop_front();
  samples_.push_back({milliseconds(readings.frame.delay()), milliseconds(readings.network->round_trip),
                      milliseconds(lost - lost_so_far_), milliseconds(readings.network->rollback_depth),
                      static_cast<double>(readings.network->resimulated_steps - resimulated_so_far_)});
  lost_so_far_ = lost;
  resimulated_so_far_ = readings.network->resimulated_steps;
}

void Panel::draw(Canvas& canvas, const Readings& readings) {
  const auto [width, height] = canvas.size();
  const auto left = std::min(height, width - panel_width);
  canvas.box({left, 0}, {width - left, height}, palette::panel);

  const auto& [match, frame, network, pacer, pace, messages, help] = readings;
  Column top{canvas, {left + padding, padding}};
  top.write(fmt::format("{} in {}", match.game, match.room), palette::ink);
  top.write(fmt::format("tick {:.0f}, {}{}", std::floor(frame.render_tick()),
                        network == nullptr                     ? "recorded"
                        : match.mode == tactus::Mode::lockstep ? "lockstep"
                                                               : "snapshots",
                        speed_text(frame)),
            palette::dim);
  top.at.y += row_height;

  Column bottom{canvas, {left + padding, height - padding - 4 * row_height}};
  const bool rolls_back = network != nullptr && (network->rollback_depth > 0ms || network->resimulated_steps > 0);
  const bool mispredicts = network != nullptr && !rolls_back && network->mispredictions > 0;
  const int network_rows = 6 + (rolls_back ? 3 : 0) + (mispredicts ? 2 : 0);
  if (network != nullptr) bottom.at.y -= graph_height + network_rows * row_height;
  draw_players(top, readings, bottom.at.y);

  if (network != nullptr) {
    sample(readings);
    bottom.write(fmt::format("delay        {:.0f} ms", samples_.back().delay), palette::delay);
    bottom.write(fmt::format("round trip   {:.0f} ms", samples_.back().round_trip), palette::round_trip);
    bottom.write(fmt::format("loss up/down {:.0f}/{:.0f}%{}", 100 * network->loss_up, 100 * network->loss_down,
                             network->congested ? " congested" : ""),
                 palette::ink);
    bottom.write(fmt::format("server lost  {:.0f} ms", milliseconds(lost_so_far_)), palette::lost);
    if (rolls_back) {
      bottom.write(fmt::format("rollback     {:.0f} ms", samples_.back().rollback_depth), palette::rollback);
      bottom.write(fmt::format("steps again  {}", network->resimulated_steps), palette::rollback.faded(0.5));
    }
    if (rolls_back || mispredicts) bottom.write(fmt::format("mispredicted {}", network->mispredictions), palette::ink);
    if (mispredicts) {
      bottom.write(
          fmt::format("off by       {:.2f}, most {:.2f}", network->misprediction_size, network->max_misprediction_size),
          palette::dim);
    }
    draw_graph(canvas, bottom.at, {width - left - 2 * padding, graph_height});
    bottom.at.y += graph_height + row_height;
    bottom.write(fmt::format("starved frames  {}", starved_frames_), palette::ink);
  }
  const auto period = tactus::to_seconds(pacer.refresh_period()) * pace.interval;
  bottom.write(fmt::format("dropped frames  {}", pacer.dropped_frames()), palette::ink);
  bottom.write(
      fmt::format("frame rate      {:.1f}{}", period > 0 ? 1 / period : 0, pacer.at_half_rate() ? " (half)" : ""),
      palette::ink);
  bottom.at.y += row_height;
  bottom.write(help, palette::dim);

  if (pace.dropped > 0) alarm_until_ = pace.present + alarm_time;
  if (pace.present < alarm_until_) draw_border(canvas);
}

void Panel::draw_graph(Canvas& canvas, Vector corner, Vector extent) const {
  double highest = 0;
  for (const auto& one : samples_)
    highest = std::max({highest, one.delay, one.round_trip, one.lost, one.rollback_depth, one.resimulated});
  const auto top = 50 * std::floor(highest / 50 + 1.2);
  const auto point = [&](std::size_t index, double value) {
    const auto age = static_cast<double>(samples_.size() - 1 - index) / (max_samples - 1);
    return corner + Vector{extent.x * (1 - age), extent.y * (1 - std::max(value, 0.0) / top)};
  };

  canvas.box(corner, extent, palette::backdrop);
  canvas.box(corner + Vector{0, extent.y / 2}, {extent.x, 1}, palette::grid);
  for (std::size_t index = 1; index < samples_.size(); ++index) {
    const auto& [before, now] = std::pair{samples_[index - 1], samples_[index]};
    canvas.line(point(index, 0), point(index, now.resimulated), 2, palette::rollback.faded(0.5));
    canvas.line(point(index, 0), point(index, now.lost), 3, palette::lost);
    if (before.rollback_depth + now.rollback_depth > 0)
      canvas.line(point(index - 1, before.rollback_depth), point(index, now.rollback_depth), 2, palette::rollback);
    canvas.line(point(index - 1, before.round_trip), point(index, now.round_trip), 2, palette::round_trip);
    canvas.line(point(index - 1, before.delay), point(index, now.delay), 2, palette::delay);
  }
  canvas.text(corner + Vector{4, 4}, fmt::format("{:.0f} ms, over 15 s", top), palette::dim);
}

}  // namespace viewer
