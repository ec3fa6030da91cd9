#include "bots/bot.hpp"

#include <algorithm>
#include <numbers>

#include "message/message_table.hpp"
#include "schema/cells.hpp"

namespace tactus {
namespace {

constexpr std::size_t max_heard_events = 256;

// Has the calls of a Record, and makes up what they give.
struct RandomRecord {
  [[nodiscard]] double number(std::size_t field) const {
    const auto cell = first_cell_of(fields[field]);
    const bool has_range = cell.type == Cell::Type::scalar || cell.type == Cell::Type::integer;
    return has_range ? random->between(cell.min, cell.max) : random->between(-10, 10);
  }
  [[nodiscard]] Rotation rotation(std::size_t /*field*/) const {
    return Rotation::about({0, 0, 1}, random->between(-3, 3));
  }
  [[nodiscard]] std::string_view text(std::size_t field) const {
    return std::string_view{"ping"}.substr(0, fields[field].size);
  }
  [[nodiscard]] Vector3 vector(std::size_t field) const { return {number(field), number(field), number(field)}; }
  [[nodiscard]] std::optional<EntityId> reference(std::size_t /*field*/) const {
    const auto place = random->below(static_cast<std::uint32_t>(entities.size() + 1));
    return place < entities.size() ? std::optional{entities[place].id} : std::nullopt;
  }
  [[nodiscard]] std::size_t size(std::size_t field) const {
    return random->below(std::min(fields[field].size, 8U) + 1);
  }
  [[nodiscard]] RandomRecord element(std::size_t field, std::size_t /*index*/) const {
    return {fields[field].element, entities, random};
  }

  std::span<const Field> fields;
  std::span<const Entity> entities;
  Random* random;
};

std::string random_command(const Scene& scene, Random& random) {
  const auto& commands = scene.schema().commands;
  if (commands.empty()) return "ping";
  const auto& kind = commands[random.below(static_cast<std::uint32_t>(commands.size()))];
  std::string bytes(max_message_bytes, '\0');
  std::span<char> space{bytes};
  const detail::MessageWriter out{kind.fields, space};
  out.put_word(detail::tag_of(kind));
  copy_fields(kind.fields, RandomRecord{kind.fields, scene.entities(), &random}, out);
  return bytes.substr(0, bytes.size() - space.size());
}

}  // namespace

void HeardEvents::add(const Event& event) {
  if (kept_.size() < max_heard_events) kept_.emplace_back(event.tick, event.data);
}

std::vector<Event> HeardEvents::list() const {
  std::vector<Event> events;
  for (const auto& [tick, data] : kept_) events.push_back({tick, data});
  return events;
}

void take_turn(const GameType* game, BotTurn& turn, HeardEvents& heard) {
  if (game != nullptr && game->bot) {
    const auto events = heard.list();
    turn.events = events;
    game->bot(turn);
    turn.events = {};
    return heard.clear();
  }

  const auto& schema = turn.scene.schema();
  auto& random = turn.random;
  for (std::size_t index = 0; index < schema.axes.size(); ++index) {
    const auto& axis = schema.axes[index];
    const bool is_angle = axis.type == Field::Type::angle;
    turn.input.axes[index] = is_angle ? random.between(0, 2 * std::numbers::pi) : random.between(axis.min, axis.max);
  }
  for (std::size_t index = 0; index < schema.buttons.size(); ++index) turn.input.buttons[index] = random.chance(0.3);
  turn.wait_seconds = random.between(0.2, 1);
  if (random.chance(turn.wait_seconds)) turn.commands.push_back(random_command(turn.scene, random));
}

const GameType* Bot::find_game(const Match& match) const noexcept {
  const auto game = std::ranges::find_if(
      *games_, [&](const GameType& type) { return type.name == match.game && type.schema == match.schema; });
  return game == games_->end() ? nullptr : &*game;
}

bool Bot::looks(const Match& match) const noexcept {
  const auto* game = find_game(match);
  return game != nullptr && game->bot;
}

void Bot::act(Client& client, const Frame& frame, TimePoint now) {
  for (const auto& event : frame.events()) heard_.add(event);
  if (client.state() != ClientState::playing || !is_due(now)) return;
  const auto& match = *client.match();
  BotTurn turn{match.player, frame.scene(), random_};
  take_turn(find_game(match), turn, heard_);
  client.set_input(turn.input);
  // A bot whose queue is full says less, as a player would.
  for (const auto& command : turn.commands) static_cast<void>(client.send_command(command));
  next_turn_ = now + from_seconds(std::clamp(turn.wait_seconds, 0.0, 3600.0));
}

}  // namespace tactus
