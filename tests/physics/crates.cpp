// Players shove a heap of crates about, on Box2D.
#include <box2d/box2d.h>

#include <map>

#include <tactus/run.hpp>

namespace {

constexpr float side = 20;
constexpr float half_crate = 0.5F;
constexpr float shove = 40;
constexpr float jump_speed = 8;

// Box2D keeps more than it lets a game read: its contacts, their impulses, and their order. So the game's state is its
// own list of bodies, and each step makes a world from that. With the option keep_world it does not, which `check` must
// find.
class Crates final : public tactus::Game {
 public:
  static constexpr std::string_view name = "crates";
  static constexpr bool loads_in_place = true;

  static tactus::Schema schema() {
    using tactus::Field;
    return {.axes = {Field::scalar("right", -1, 1, 0.25)},
            .buttons = {"jump"},
            .kinds = {{"crate",
                       {Field::scalar("x", -5, 25, 0.01), Field::scalar("y", -5, 100, 0.01), Field::angle("angle")}}}};
  }

  static std::vector<tactus::GameOption> options() {
    return {tactus::GameOption::integer("keep_world", 0, 0, 1, "Keep Box2D's world from step to step")};
  }

  explicit Crates(const tactus::RoomSetup& setup) : keeps_world_{setup.options.integer("keep_world") == 1} {
    for (std::uint32_t count = 0; count < 24; ++count) {
      const auto row = count / 6;
      bodies_[first_crate + count] = {.x = 6 + 1.2F * static_cast<float>(count % 6) + 0.3F * static_cast<float>(row),
                                      .y = 1 + 1.1F * static_cast<float>(row)};
    }
  }

  void step(tactus::Tick& tick) override {
    for (const auto& leave : tick.leaves()) bodies_.erase(leave.player);
    for (const auto& join : tick.joins())
      bodies_[join.player] = {.x = 1 + static_cast<float>(join.player % 16), .y = 8};
    if (!world_ || !keeps_world_ || !tick.joins().empty() || !tick.leaves().empty()) make_world();

    for (const auto& input : tick.inputs()) {
      auto* body = handles_.at(input.player);
      body->ApplyForceToCenter({shove * static_cast<float>(input.axes[0]), 0}, true);
      if (input.presses[0] > 0) body->SetLinearVelocity({body->GetLinearVelocity().x, jump_speed});
    }
    world_->Step(static_cast<float>(tick.seconds()), 8, 3);
    for (const auto& [id, body] : handles_) {
      bodies_[id] = {body->GetPosition().x,       body->GetPosition().y,       body->GetAngle(),
                     body->GetLinearVelocity().x, body->GetLinearVelocity().y, body->GetAngularVelocity()};
    }
  }

  void publish(tactus::Scene& scene) const override {
    for (const auto& [id, body] : bodies_) scene.add(0, {id}).set(0, body.x).set(1, body.y).set(2, body.angle);
  }

  void save(tactus::Writer& out) const override {
    out.part("bodies");
    out.write(bodies_);
  }

  void load(tactus::Reader& in) override {
    in.part("bodies");
    in.read(bodies_);
    world_.reset();
  }

 private:
  static constexpr std::uint32_t first_crate = tactus::max_room_size;

  struct Body {
    static auto members(auto& self) {
      return std::tie(self.x, self.y, self.angle, self.speed_x, self.speed_y, self.spin);
    }

    float x = 0;
    float y = 0;
    float angle = 0;
    float speed_x = 0;
    float speed_y = 0;
    float spin = 0;
  };

  void make_world() {
    world_ = std::make_unique<b2World>(b2Vec2{0, -10});
    const std::array<b2Vec2, 4> corners{{{0, 0}, {0, 3 * side}, {side, 3 * side}, {side, 0}}};
    b2ChainShape walls;
    walls.CreateLoop(corners.data(), corners.size());
    const b2BodyDef ground;
    world_->CreateBody(&ground)->CreateFixture(&walls, 0);

    b2PolygonShape box;
    box.SetAsBox(half_crate, half_crate);
    handles_.clear();
    for (const auto& [id, body] : bodies_) {
      b2BodyDef made;
      made.type = b2_dynamicBody;
      made.position = {body.x, body.y};
      made.angle = body.angle;
      made.linearVelocity = {body.speed_x, body.speed_y};
      made.angularVelocity = body.spin;
      (handles_[id] = world_->CreateBody(&made))->CreateFixture(&box, 1);
    }
  }

  bool keeps_world_;
  std::map<std::uint32_t, Body> bodies_;
  std::unique_ptr<b2World> world_;
  std::map<std::uint32_t, b2Body*> handles_;
};

}  // namespace

int main(int argc, char** argv) { return tactus::run<Crates>(argc, argv); }
