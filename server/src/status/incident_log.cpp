#include "status/incident_log.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// A tick this long is seen by players, even if all of it is made up.
constexpr Duration noticeable_tick = 100ms;
constexpr Duration long_silence = 1s;
// Trouble that comes again within this time is one incident.
constexpr Duration gap_between_incidents = 2s;

constexpr std::size_t records_before = 128;
constexpr std::size_t max_records = 512;
constexpr std::size_t max_rooms_named = 100;

}  // namespace

void IncidentLog::add(std::size_t thread, const TraceRecord& record, const FlightRecorder& recorder, Moment now) {
  const std::string_view room = record.name.view();
  if (record.kind == TraceRecord::Kind::crash) {
    auto& crash = begin(thread, record.start, recorder, now);
    crash.cause = "crash";
    crash.rooms.insert(crash.room = room);
    return crash.trace.push_back(record);
  }

  const auto lost = rate_.span_of(record.lost_slots);
  const auto due = record.start - record.lateness - lost;
  const auto end = record.start + record.length;
  const auto cause =
      record.overrun && (record.length >= lost || !record.loss_cause) ? record.overrun : record.loss_cause;
  const bool is_trouble = cause && (lost > 0s || record.length >= noticeable_tick);

  auto* near = is_trouble ? &continue_or_begin(thread, due, recorder, now) : ongoing_at(thread, due);
  if (near != nullptr && near->trace.size() < max_records) near->trace.push_back(record);
  if (!is_trouble) return;
  auto& incident = *near;
  auto& ongoing = ongoing_[thread];

  // A room that stood still once is behind for a while, and its ticks are then no new stall.
  const auto stall = std::max(record.length, lost + (lost > 0s ? record.lateness : 0s));
  ongoing.ends = end;
  incident.length = end - incident.began.time;
  incident.longest_stall = std::max(incident.longest_stall, stall);
  incident.lost += lost;
  if (incident.rooms.size() < max_rooms_named) incident.rooms.emplace(room);
  // Neighbours wait as long as the room that holds them up, and a little longer.
  const auto blame = cause == Cause::other_rooms ? stall / 4 : stall;
  if (blame <= ongoing.blame) return;
  ongoing.blame = blame;
  incident.cause = name_of(*cause);
  incident.room = room;
}

void IncidentLog::note_silence(std::size_t thread, std::string_view room, Duration silence,
                               const FlightRecorder& recorder, Moment now) {
  if (room.empty() || silence < long_silence) return;
  auto& incident = continue_or_begin(thread, now.time - silence, recorder, now);
  ongoing_[thread].ends = now.time;
  incident.length = now.time - incident.began.time;
  if (silence <= incident.longest_stall) return;
  ongoing_[thread].blame = {};
  incident.longest_stall = silence;
  incident.cause = "stuck";
  incident.rooms.insert(incident.room = room);
}

Incident* IncidentLog::ongoing_at(std::size_t thread, TimePoint time) {
  if (time - gap_between_incidents > ongoing_[thread].ends) return nullptr;
  const auto found = std::ranges::find(incidents_, ongoing_[thread].id, &Incident::id);
  return found != incidents_.end() ? &*found : nullptr;
}

Incident& IncidentLog::continue_or_begin(std::size_t thread, TimePoint time, const FlightRecorder& recorder,
                                         Moment now) {
  if (auto* incident = ongoing_at(thread, time)) return *incident;
  auto& incident = begin(thread, time, recorder, now);
  ongoing_[thread] = {.id = incident.id};
  return incident;
}

Incident& IncidentLog::begin(std::size_t thread, TimePoint time, const FlightRecorder& recorder, Moment now) {
  if (incidents_.size() == max_incidents) incidents_.pop_front();
  return incidents_.emplace_back(Incident{.id = ++last_id_,
                                          .thread = thread,
                                          .began = {time, now.wall_time_of(time)},
                                          .trace = recorder.latest(records_before)});
}

const Incident* IncidentLog::find(std::uint64_t id) const noexcept {
  const auto found = std::ranges::find(incidents_, id, &Incident::id);
  return found != incidents_.end() ? &*found : nullptr;
}

}  // namespace tactus
