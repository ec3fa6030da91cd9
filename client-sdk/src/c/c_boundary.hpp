#pragma once

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>

#include <tactus/input.hpp>
#include <tactus/tactus.h>

// What every function of the C API does at its edge.
namespace tactus::c {

class Failure : public std::runtime_error {
 public:
  Failure(tactus_result result, const std::string& what) : std::runtime_error{what}, code{result} {}

  tactus_result code;
};

// Keeps the text for tactus_last_error, and returns the code.
tactus_result note_error(tactus_result code, const char* what) noexcept;

// Runs a function's body, which returns a result or nothing, and lets no exception out.
template <class Body>
tactus_result guarded(Body body) noexcept try {
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return TACTUS_OK;
  } else {
    return body();
  }
} catch (const Failure& failure) {
  return note_error(failure.code, failure.what());
} catch (const std::logic_error& misuse) {
  return note_error(TACTUS_ERROR_ARGUMENT, misuse.what());
} catch (const std::exception& error) {
  return note_error(TACTUS_ERROR_INTERNAL, error.what());
} catch (...) {
  return note_error(TACTUS_ERROR_INTERNAL, "an unknown exception");
}

template <class Value>
Value* present(Value* pointer, const char* name) {
  if (pointer == nullptr) throw Failure{TACTUS_ERROR_NULL, std::string{name} + " is null"};
  return pointer;
}

// The size that a struct had in release 0.1. One that grows again needs a size for each release.
template <class Struct>
inline constexpr std::size_t first_size = sizeof(Struct);
template <>
inline constexpr std::size_t first_size<tactus_client_options> = offsetof(tactus_client_options, max_rollback_seconds);
template <>
inline constexpr std::size_t first_size<tactus_frame> = offsetof(tactus_frame, verified_tick);
template <>
inline constexpr std::size_t first_size<tactus_status> = offsetof(tactus_status, join_progress);

[[noreturn]] void refuse_size(const char* name, std::size_t size, std::size_t known);

// A caller's struct, which may be of an earlier release. No byte past its size is touched.
template <class Struct>
class Sized {
 public:
  Sized(Struct* pointer, const char* name) : pointer_{present(pointer, name)} {
    std::memcpy(&size_, pointer, sizeof size_);
    if (size_ != sizeof(Whole) && size_ != first_size<Whole>) refuse_size(name, size_, sizeof(Whole));
  }

  // The members that it lacks are those of the defaults.
  [[nodiscard]] auto read(std::remove_const_t<Struct> defaults = {}) const noexcept {
    std::memcpy(&defaults, pointer_, size_);
    return defaults;
  }
  void write(std::remove_const_t<Struct> value) const noexcept {
    value.size = size_;
    std::memcpy(pointer_, &value, size_);
  }

 private:
  using Whole = std::remove_const_t<Struct>;

  Struct* pointer_;
  std::uint32_t size_ = 0;
};

template <class List>
auto& item_of(List&& list, std::size_t position, const char* name) {
  if (position < list.size()) return list[position];
  throw std::out_of_range{"there is no " + std::string{name} + " " + std::to_string(position) + " among " +
                          std::to_string(list.size())};
}

template <class List>
std::uint32_t count_of(const List& list) noexcept {
  return static_cast<std::uint32_t>(list.size());
}

inline tactus_bytes bytes_of(std::string_view text) noexcept { return {text.empty() ? "" : text.data(), text.size()}; }
// More than any call takes is cut to one byte too many, so that a wild size is refused before it is read.
inline std::string_view given_bytes(const void* data, std::size_t size) {
  return {size > 0 ? static_cast<const char*>(present(data, "data")) : "", std::min(size, max_message_bytes + 1)};
}
// Null leaves the default.
inline void take_text(std::string& option, const char* text) {
  if (text != nullptr) option = text;
}

// In C, -1 stands for no player.
inline std::int32_t player_number(std::optional<PlayerId> player) noexcept {
  return player && *player != spectators ? std::int32_t{*player} : -1;
}
[[nodiscard]] std::optional<PlayerId> given_player(std::int32_t player);

[[nodiscard]] Duration given_span(double seconds, const char* name);
inline TimePoint given_time(std::int64_t nanoseconds) noexcept { return TimePoint{Duration{nanoseconds}}; }
inline std::int64_t nanoseconds_of(TimePoint time) noexcept { return time.time_since_epoch().count(); }

}  // namespace tactus::c
