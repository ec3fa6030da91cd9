// A game with 8 MB of state that does not compress, for the figures of a hand-over.
#include <tactus/random.hpp>
#include <tactus/run.hpp>

namespace {

class Hoard final : public tactus::Game {
 public:
  static constexpr std::string_view name = "hoard";
  static tactus::Schema schema() {
    return {.axes = {tactus::Field::scalar("dig", -1, 1, 0.01)}, .room = {tactus::Field::integer("dug", 0, 1'000'000)}};
  }

  explicit Hoard(const tactus::RoomSetup& setup) : map_(std::size_t{1} << 20U) {
    tactus::Random random{setup.seed};
    for (auto& word : map_) word = random.next();
  }

  void step(tactus::Tick& tick) override {
    for (const auto& input : tick.inputs()) dug_ += input.axes[0] > 0 ? 1 : 0;
    dug_ += static_cast<std::int64_t>(tick.commands().size());
  }
  void publish(tactus::Scene& scene) const override { scene.edit_room().set(0, static_cast<double>(dug_ % 1'000'000)); }

  void save(tactus::Writer& out) const override {
    if (out.part_if_changed("map", revision_)) out.write(map_);
    out.part("dug");
    out.write(dug_);
  }
  void load(tactus::Reader& in) override {
    if (in.part_if_changed("map", revision_)) in.read(map_);
    in.part("dug");
    in.read(dug_);
  }

 private:
  std::vector<std::uint64_t> map_;
  tactus::PartRevision revision_;
  std::int64_t dug_ = 0;
};

}  // namespace

int main(int argc, char** argv) { return tactus::run({tactus::GameType::of<Hoard>()}, argc, argv); }
