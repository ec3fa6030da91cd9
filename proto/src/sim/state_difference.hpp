#pragma once

#include <string>
#include <vector>

#include "sim/simulation.hpp"

namespace tactus {

struct ValueDifference {
  std::string place;  // such as "value 2, element 37, member 1"
  std::string ours;
  std::string theirs;
};

struct PartDifference {
  std::string name;
  std::vector<ValueDifference> values;  // the first few
  // Empty, or why the values after those could not be compared.
  std::string obstacle;
};

// The parts in which two saved states differ. Bytes have no types, so the game loads the first state to tell them. The
// simulation must be new, and is of no use afterwards.
[[nodiscard]] std::vector<PartDifference> compare_states(Simulation& simulation, Bytes ours, Bytes theirs,
                                                         std::size_t max_values);

}  // namespace tactus
