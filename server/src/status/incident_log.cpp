#include "status/incident_log.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// A tick this long is seen by players, even if all of it is made up.
constexpr Duration noticeable_tick = 100ms;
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
    crash.rooms.insert(crash.room = room);
    return crash.trace.push_back(record);
  }

  const auto lost = rate_.span_of(record.lost_slots);
  const auto due = record.start - record.lateness - lost;
  const auto end = record.start + record.length;
  const auto cause =
      record.overrun && (record.length >= lost || !record.loss_cause) ? record.overrun : record.loss_cause;
  const bool is_trouble = cause && (lost > 0s || record.length >= noticeable_tick);

  auto& ongoing = ongoing_[thread];
  const bool is_near = due - gap_between_incidents <= ongoing.ends;
  if (!is_trouble && !is_near) return;
  auto place = std::ranges::find(incidents_, ongoing.id, &Incident::id);
  if (!is_near || place == incidents_.end()) {
    if (!is_trouble) return;
    ongoing = {.id = begin(thread, due, recorder, now).id};
    place = std::prev(incidents_.end());
  }
  auto& incident = *place;
  if (incident.trace.size() < max_records) incident.trace.push_back(record);
  if (!is_trouble) return;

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
  incident.cause = cause;
  incident.room = room;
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
