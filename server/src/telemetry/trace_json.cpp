#include "telemetry/trace_json.hpp"

#include <algorithm>

#include "util/json.hpp"
#include "util/utc_text.hpp"

namespace tactus {
namespace {

// To the nanosecond: a viewer drops a slice that overhangs its parent by one.
double micros(Duration span) noexcept { return static_cast<double>(span.count()) / 1000; }

class TraceWriter {
 public:
  using Json = nlohmann::ordered_json;

  TraceWriter(TimePoint origin, std::chrono::system_clock::time_point wall_origin)
      : origin_{origin}, wall_origin_{wall_origin} {}

  void begin_thread() {
    ++thread_;
    event({{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", "tick thread " + std::to_string(thread_)}}}});
  }

  void write(const TraceRecord& record) {
    using Kind = TraceRecord::Kind;
    const auto name = record.name.view();
    switch (record.kind) {
      case Kind::tick: return write_tick(record, name);
      case Kind::span: return slice("game", name, record.start, record.length);
      case Kind::receive: return slice("phase", "receive", record.start, record.length);
      case Kind::idle: return slice("phase", "idle", record.start, record.length, {{"room", name}});
      case Kind::late_wake: return slice("host", "woke late", record.start, record.length);
      case Kind::crash: return slice("game", "crashed", record.start, record.length, {{"room", name}});
    }
  }

  // The events are serialised one by one and go into the empty list here, as a tree of them all could take 100 MB.
  [[nodiscard]] std::string finish() const {
    auto text = json_line(
        Json{{"displayTimeUnit", "ms"}, {"otherData", {{"begins", utc(origin_)}}}, {"traceEvents", Json::array()}});
    return text.insert(text.rfind(']'), events_) + '\n';
  }

 private:
  void write_tick(const TraceRecord& tick, std::string_view room) {
    Json details{{"tick", tick.tick}, {"late_us", micros(tick.lateness)}, {"lost_ticks", tick.lost_slots}};
    if (tick.overrun) {
      const auto end = tick.start + tick.length;
      const std::string cause{name_of(*tick.overrun)};
      details.update({{"overrun", cause}, {"time", utc(end)}});
      Json marked{{"room", room}};
      marked.update(details);
      event({{"ph", "i"},
             {"s", "p"},
             {"cat", "overrun"},
             {"name", "overrun: " + cause},
             {"ts", micros(end - origin_)},
             {"args", marked}});
    }
    slice("tick", room, tick.start, tick.length, details);
    slice("phase", "step", tick.start, tick.step);
    slice("phase", "publish", tick.start + tick.step, tick.publish);
    slice("phase", "send", tick.start + tick.step + tick.publish, tick.length - tick.step - tick.publish);
  }

  void slice(std::string_view category, std::string_view name, TimePoint start, Duration length,
             const Json& details = Json::object()) {
    event({{"ph", "X"},
           {"cat", category},
           {"name", name},
           {"ts", micros(start - origin_)},
           {"dur", micros(length)},
           {"args", details}});
  }

  void event(Json members) {
    members["pid"] = 1;
    members["tid"] = thread_;
    events_.append(events_.empty() ? "\n" : ",\n").append(json_line(members));
  }

  [[nodiscard]] std::string utc(TimePoint time) const { return utc_text(wall_origin_ + (time - origin_)); }

  TimePoint origin_;
  std::chrono::system_clock::time_point wall_origin_;
  int thread_ = 0;
  std::string events_;
};

}  // namespace

std::string trace_json(const std::vector<std::vector<TraceRecord>>& threads, TimePoint now,
                       std::chrono::system_clock::time_point wall_time) {
  auto origin = now;
  for (const auto& records : threads) {
    for (const auto& record : records) origin = std::min(origin, record.start);
  }
  TraceWriter writer{origin, wall_time - std::chrono::floor<std::chrono::system_clock::duration>(now - origin)};
  for (const auto& records : threads) {
    writer.begin_thread();
    for (const auto& record : records) writer.write(record);
  }
  return writer.finish();
}

}  // namespace tactus
