#include "stage.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "palette.hpp"
#include "panel.hpp"

namespace viewer {
namespace {

using tactus::Field;

constexpr double margin = 16;
constexpr double tracer_seconds = 0.25;
constexpr std::size_t max_tracers = 256;
constexpr std::size_t max_messages = 5;
constexpr std::array number_types{Field::Type::scalar, Field::Type::real, Field::Type::angle, Field::Type::integer};

std::optional<std::size_t> find_number(const std::vector<Field>& fields, std::string_view name) {
  const auto found = tactus::find_named(fields, name);
  const bool is_number = found && std::ranges::count(number_types, fields[*found].type) > 0;
  return is_number ? found : std::nullopt;
}

std::optional<std::size_t> find_typed(const std::vector<Field>& fields, Field::Type type, int skipped = 0) {
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (fields[index].type == type && skipped-- == 0) return index;
  }
  return std::nullopt;
}

}  // namespace

Stage::Stage(const tactus::Match& match) : match_{&match}, events_{match.schema.events} {
  for (const auto& [name, fields] : match.schema.kinds) {
    const bool named = find_number(fields, "x") && find_number(fields, "y");
    looks_.push_back({.has_vector = find_typed(fields, Field::Type::vector).has_value(),
                      .x = named ? find_number(fields, "x") : find_typed(fields, Field::Type::scalar),
                      .y = named ? find_number(fields, "y") : find_typed(fields, Field::Type::scalar, 1),
                      .heading = find_typed(fields, Field::Type::angle),
                      .radius = find_number(fields, "radius"),
                      .health = find_number(fields, "health")});
  }
}

void Stage::zoom_by(double factor) noexcept { zoom_ = std::clamp(zoom_ * factor, 1.0, 64.0); }

// With one coordinate only, each entity has a lane.
std::optional<Vector> Stage::place_of(const tactus::Entity& entity) const {
  const auto& look = looks_[entity.kind];
  if (look.has_vector) {
    const auto [x, y, z] = entity.world().position;
    return Vector{x, y};
  }
  if (!look.x) return std::nullopt;
  return Vector{entity.number(*look.x), look.y ? entity.number(*look.y) : entity.id.index};
}

void Stage::aim_camera(const tactus::Frame& frame, double side) {
  const auto include = [&](Vector place) {
    if (!low_) low_ = high_ = place;
    low_ = {std::min(low_->x, place.x), std::min(low_->y, place.y)};
    high_ = {std::max(high_.x, place.x), std::max(high_.y, place.y)};
  };
  if (const auto size = find_number(match_->schema.room, "size_m")) {
    include({});
    include(Vector{1, 1} * frame.room().number(*size));
  }
  for (const auto& entity : frame.entities()) {
    if (const auto place = place_of(entity)) include(*place);
  }

  const auto low = low_.value_or(Vector{});
  const auto own = frame.own_entity() != nullptr ? place_of(*frame.own_entity()) : std::nullopt;
  scale_ = zoom_ * (side - 2 * margin) / std::max({high_.x - low.x, high_.y - low.y, 1.0});
  centre_ = zoom_ > 1 && own ? *own : (low + high_) * 0.5;
  middle_ = Vector{side, side} * 0.5;
  own_place_ = own ? std::optional{on_screen(*own)} : std::nullopt;
}

void Stage::draw(Canvas& canvas, const tactus::Frame& frame, tactus::TimePoint present) {
  aim_camera(frame, std::min(canvas.size().y, canvas.size().x - panel_width));
  if (low_) canvas.box(on_screen(*low_), (high_ - *low_) * scale_, palette::ground);

  for (const auto& event : frame.events()) read_event(event.data, present);
  for (const auto& message : frame.chat()) list(std::to_string(message.from) + ": " + message.text);
  const auto life_left = [&](const Tracer& one) {
    return 1 - tactus::to_seconds(present - one.shown) / tracer_seconds;
  };
  while (!tracers_.empty() && (tracers_.size() > max_tracers || life_left(tracers_.front()) <= 0)) tracers_.pop_front();
  for (const auto& one : tracers_) {
    canvas.line(on_screen(one.from), on_screen(one.to), 2, palette::tracer.faded(std::min(life_left(one), 1.0)));
  }
  for (const auto& entity : frame.entities()) draw_entity(canvas, entity);
}

void Stage::draw_entity(Canvas& canvas, const tactus::Entity& entity) const {
  const auto place = place_of(entity);
  if (!place) return;
  const auto& look = looks_[entity.kind];
  const auto centre = on_screen(*place);
  const auto colour = entity.owner ? palette::of_player(*entity.owner, match_->player) : palette::of_kind(entity.kind);
  const auto radius = std::max(look.radius ? entity.number(*look.radius) * scale_ : scale_ * 0.6, 2.0);
  canvas.disc(centre, radius, colour);
  if (radius < 3) return;

  if (look.heading) {
    const auto heading = entity.parent() != nullptr ? entity.world().heading() : entity.number(*look.heading);
    canvas.line(centre, centre + Vector{std::cos(heading), std::sin(heading)} * (2 * radius), radius / 2.5, colour);
  }
  if (look.health) {
    const auto full = match_->schema.kinds[entity.kind].fields[*look.health].max;
    const auto share = full > 0 ? std::max(entity.number(*look.health) / full, 0.0) : 0;
    const auto corner = centre - Vector{1.5 * radius, 2 * radius + 4};
    canvas.box(corner, {3 * radius, 3}, palette::grid);
    canvas.box(corner, {3 * radius * share, 3}, palette::ink);
  }
}

void Stage::read_event(std::string_view data, tactus::TimePoint present) {
  const auto text = events_.describe(data).substr(0, 100);
  std::istringstream words{text};
  std::string first;
  Tracer tracer{.shown = present};
  if (words >> first >> tracer.from.x >> tracer.from.y >> tracer.to.x >> tracer.to.y && first == "line") {
    return tracers_.push_back(tracer);
  }
  list(text);
}

void Stage::list(std::string message) {
  if (messages_.size() == max_messages) messages_.pop_front();
  messages_.push_back(std::move(message));
}

}  // namespace viewer
