#include "sim/simulation_copy.hpp"

namespace tactus {

Simulation& SimulationCopy::restore(Simulation& original) {
  count_ = next_ = 0;
  original.save(static_cast<PartSink&>(*this));
  if (!game_->loads_in_place) discard();
  if (!copy_) copy_.emplace(*game_, *setup_, features_, 0);
  copy_->load(static_cast<PartSource&>(*this));
  return *copy_;
}

void SimulationCopy::discard() noexcept {
  copy_.reset();
  for (auto& part : parts_) part.read = 0;
}

std::optional<std::size_t> SimulationCopy::keep(std::size_t index, std::string_view name, std::uint64_t revision) {
  if (parts_[index].written != revision) return std::nullopt;
  count_ = index + 1;
  return parts_[index].bytes.size() - part_header_bytes(name);
}

void SimulationCopy::begin(std::size_t index, std::string_view name) {
  auto& part = parts_[index];
  part.bytes.clear();
  part.written = part.read = 0;
  appender_ = PartAppender{part.bytes};
  appender_.begin(index, name);
  count_ = index + 1;
}

void SimulationCopy::end(Bytes last_values, std::uint64_t revision) {
  appender_.end(last_values, revision);
  parts_[count_ - 1].written = revision;
}

bool SimulationCopy::is_held(std::uint64_t revision) {
  return std::exchange(parts_[next_ - 1].read, revision) == revision;
}

}  // namespace tactus
