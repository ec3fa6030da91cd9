#pragma once

#include "messages/goodbye.hpp"
#include "messages/hashes.hpp"
#include "messages/join.hpp"
#include "messages/report.hpp"
#include "messages/seating.hpp"
#include "messages/state_offer.hpp"
#include "transport/counter_message.hpp"
namespace tactus::fuzz {

// The sample games, with options that cannot make a step slow.
[[nodiscard]] const std::vector<GameType>& games();

// A few steps of a real match in every encoding, to make seeds from.
struct Sample {
  struct Step {
    Buffer frame;  // with its length in front
    Buffer snapshot;
    Buffer state;  // after it
  };

  Seating seating;  // with an origin
  Buffer first_state;
  std::vector<Step> steps;
};

// Any number picks one of the games.
[[nodiscard]] const Sample& sample(std::size_t game);
[[nodiscard]] inline const GameType& game(std::size_t number) { return games()[number % games().size()]; }
// The same match's, in a room that has features.
[[nodiscard]] Buffer last_state_with(Features features, std::size_t game);

// It has only a seating without an origin, and snapshots.
[[nodiscard]] const Sample& sample_of_every_type();

// Reads all of a scene, as a renderer would, and requires finite numbers.
void inspect(const Scene& scene);

}  // namespace tactus::fuzz
