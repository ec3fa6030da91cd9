#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "c/c_boundary.hpp"

// A handle looks like a pointer, and is a generation, a slot of one table, and an item. So no handle, however stale or
// wild, leads to freed memory. The item tells apart the records of a scene, or the writers of a step.
namespace tactus::c {

inline constexpr unsigned item_bits = 19;
inline constexpr std::uint32_t max_items = 1U << item_bits;

// What a slot holds. Each class that has handles has one, whose address tells it from the others.
struct HandleType {
  const char* noun;
};

// An object's place in the table, which it takes when it first needs one.
class HandleSlot {
 public:
  HandleSlot() = default;
  HandleSlot(const HandleSlot&) = delete;
  HandleSlot& operator=(const HandleSlot&) = delete;
  ~HandleSlot();

  // Begins a generation, which ends the one before. Throws if the table is full.
  template <class Object>
  void open(Object& object) {
    open(&object, Object::handle_type);
  }
  // Every handle goes stale.
  void close() noexcept;

  // Of the generation that is open.
  template <class Opaque>
  [[nodiscard]] Opaque* handle(std::uint32_t item = 0) const noexcept {
    return reinterpret_cast<Opaque*>(key_ | item);  // NOLINT(performance-no-int-to-ptr): it is never followed
  }

 private:
  void open(void* object, const HandleType& type);

  std::uintptr_t key_ = 0;  // 0 while it has no place
};

// Throws a Failure that names the argument, unless the handle is of an open generation of that type.
[[nodiscard]] void* find_object(const void* handle, const HandleType& type, const char* name);

template <class Object>
[[nodiscard]] Object& object_of(const void* handle, const char* name = Object::handle_type.noun) {
  return *static_cast<Object*>(find_object(handle, Object::handle_type, name));
}

[[nodiscard]] inline std::uint32_t item_in(const void* handle) noexcept {
  return reinterpret_cast<std::uintptr_t>(handle) % max_items;
}

// Makes an object with a public `slot`, which the caller then owns through its handle.
template <class Object, class Opaque, class Make>
void create_owned(Opaque** out, Make make) {
  *present(out, "out") = nullptr;
  std::unique_ptr<Object> object = make();
  object->slot.open(*object);
  *out = object.release()->slot.template handle<Opaque>();
}

}  // namespace tactus::c
