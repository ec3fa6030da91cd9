#pragma once

#include <numbers>

#include <tactus/game.hpp>

namespace tactus::testing {

enum class Colour : std::uint8_t { red, green, blue };

struct Stack {
  static auto fields(auto& self) {
    return std::tuple{field::enumeration("colour", self.colour, "red", "green", "blue"),
                      field::integer("count", self.count, 1, 99), field::text("note", self.note, 6)};
  }
  bool operator==(const Stack&) const = default;

  Colour colour = Colour::red;
  int count = 1;
  std::string note;
};

// It has a field of every type that both an entity and a message can have.
struct Everything {
  static constexpr std::string_view name = "everything";
  static auto fields(auto& self) {
    return std::tuple{field::vector("place", self.place, -64, 64, 0.25),
                      field::vector("far", self.far),
                      field::scalar("share", self.share, 0, 1, 0.125),
                      field::real("mass", self.mass),
                      field::angle("heading", self.heading, 4),
                      field::rotation("spin", self.spin),
                      field::integer("level", self.level),
                      field::boolean("lit", self.lit),
                      field::enumeration("colour", self.colour, "red", "green", "blue"),
                      field::text("label", self.label, 8),
                      field::bytes("blob", self.blob, 9),
                      field::reference("target", self.target),
                      field::list("stacks", self.stacks, 3),
                      field::list("laps", self.laps, 4, [](auto& lap) { return field::real("seconds", lap); })};
  }

  // Each value is one that the wire carries exactly.
  static Everything sample() {
    return {.place = {1.25, -2, 63.75},
            .far = {-0x1p100, 0.5},
            .share = 0.375F,
            .mass = 1.5e9F,
            .heading = std::numbers::pi,
            .spin = {0, 1, 0, 0},
            .level = -30'000,
            .lit = true,
            .colour = Colour::blue,
            .label = "naïve",
            .blob = {0, 255, 0, 7, 0},
            .target = EntityId{7, 2},
            .stacks = {{Colour::green, 99, "a"}, {Colour::red, 1, ""}},
            .laps = {0, -3.5}};
  }

  bool operator==(const Everything& other) const {
    const auto all = [](const Everything& one) {
      return std::tie(one.place, one.far, one.share, one.mass, one.heading, one.spin.x, one.spin.y, one.spin.z,
                      one.spin.w, one.level, one.lit, one.colour, one.label, one.blob, one.target, one.stacks,
                      one.laps);
    };
    return all(*this) == all(other);
  }

  Vector3 place;
  Vector2 far;
  float share = 0;
  float mass = 0;
  double heading = 0;
  Rotation spin;
  std::int16_t level = 0;
  bool lit = false;
  Colour colour = Colour::red;
  std::string label;
  std::vector<std::uint8_t> blob;
  std::optional<EntityId> target;
  std::vector<Stack> stacks;
  std::vector<double> laps;
};

// What can ride on another, and has a secret.
struct Rider {
  static constexpr std::string_view name = "rider";
  static auto fields(auto& self) {
    return std::tuple{field::vector("position", self.position, -1000, 1000, 0.001),
                      field::angle("heading", self.heading), field::parent("mount", self.mount),
                      field::integer("gold", self.gold).owner_only()};
  }

  Vector2 position;
  double heading = 0;
  std::optional<EntityId> mount;
  std::uint32_t gold = 0;
};

}  // namespace tactus::testing
