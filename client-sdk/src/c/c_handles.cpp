#include "c/c_handles.hpp"

#include <array>
#include <atomic>

namespace tactus::c {
namespace {

// The top bit stays clear, for languages that hold a pointer in a signed number.
constexpr unsigned slot_bits = sizeof(void*) == 8 ? 16 : 8;
constexpr unsigned generation_shift = item_bits + slot_bits;
constexpr std::uintptr_t last_generation = (std::uintptr_t{1} << (8 * sizeof(void*) - 1 - generation_shift)) - 1;

// Threads share only the two atomics. The rest belongs to whoever has taken the slot.
struct TableSlot {
  std::atomic<bool> is_taken = false;
  std::atomic<std::uintptr_t> open_key = 0;
  std::uintptr_t generation = 0;
  const HandleType* type = nullptr;
  void* object = nullptr;
};

constinit std::array<TableSlot, std::size_t{1} << slot_bits> handle_table;

std::uintptr_t slot_in(std::uintptr_t handle) noexcept { return (handle >> item_bits) % handle_table.size(); }

std::uintptr_t take_slot() {
  for (std::uintptr_t slot = 0; slot < handle_table.size(); ++slot) {
    auto& is_taken = handle_table[slot].is_taken;
    if (!is_taken.load(std::memory_order_relaxed) && !is_taken.exchange(true)) return slot;
  }
  throw Failure{TACTUS_ERROR_INTERNAL, "there are too many handles; destroy the clients that you are done with"};
}

}  // namespace

HandleSlot::~HandleSlot() {
  close();
  if (key_ != 0) handle_table[slot_in(key_)].is_taken = false;
}

void HandleSlot::open(void* object, const HandleType& type) {
  const auto slot = key_ != 0 ? slot_in(key_) : take_slot();
  auto& entry = handle_table[slot];
  entry.generation = entry.generation % last_generation + 1;
  entry.type = &type;
  entry.object = object;
  key_ = entry.generation << generation_shift | slot << item_bits;
  entry.open_key.store(key_, std::memory_order_release);
}

void HandleSlot::close() noexcept {  // NOLINT(readability-make-member-function-const): its state is in the table
  if (key_ != 0) handle_table[slot_in(key_)].open_key.store(0, std::memory_order_release);
}

void* find_object(const void* handle, const HandleType& type, const char* name) {
  const auto key = reinterpret_cast<std::uintptr_t>(present(handle, name)) - item_in(handle);
  const auto& entry = handle_table[slot_in(key)];
  if (key == 0 || entry.open_key.load(std::memory_order_acquire) != key)
    throw Failure{TACTUS_ERROR_STALE, std::string{"the "} + name + " is stale: it has ended, or was never a handle"};
  if (entry.type != &type)
    throw std::invalid_argument{std::string{"the "} + name + " is the handle of a " + entry.type->noun};
  return entry.object;
}

}  // namespace tactus::c
