#include "c/c_schema.hpp"

#include "scene/scene_builder.hpp"

namespace tactus::c {
namespace {

constexpr tactus_entry blank_entry{.type = TACTUS_TYPE_NONE, .name = {"", 0}, .curved_by = {"", 0}, .seconds = -1};

static_assert(static_cast<int>(Field::Type::scalar) == TACTUS_TYPE_SCALAR &&
              static_cast<int>(Field::Type::text) == TACTUS_TYPE_TEXT &&
              static_cast<int>(Field::Type::list) == TACTUS_TYPE_LIST);

}  // namespace

LentSchema::LentSchema(const Match& match) : match_{&match} {
  for (const auto* name : {"axes", "buttons", "kinds", "room", "player", "commands", "events"})
    entries_.emplace_back(blank_entry).name = bytes_of(name);
  const auto& schema = match.schema;
  add_children(TACTUS_AXES, schema.axes);
  add_children(TACTUS_BUTTONS, schema.buttons);
  add_children(TACTUS_KINDS, schema.kinds);
  add_children(TACTUS_ROOM_FIELDS, schema.room);
  add_children(TACTUS_PLAYER_FIELDS, schema.player);
  add_children(TACTUS_COMMANDS, schema.commands);
  add_children(TACTUS_EVENTS, schema.events);

  for (const auto& name : schema.peak_axes) {
    if (auto* axis = child_named(TACTUS_AXES, name)) axis->peak = 1;
  }
  const auto add_spans = [this](std::size_t list, const std::map<std::string, Duration>& spans) {
    for (const auto& [name, span] : spans) {
      if (auto* entry = child_named(list, name)) entry->seconds = to_seconds(span);
    }
  };
  add_spans(TACTUS_BUTTONS, schema.max_press_age);
  add_spans(TACTUS_KINDS, schema.min_lifetime);
  slot_.open(*this);
}

template <class Child>
void LentSchema::add_children(std::size_t parent, const std::vector<Child>& children) {
  const auto first = entries_[parent].first_child = count_of(entries_);
  entries_[parent].child_count = count_of(children);
  entries_.resize(entries_.size() + children.size(), blank_entry);
  for (std::size_t position = 0; position < children.size(); ++position) describe(first + position, children[position]);
}

void LentSchema::describe(std::size_t number, const std::string& name) { entries_[number].name = bytes_of(name); }

void LentSchema::describe(std::size_t number, const Kind& kind) {
  describe(number, kind.name);
  add_children(number, kind.fields);
}

void LentSchema::describe(std::size_t number, const Field& field) {
  entries_[number] = {.type = static_cast<std::int32_t>(field.type),
                      .name = bytes_of(field.name),
                      .min = field.min,
                      .max = field.max,
                      .precision = field.precision,
                      .extent = field.size,
                      .owner_only = field.is_owner_only,
                      .stepped = field.is_stepped,
                      .curved_by = bytes_of(field.velocity),
                      .seconds = -1};
  field.type == Field::Type::enumeration ? add_children(number, field.names) : add_children(number, field.element);
}

tactus_entry* LentSchema::child_named(std::size_t parent, std::string_view name) noexcept {
  for (auto& child : std::span{entries_}.subspan(entries_[parent].first_child, entries_[parent].child_count)) {
    if (std::string_view{child.name.data, child.name.size} == name) return &child;
  }
  return nullptr;
}

tactus_match LentSchema::describe_match() const noexcept {
  return {.player = player_number(match_->player),
          .mode = match_->mode == Mode::lockstep ? TACTUS_LOCKSTEP : TACTUS_SNAPSHOT,
          .room = bytes_of(match_->room),
          .game = bytes_of(match_->game),
          .game_version = bytes_of(match_->game_version),
          .tick_rate = match_->tick_rate.hertz(),
          .max_rewind_seconds = to_seconds(match_->schema.max_rewind),
          .schema = slot_.handle<tactus_schema>()};
}

std::optional<tactus_message> LentSchema::read_message(std::string_view bytes) {
  message_.end();
  const auto* event = events_.decode(bytes);
  const auto* message = event != nullptr ? event : commands_.decode(bytes);
  if (message == nullptr) return std::nullopt;
  // A decoder's scene has the message as its one entity.
  message_.lend(SceneBuilder::scene_of(*message));
  return tactus_message{.list = event != nullptr ? TACTUS_EVENTS : TACTUS_COMMANDS,
                        .kind = static_cast<std::uint32_t>(message_.entity(0).kind),
                        .name = bytes_of(message->kind->name),
                        .record = message_.record_handle(LentScene::first_entity_item)};
}

}  // namespace tactus::c

using namespace tactus::c;

tactus_result tactus_schema_entry(const tactus_schema* schema, uint32_t number, tactus_entry* out) {
  return guarded([&] { Sized{out, "out"}.write(object_of<LentSchema>(schema).entry(number)); });
}

tactus_result tactus_schema_read_message(const tactus_schema* schema, const void* data, size_t size,
                                         tactus_message* out) {
  return guarded([&]() -> tactus_result {
    const Sized filled{out, "out"};
    const auto message = object_of<LentSchema>(schema).read_message(given_bytes(data, size));
    if (message) filled.write(*message);
    return message ? TACTUS_OK : TACTUS_NONE;
  });
}
