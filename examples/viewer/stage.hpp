#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <tactus/client.hpp>

#include "canvas.hpp"

namespace viewer {

// Draws any game from above, going by the names and types in its schema.
class Stage {
 public:
  // The match must outlive it.
  explicit Stage(const tactus::Match& match);

  // Fills a square at the left of the canvas, as high as the canvas is.
  void draw(Canvas& canvas, const tactus::Frame& frame, tactus::TimePoint present);
  // Above 1, the view follows the player's own entity.
  void zoom_by(double factor) noexcept;

  // Where the player's own entity was drawn.
  [[nodiscard]] const std::optional<Vector>& own_place() const noexcept { return own_place_; }
  // The latest events that were not drawn, and the latest chat, oldest first.
  [[nodiscard]] const std::deque<std::string>& messages() const noexcept { return messages_; }

 private:
  // Which of a kind's fields are what.
  struct Look {
    bool has_vector = false;
    std::optional<std::size_t> x, y, heading, radius, health;
  };

  struct Tracer {
    Vector from;
    Vector to;
    tactus::TimePoint shown;
  };

  [[nodiscard]] std::optional<Vector> place_of(const tactus::Entity& entity) const;
  [[nodiscard]] Vector on_screen(Vector place) const noexcept { return (place - centre_) * scale_ + middle_; }
  void aim_camera(const tactus::Frame& frame, double side);
  void draw_entity(Canvas& canvas, const tactus::Entity& entity) const;
  void read_event(std::string_view data, tactus::TimePoint present);
  void list(std::string message);

  const tactus::Match* match_;
  tactus::MessageDecoder events_;
  std::vector<Look> looks_;
  std::optional<Vector> low_;  // the corners of all that has been seen
  Vector high_;
  double zoom_ = 1;
  Vector centre_;
  Vector middle_;
  double scale_ = 1;
  std::optional<Vector> own_place_;
  std::deque<Tracer> tracers_;
  std::deque<std::string> messages_;
};

}  // namespace viewer
