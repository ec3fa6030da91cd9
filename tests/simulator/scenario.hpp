#pragma once

#include <cstdint>

namespace tactus::simulator {

// What some scenarios went through.
struct Coverage {
  std::uint64_t faults = 0;
  std::uint64_t visitors = 0;
  std::uint64_t recovered = 0;  // the others left, or had cause to be dropped
  std::uint64_t resumes = 0;
  std::uint64_t absences = 0;  // that a survivor came back from
  std::uint64_t takeovers = 0;
  std::uint64_t rollbacks = 0;
  std::uint64_t loaded_rooms = 0;  // from a save, or woken
  std::uint64_t recoveries = 0;    // of clients, after a crash
  std::uint64_t moves = 0;
  std::uint64_t hand_overs = 0;
  std::uint64_t failed_hand_overs = 0;
  std::uint64_t interrupted_hand_overs = 0;  // by a fault, while their room had stopped
  std::uint64_t spread_out = 0;              // scenarios that ended with rooms on several threads
};

// Each draws its servers, their visitors and their troubles from the seed, and plays them out. Throws if a check fails.
void run_one_server(std::uint64_t seed, Coverage& coverage);
void run_hand_overs(std::uint64_t seed, Coverage& coverage);

}  // namespace tactus::simulator
