#include <tactus/message.hpp>

#include "message/message_table.hpp"
#include "scene/scene_builder.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

// Enough digits for any precision that a game uses, and not those that binary fractions add.
std::string rounded_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general, 10).ptr};
}

std::string tuple_text(std::span<const double> values) {
  std::string text;
  for (const auto value : values) text += (text.empty() ? "(" : ", ") + rounded_text(value);
  return text + ')';
}

std::string fields_text(const Record& record, const std::vector<Field>& fields);

std::string value_text(const Record& record, const Field& field, std::size_t at) {
  switch (field.type) {
    case Field::Type::boolean: return record.integer(at) != 0 ? "true" : "false";
    case Field::Type::enumeration: return field.names[static_cast<std::size_t>(record.integer(at))];
    case Field::Type::text: return quote(record.text(at));
    case Field::Type::bytes: return '<' + std::to_string(record.text(at).size()) + " bytes>";
    case Field::Type::rotation: {
      const auto [x, y, z, w] = record.rotation(at);
      return tuple_text(std::array{x, y, z, w});
    }
    case Field::Type::vector: {
      const auto [x, y, z] = record.vector(at);
      const std::array parts{x, y, z};
      return tuple_text(std::span{parts}.first(field.size));
    }
    case Field::Type::reference: {
      const auto id = record.reference(at);
      return id ? '#' + std::to_string(id->index) + '.' + std::to_string(id->generation) : "none";
    }
    case Field::Type::list: {
      std::string text = "[";
      for (std::size_t index = 0; index < record.size(at); ++index)
        text += (index > 0 ? ", " : "") + fields_text(record.element(at, index), field.element);
      return text + ']';
    }
    default: return rounded_text(record.number(at));
  }
}

std::string fields_text(const Record& record, const std::vector<Field>& fields) {
  std::string text;
  for (std::size_t at = 0; at < fields.size(); ++at)
    text += (at > 0 ? " " : "") + fields[at].name + '=' + value_text(record, fields[at], at);
  return text;
}

}  // namespace

// A message is stored as an entity is.
struct MessageDecoder::State {
  explicit State(const std::vector<Kind>& kinds) : schema{.kinds = kinds} {}

  Schema schema;
  MessageTable table{schema.kinds};
  Scene scene{schema};
  Decoded decoded;
};

MessageDecoder::MessageDecoder(const std::vector<Kind>& kinds) : state_{std::make_unique<State>(kinds)} {}
MessageDecoder::MessageDecoder(MessageDecoder&& other) noexcept = default;
MessageDecoder& MessageDecoder::operator=(MessageDecoder&& other) noexcept = default;
MessageDecoder::~MessageDecoder() = default;

const MessageDecoder::Decoded* MessageDecoder::decode(std::string_view bytes) {
  auto& [schema, table, scene, decoded] = *state_;
  SceneBuilder::clear(scene);
  const auto kind = table.find(bytes);
  if (!kind || !table.read(bytes, *kind, scene.add(*kind, {}))) return nullptr;
  decoded = {static_cast<const Record&>(scene.entities().front()), &schema.kinds[*kind]};
  return &decoded;
}

std::string MessageDecoder::describe(std::string_view bytes) {
  const auto* message = decode(bytes);
  if (message == nullptr) return std::string{bytes};
  const auto& [name, fields] = *message->kind;
  return fields.empty() ? name : name + ' ' + fields_text(*message, fields);
}

}  // namespace tactus
