// A game whose names are keywords, clash once they are identifiers, or try to end a string.
#include <tactus/run.hpp>

namespace {

using tactus::Field;

class Awkward final : public tactus::Game {
 public:
  static constexpr std::string_view name = "1 \"awkward\"\\";

  static tactus::Schema schema() {
    const std::vector<Field> fields{Field::real("id"),
                                    Field::real("class"),
                                    Field::real("a_b"),
                                    Field::real("aB"),
                                    Field::real("3d"),
                                    Field::real("速度"),
                                    Field::real("\"); */\n\u2028{0}"),
                                    Field::real("to_string"),
                                    Field::real("thing"),
                                    Field::reference("entity_id"),
                                    Field::enumeration("vec2", {"int", "Int", "?", "vec2"}),
                                    Field::list("write", 2, {Field::text("write", 4), Field::real("at")})};
    return {
        .axes = {Field::integer("fire", -1, 1)},
        .buttons = {"fire"},
        .kinds =
            {{"thing", fields}, {"controls", {}}, {"player", {}}, {"thing event", {}}, {"system", {}}, {"tactus", {}}},
        .commands = {{"thing", fields}, {"empty", {}}},
        .events = {{"thing", fields}}};
  }

  explicit Awkward(const tactus::RoomSetup& /*setup*/) {}
  void step(tactus::Tick& /*tick*/) override {}
  void publish(tactus::Scene& scene) const override { scene.add(0, {1}).set(6, 2.5); }
};

}  // namespace

int main(int argc, char** argv) { return tactus::run<Awkward>(argc, argv); }
