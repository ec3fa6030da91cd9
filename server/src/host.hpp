#pragma once

#include <optional>

#include <tactus/server_options.hpp>

#include "admission.hpp"
#include "counters.hpp"
#include "recording.hpp"
#include "settings.hpp"
#include "state_image.hpp"

namespace tactus {

struct RoomReport {
  ClosedRoom closed;
  std::shared_ptr<Recording> recording;  // the hook waits for it; null if there is none
};

// All that a shard needs from outside. A tick thread gives it the real thing, and the harness a simulation.
// No call may block.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  [[nodiscard]] virtual TimePoint now() = 0;
  // Whether the process was stopped and continued since this was last asked.
  [[nodiscard]] virtual bool was_suspended() = 0;
  // Names the room whose game is about to run, or none, for a watchdog to report if it never returns.
  virtual void entering(std::string_view room, TimePoint now) = 0;

  // The bytes last until the next call.
  [[nodiscard]] virtual std::optional<Datagram> receive() = 0;
  // May hold the datagram until `flush`.
  virtual void send(const Route& route, Bytes datagram) = 0;
  virtual void flush() = 0;

  [[nodiscard]] virtual std::optional<Admission> next_admission() = 0;
  // How many more rooms are sure to find a place with `report`, `record` and `pack`.
  [[nodiscard]] virtual std::size_t report_capacity() = 0;
  virtual void report(RoomReport room) = 0;
  virtual void report_desync(Desync desync) = 0;
  // Each has the slow work done elsewhere. A room has one image at a time being packed.
  virtual void record(std::shared_ptr<Recording> recording) = 0;
  virtual void pack(std::shared_ptr<StateImage> image) = 0;
};

// What the rooms and seats of one shard share.
struct ShardContext {
  const Settings& settings;
  Host& host;
  Entropy entropy;
  Counters counters;
  InputBlock scratch_inputs;
};

}  // namespace tactus
