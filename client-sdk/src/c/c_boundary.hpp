#pragma once

#include <stdexcept>
#include <string>

#include <tactus/scene.hpp>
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

template <class Struct>
Struct& sized(Struct* pointer, const char* name) {
  if (present(pointer, name)->size == sizeof(Struct)) return *pointer;
  throw Failure{TACTUS_ERROR_SIZE, std::string{name} + "->size is " + std::to_string(pointer->size) + ", and must be " +
                                       std::to_string(sizeof(Struct))};
}

inline tactus_bytes bytes_of(std::string_view text) noexcept { return {text.empty() ? "" : text.data(), text.size()}; }
inline const tactus_scene* handle_of(const Scene& scene) noexcept {
  return reinterpret_cast<const tactus_scene*>(&scene);
}

inline const tactus_record* record_handle(const Record& record) noexcept {
  return reinterpret_cast<const tactus_record*>(&record);
}

inline std::int32_t position_in(const Scene& scene, const Entity* entity) noexcept {
  return entity != nullptr ? static_cast<std::int32_t>(entity - scene.entities().data()) : -1;
}

}  // namespace tactus::c
