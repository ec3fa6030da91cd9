#include <cstdlib>

#include <tactus/run.hpp>

namespace {

// It posts every message back, and ends the match if one says so. The room "doomed" crashes the process at tick 100.
class Fragile final : public tactus::Game {
 public:
  static tactus::Schema schema() { return {}; }
  static std::vector<tactus::GameFeature> features() { return {tactus::GameFeature::backend_messages}; }

  explicit Fragile(const tactus::RoomSetup& setup) : is_doomed_{setup.room == "doomed"} {}

  void step(tactus::Tick& tick) override {
    if (is_doomed_ && tick.number() == 100) std::abort();
    for (const auto& [id, data] : tick.backend_messages()) {
      heard_ += std::string{id} + ' ';
      tick.post_to_backend(id);
      if (data == "end") tick.end_match(heard_);
    }
  }
  void publish(tactus::Scene& /*scene*/) const override {}
  void save(tactus::Writer& out) const override {
    out.part("heard");
    out.write(heard_);
  }
  void load(tactus::Reader& in) override {
    in.part("heard");
    in.read(heard_);
  }

 private:
  bool is_doomed_;
  std::string heard_;
};

}  // namespace

int main(int argc, char** argv) { return tactus::run<Fragile>(argc, argv); }
