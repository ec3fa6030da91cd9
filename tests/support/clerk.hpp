#pragma once

#include "script.hpp"

namespace tactus::testing {

// Does what the backend's messages say, and keeps a list of them and of who came and went.
class Clerk final : public Game {
 public:
  static constexpr bool moves_between_threads = true;
  static Schema schema() { return Script::schema(); }
  static std::vector<GameFeature> features() { return {GameFeature::backend_messages, GameFeature::pause}; }

  explicit Clerk(const RoomSetup& setup) : match{setup.match} {
    if (setup.room == "broken") throw std::runtime_error{"no map"};
  }

  void step(Tick& tick) override {
    for (const auto& join : tick.joins()) log.push_back("+" + std::string{join.name});
    for (const auto& leave : tick.leaves()) log.push_back("-" + std::string{name_of(leave.reason)});
    for (const auto& [id, data] : tick.backend_messages()) {
      log.push_back(std::string{id} + "=" + std::string{data});
      tick.emit(log.back());
      if (data == "pause") tick.set_paused(true);
      if (data == "throw") throw std::runtime_error{"told to"};
      if (data == "end") tick.end_match("won");
      if (data.starts_with("post")) tick.post_to_backend(data);
      if (data.starts_with("secret")) tick.set_private_result(data);
    }
    if (tick.closing_in() == 0 && match == R"({"ends":true})") tick.end_match("cut short");
  }
  void publish(Scene& /*scene*/) const override {}
  void save(Writer& out) const override {
    out.part("log");
    out.write(log);
  }
  void load(Reader& in) override {
    in.part("log");
    in.read(log);
  }

  std::string match;
  std::vector<std::string> log;
};

}  // namespace tactus::testing
