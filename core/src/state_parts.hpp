#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <tactus/saved_state.hpp>

// The far ends of a Writer and a Reader. A state is a row of parts. Each is the length of its name in a byte, the name,
// its size in four bytes, and its values. A revision of 0 means none.
namespace tactus {

[[nodiscard]] constexpr std::size_t part_header_bytes(std::string_view name) noexcept { return 1 + name.size() + 4; }

// Takes the parts of a state as they are written.
class PartSink {
 public:
  // The size of the part's values, if it has this revision from the last time and needs no more.
  [[nodiscard]] virtual std::optional<std::size_t> keep(std::size_t /*index*/, std::string_view /*name*/,
                                                        std::uint64_t /*revision*/) {
    return std::nullopt;
  }
  virtual void begin(std::size_t index, std::string_view name) = 0;
  virtual void add(std::span<const std::uint8_t> values) = 0;
  virtual void end(std::span<const std::uint8_t> last_values, std::uint64_t revision) = 0;

 protected:
  ~PartSink() = default;
};

// Gives out the parts of a state that is kept in pieces.
class PartSource {
 public:
  // With its header. Empty if there is none.
  [[nodiscard]] virtual std::span<const std::uint8_t> next_part() = 0;
  // Whether the game, with this revision of its own, holds the part that was just given out.
  [[nodiscard]] virtual bool is_held(std::uint64_t revision) = 0;
  [[nodiscard]] virtual bool is_finished() const noexcept = 0;

 protected:
  ~PartSource() = default;
};

// Is shown each value that a game loads, and where that lies among the others.
class ValueObserver {
 public:
  virtual void on_part(std::string_view name, std::span<const std::uint8_t> values) = 0;
  virtual void on_entry(detail::Nesting nesting, std::size_t index) = 0;
  virtual void on_exit() noexcept = 0;
  virtual void on_value(detail::ValueKind kind, std::span<const std::uint8_t> bytes) = 0;

 protected:
  ~ValueObserver() = default;
};

}  // namespace tactus
