#pragma once

#include <span>

#include <tactus/detail/declaration.hpp>
#include <tactus/limits.hpp>

// How a typed message becomes bytes and back. docs/protocol.md has the layout. Nothing here is for games to use.
namespace tactus::detail {

// clang-format off
template <class T> concept Patterned = Declared<T> && requires { { std::string_view{T::pattern} }; };
template <class T> concept TypedMessage = Named<T> || Patterned<T>;
// clang-format on

// The first four bytes of a message, which tell its kind and that kind's layout. Throws std::invalid_argument if no
// schema could have the kind.
[[nodiscard]] std::uint32_t tag_of(const Kind& kind);

template <Named T>
[[nodiscard]] std::uint32_t tag_of() {
  static const auto tag = tag_of(declaration<T>());
  return tag;
}

// Each of the four below has the calls of a RecordWriter or a Record, which must come in the order of the fields.

class MessageWriter {
 public:
  // The space shrinks as it is written. Throws std::length_error when there is no more.
  MessageWriter(std::span<const Field> fields, std::span<char>& space) noexcept : fields_{fields}, space_{&space} {}

  void put_word(std::uint32_t word, std::uint64_t levels = std::uint64_t{1} << 32U) const;
  void set(std::size_t field, double value) const;
  void set(std::size_t field, const Rotation& value) const;
  void set(std::size_t field, std::string_view value) const;
  void set_vector(std::size_t field, const Vector3& value) const;
  void set_reference(std::size_t field, std::optional<EntityId> value) const;
  void resize(std::size_t field, std::size_t size) const;
  [[nodiscard]] MessageWriter element(std::size_t field, std::size_t /*index*/) const noexcept {
    return {fields_[field].element, *space_};
  }

 private:
  std::span<const Field> fields_;
  std::span<char>* space_;
};

// What is left to read of a message. After the first failure, all that is read is blank.
struct UnreadBytes {
  void fail() noexcept { *this = {{}, false}; }
  [[nodiscard]] bool was_whole() const noexcept { return ok && bytes.empty(); }

  std::string_view bytes;
  bool ok = true;
};

class MessageReader {
 public:
  MessageReader(std::span<const Field> fields, UnreadBytes& unread) noexcept : fields_{fields}, unread_{&unread} {}

  [[nodiscard]] std::uint32_t take_word(std::uint64_t levels = std::uint64_t{1} << 32U) const noexcept;
  [[nodiscard]] double number(std::size_t field) const noexcept;
  [[nodiscard]] std::int64_t integer(std::size_t field) const noexcept { return std::llround(number(field)); }
  [[nodiscard]] Rotation rotation(std::size_t field) const noexcept;
  [[nodiscard]] std::string_view text(std::size_t field) const noexcept;
  [[nodiscard]] Vector3 vector(std::size_t field) const noexcept;
  [[nodiscard]] std::optional<EntityId> reference(std::size_t field) const noexcept;
  [[nodiscard]] std::size_t size(std::size_t field) const noexcept { return take_word(fields_[field].size + 1ULL); }
  [[nodiscard]] MessageReader element(std::size_t field, std::size_t /*index*/) const noexcept {
    return {fields_[field].element, *unread_};
  }

 private:
  std::span<const Field> fields_;
  UnreadBytes* unread_;
};

// Each "{}" of a pattern stands for the next field, as the shortest decimal of a multiple of its precision. A vector is
// its components, with a space between them.
class PatternWriter {
 public:
  // Both shrink as they are used.
  PatternWriter(std::span<const Field> fields, std::string_view& pattern, std::span<char>& space) noexcept
      : fields_{fields}, pattern_{&pattern}, space_{&space} {}

  // Up to the next "{}", or the end.
  void put_literal() const;
  void set(std::size_t field, double value) const;
  void set_vector(std::size_t field, const Vector3& value) const;

 private:
  void put_number(std::string_view before, std::size_t field, double value) const;

  std::span<const Field> fields_;
  std::string_view* pattern_;
  std::span<char>* space_;
};

class PatternReader {
 public:
  PatternReader(std::span<const Field> fields, std::string_view& pattern, UnreadBytes& unread) noexcept
      : fields_{fields}, pattern_{&pattern}, unread_{&unread} {}

  void take_literal() const noexcept;
  [[nodiscard]] double number(std::size_t field) const noexcept;
  [[nodiscard]] std::int64_t integer(std::size_t field) const noexcept { return std::llround(number(field)); }
  [[nodiscard]] Vector3 vector(std::size_t field) const noexcept;

 private:
  [[nodiscard]] double take_number(std::string_view before, std::size_t field) const noexcept;

  std::span<const Field> fields_;
  std::string_view* pattern_;
  UnreadBytes* unread_;
};

template <Patterned T>
[[nodiscard]] consteval bool has_a_place_for_each_field() {
  std::size_t places = 0;
  for (std::size_t at = 1; at < T::pattern.size(); ++at) places += T::pattern[at - 1] == '{' && T::pattern[at] == '}';
  return places == std::tuple_size_v<decltype(T::fields(std::declval<T&>()))>;
}

// On the stack, so that a step can send a message without allocating.
class EncodedMessage {
 public:
  template <TypedMessage T>
  explicit EncodedMessage(const T& message) {  // NOLINT(*-member-init): only what is written is read
    std::span<char> space{buffer_};
    if constexpr (Patterned<T>) {
      static_assert(has_a_place_for_each_field<T>(), "a pattern needs one {} for each field");
      std::string_view pattern = T::pattern;
      const PatternWriter out{declaration<T>().fields, pattern, space};
      write_struct(message, out);
      out.put_literal();
    } else {
      const MessageWriter out{declaration<T>().fields, space};
      out.put_word(tag_of<T>());
      write_struct(message, out);
    }
    size_ = buffer_.size() - space.size();
  }

  [[nodiscard]] std::string_view bytes() const noexcept { return {buffer_.data(), size_}; }

 private:
  std::array<char, max_message_bytes> buffer_;
  std::size_t size_ = 0;
};

template <TypedMessage T>
[[nodiscard]] std::optional<T> decode_message(std::string_view bytes) {
  UnreadBytes unread{bytes};
  std::optional<T> message;
  if constexpr (Patterned<T>) {
    static_assert(has_a_place_for_each_field<T>(), "a pattern needs one {} for each field");
    std::string_view pattern = T::pattern;
    const PatternReader in{declaration<T>().fields, pattern, unread};
    message = read_struct<T>(in);
    in.take_literal();
  } else if (const MessageReader in{declaration<T>().fields, unread}; in.take_word() == tag_of<T>()) {
    message = read_struct<T>(in);
  }
  if (!unread.was_whole()) message.reset();
  return message;
}

}  // namespace tactus::detail
