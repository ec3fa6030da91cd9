#include <stdexcept>

#include <tactus/save.hpp>

#include "recording/room_image.hpp"

namespace tactus::detail {
namespace {

// Lets a simulation save or load a game that it does not own.
class BorrowedGame final : public Game {
 public:
  BorrowedGame(const Game* saved, Game* loaded) : saved_{saved}, loaded_{loaded} {}

  void step(Tick& /*tick*/) override {}
  void publish(Scene& /*scene*/) const override {}
  void save(Writer& out) const override { saved_->save(out); }
  void load(Reader& in) override { loaded_->load(in); }

 private:
  const Game* saved_;
  Game* loaded_;
};

Simulation borrow(GameType type, const RoomSetup& setup, const Game* saved, Game* loaded) {
  if (!type.saves) throw std::invalid_argument{"the game " + type.name + " does not have save and load"};
  type.create = [=](const RoomSetup&) { return std::make_unique<BorrowedGame>(saved, loaded); };
  return {type, setup, {}, 0};
}

}  // namespace

std::string save_game(const GameType& type, const Game& game, const RoomSetup& setup) {
  if (setup.room_size < 1 || setup.room_size > max_room_size)
    throw std::invalid_argument{"the setup's room_size must be from 1 to 1000"};
  const RoomImage image{.setup = {.room = setup.room,
                                  .tick_rate = setup.rate,
                                  .send_rate = setup.rate,
                                  .schema = type.schema,
                                  .game = type.name,
                                  .game_version = type.version,
                                  .origin = Origin{setup.seed, setup.room_size, setup.options.values(), setup.match}},
                        .state = borrow(type, setup, &game, nullptr).save()};
  return std::string{as_text(encode(image))};
}

LoadedGame<Game> load_game(const GameType& type, std::string_view saved) {
  const auto image = decode_room_image(as_bytes(saved));
  auto setup = setup_for_image(image, type);
  auto game = type.create(setup);
  auto simulation = borrow(type, setup, nullptr, game.get());
  load_image(simulation, image);
  return {std::move(game), std::move(setup)};
}

}  // namespace tactus::detail
