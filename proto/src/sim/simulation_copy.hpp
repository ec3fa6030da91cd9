#pragma once

#include <array>
#include <optional>

#include "sim/simulation.hpp"
#include "sim/state_layout.hpp"

namespace tactus {

// A second simulation of a match, which can be put back to the state of the first again and again. A part that has a
// revision is saved only when the first has changed it, and loaded only when either has.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class SimulationCopy final : private PartSink, private PartSource {
 public:
  // The game and the setup must outlive it.
  SimulationCopy(const GameType& game, const RoomSetup& setup, Features features) noexcept
      : game_{&game}, setup_{&setup}, features_{features} {}

  // Lets the game's exceptions through. After one, call `discard`.
  Simulation& restore(Simulation& original);
  void discard() noexcept;

  // Null before the first `restore`.
  [[nodiscard]] Simulation* get() noexcept { return copy_ ? &*copy_ : nullptr; }
  [[nodiscard]] const Simulation* get() const noexcept { return copy_ ? &*copy_ : nullptr; }

 private:
  struct Part {
    Buffer bytes;
    // The revisions that the original had when it wrote those, and the copy when it read them.
    std::uint64_t written = 0;
    std::uint64_t read = 0;
  };

  [[nodiscard]] std::optional<std::size_t> keep(std::size_t index, std::string_view name,
                                                std::uint64_t revision) override;
  void begin(std::size_t index, std::string_view name) override;
  void add(Bytes values) override { appender_.add(values); }
  void end(Bytes last_values, std::uint64_t revision) override;

  [[nodiscard]] Bytes next_part() override { return is_finished() ? Bytes{} : parts_[next_++].bytes; }
  [[nodiscard]] bool is_held(std::uint64_t revision) override;
  [[nodiscard]] bool is_finished() const noexcept override { return next_ == count_; }

  const GameType* game_;
  const RoomSetup* setup_;
  Features features_;
  std::optional<Simulation> copy_;

  std::array<Part, max_state_parts + 1> parts_;
  PartAppender appender_{parts_[0].bytes};
  std::size_t count_ = 0;
  std::size_t next_ = 0;
};

}  // namespace tactus
