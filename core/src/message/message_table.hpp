#pragma once

#include <optional>
#include <vector>

#include <tactus/detail/message_codec.hpp>

namespace tactus {

// The commands or the events of a schema, by their tags.
class MessageTable {
 public:
  // Throws std::invalid_argument if no schema could have them.
  explicit MessageTable(std::vector<Kind> kinds);

  // The position of the kind that the bytes begin by naming.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view bytes) const noexcept;
  // Whether a game with these commands may be given the bytes. One that declares none takes any.
  [[nodiscard]] bool admits(std::string_view bytes) const noexcept;

  // Reads a message of that kind into anything with the calls of a RecordWriter. False if it is malformed.
  template <class Out>
  [[nodiscard]] bool read(std::string_view bytes, std::size_t kind, Out out) const;
  // Writes one from anything with the calls of a Record. The bytes last until the next call.
  template <class In>
  [[nodiscard]] std::string_view write(std::size_t kind, const In& in);

 private:
  std::vector<Kind> kinds_;
  std::vector<std::uint32_t> tags_;
  std::string written_;
};

// From anything with the calls of a Record, to anything with those of a RecordWriter.
template <class In, class Out>
void copy_fields(std::span<const Field> fields, const In& in, Out out);

// The same for the one field at that position.
template <class In, class Out>
void copy_field(const Field& field, std::size_t at, const In& in, Out& out) {
  switch (field.type) {
    case Field::Type::rotation: out.set(at, in.rotation(at)); break;
    case Field::Type::text:
    case Field::Type::bytes: out.set(at, in.text(at)); break;
    case Field::Type::vector: out.set_vector(at, in.vector(at)); break;
    case Field::Type::reference:
    case Field::Type::parent: out.set_reference(at, in.reference(at)); break;
    case Field::Type::list: {
      const auto size = in.size(at);
      out.resize(at, size);
      for (std::size_t index = 0; index < size; ++index)
        copy_fields(field.element, in.element(at, index), out.element(at, index));
      break;
    }
    default: out.set(at, in.number(at));
  }
}

template <class In, class Out>
void copy_fields(std::span<const Field> fields, const In& in, Out out) {
  for (std::size_t at = 0; at < fields.size(); ++at) copy_field(fields[at], at, in, out);
}

template <class Out>
bool MessageTable::read(std::string_view bytes, std::size_t kind, Out out) const {
  const auto& fields = kinds_[kind].fields;
  detail::UnreadBytes unread{bytes.substr(sizeof tags_[kind])};
  copy_fields(fields, detail::MessageReader{fields, unread}, out);
  return unread.was_whole();
}

template <class In>
std::string_view MessageTable::write(std::size_t kind, const In& in) {
  const auto& fields = kinds_.at(kind).fields;
  written_.resize(max_message_bytes);
  std::span<char> space{written_};
  const detail::MessageWriter out{fields, space};
  out.put_word(tags_[kind]);
  copy_fields(fields, in, out);
  return {written_.data(), written_.size() - space.size()};
}

}  // namespace tactus
