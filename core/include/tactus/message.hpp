#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/detail/message_codec.hpp>
#include <tactus/scene.hpp>

// Typed commands and events. Each is a struct that lists its fields, and has one of these two:
//
//   static constexpr std::string_view name = "goal";           // it is in the schema, and travels in binary
//   static constexpr std::string_view pattern = "goal {} {}";  // it has only numbers and vectors, and travels as text
namespace tactus {

// How an event reaches players, if its struct has a static `delivery`.
enum class Delivery : std::uint8_t {
  reliable,    // as by `Tick::emit`
  verified,    // as by `Tick::emit_verified`
  unreliable,  // as by `Tick::emit_unreliable`
};

// For wherever else Tactus takes bytes, such as a job. Numbers are rounded and clamped, and texts are cut, as in a
// scene. Throws std::length_error for a list or bytes over their bound.
template <detail::TypedMessage T>
[[nodiscard]] std::string to_bytes(const T& message) {
  return std::string{detail::EncodedMessage{message}.bytes()};
}

// Nothing unless the bytes are a whole message of this type, with every value in its range.
template <detail::TypedMessage T>
[[nodiscard]] std::optional<T> from_bytes(std::string_view bytes) {
  return detail::decode_message<T>(bytes);
}

struct Event {
  // Nothing if it is of another type.
  template <detail::TypedMessage T>
  [[nodiscard]] std::optional<T> as() const {
    return from_bytes<T>(data);
  }

  std::int64_t tick = 0;
  std::string_view data;
};

// Reads typed messages by the names in a schema, for a program that does not have their structs.
class MessageDecoder {
 public:
  struct Decoded : Record {
    const Kind* kind = nullptr;
  };

  // Takes a schema's `commands` or its `events`. Throws std::invalid_argument if no schema could have them.
  explicit MessageDecoder(const std::vector<Kind>& kinds);
  MessageDecoder(MessageDecoder&& other) noexcept;
  MessageDecoder& operator=(MessageDecoder&& other) noexcept;
  ~MessageDecoder();

  // Null for bytes that are none of them. It lasts until the next call.
  [[nodiscard]] const Decoded* decode(std::string_view bytes);
  // As in `goal scorer=2 team=red`, with texts quoted. Bytes that are none of them come back as they are.
  [[nodiscard]] std::string describe(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tactus
