#include "telemetry/status.hpp"

namespace tactus {

void ServerStatus::add(ThreadStatus thread) {
  counters += thread.shard.counters;
  rooms += thread.shard.rooms.size();
  for (const auto& room : thread.shard.rooms) {
    players += room.players;
    spectators += room.spectators;
  }
  longest_silence = std::max(longest_silence, thread.silence);
  highest_load = std::max(highest_load, thread.load);
  threads.push_back(std::move(thread));
}

std::vector<RoomStatus> ServerStatus::list_rooms() const {
  std::vector<RoomStatus> list;
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    for (const auto& room : threads[thread].shard.rooms) {
      const auto& record = room.record;
      list.push_back({std::string{room.name.view()}, thread + 1, room.players, room.spectators, room.tick,
                      record.catch_up_ticks, room.ledger, record.overruns,
                      std::string{record.latest_cause ? name_of(*record.latest_cause) : ""}, record.busy, record.frames,
                      record.starved_frames});
    }
  }
  return list;
}

}  // namespace tactus
