#include "telemetry/flight_recorder.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "util/json_text.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

constexpr Duration kept_before = 100ms;
constexpr Duration kept_after = 50ms;

// In microseconds, and exact: a viewer drops a slice that overhangs its parent by a nanosecond.
std::string micros(Duration span) { return fmt::format("{}.{:03}", span.count() / 1000, span.count() % 1000); }

class TraceWriter {
 public:
  TraceWriter(TimePoint origin, std::chrono::system_clock::time_point wall_origin)
      : origin_{origin}, wall_origin_{wall_origin} {}

  void begin_thread() {
    ++thread_;
    event(fmt::format(R"("ph":"M","name":"thread_name","args":{{"name":"tick thread {}"}})", thread_));
  }

  void write(const TraceRecord& record) {
    using Kind = TraceRecord::Kind;
    const auto name = json_text(record.name.view());
    switch (record.kind) {
      case Kind::tick: return write_tick(record, name);
      case Kind::span: return slice("game", name, record.start, record.length);
      case Kind::receive: return slice("phase", R"("receive")", record.start, record.length);
      case Kind::idle: return slice("phase", R"("idle")", record.start, record.length, R"("room":)" + name);
      case Kind::late_wake: return slice("host", R"("woke late")", record.start, record.length);
    }
  }

  [[nodiscard]] std::string finish() const {
    return fmt::format(R"({{"displayTimeUnit":"ms","otherData":{{"begins":"{}"}},"traceEvents":[{}]}})"
                       "\n",
                       utc(origin_), events_);
  }

 private:
  void write_tick(const TraceRecord& tick, const std::string& room) {
    auto details =
        fmt::format(R"("tick":{},"late_us":{},"lost_ticks":{})", tick.tick, micros(tick.lateness), tick.lost_slots);
    const auto end = tick.start + tick.length;
    if (tick.overrun) {
      const auto cause = cause_names[static_cast<std::size_t>(*tick.overrun)];
      details += fmt::format(R"(,"overrun":"{}","time":"{}")", cause, utc(end));
      event(fmt::format(R"("ph":"i","s":"p","cat":"overrun","name":"overrun: {}","ts":{},"args":{{"room":{},{}}})",
                        cause, micros(end - origin_), room, details));
    }
    slice("tick", room, tick.start, tick.length, details);
    slice("phase", R"("step")", tick.start, tick.step);
    slice("phase", R"("publish")", tick.start + tick.step, tick.publish);
    slice("phase", R"("send")", tick.start + tick.step + tick.publish, tick.length - tick.step - tick.publish);
  }

  void slice(std::string_view category, std::string_view name, TimePoint start, Duration length,
             std::string_view details = {}) {
    event(fmt::format(R"("ph":"X","cat":"{}","name":{},"ts":{},"dur":{},"args":{{{}}})", category, name,
                      micros(start - origin_), micros(length), details));
  }

  void event(std::string_view members) {
    fmt::format_to(std::back_inserter(events_), "{}\n{{\"pid\":1,\"tid\":{},{}}}", events_.empty() ? "" : ",", thread_,
                   members);
  }

  [[nodiscard]] std::string utc(TimePoint time) const {
    const auto wall = std::chrono::floor<std::chrono::milliseconds>(wall_origin_ + (time - origin_));
    return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(wall)),
                       wall.time_since_epoch().count() % 1000);
  }

  TimePoint origin_;
  std::chrono::system_clock::time_point wall_origin_;
  int thread_ = 0;
  std::string events_;
};

}  // namespace

void FlightRecorder::add(const TraceRecord& record) {
  if (recent_.size() == max_recent_) {
    if (recent_.front().near_overrun) {
      if (kept_.size() == 2 * max_recent_) kept_.pop_front();
      kept_.push_back(recent_.front().record);
    }
    recent_.pop_front();
  }
  if (record.overrun) {
    keep_until_ = record.start + record.length + kept_after;
    // Back to before the tick was due, for whatever held it up.
    const auto since = record.start - record.lateness - kept_before;
    for (auto index = recent_.size(); index-- > 0 && !recent_[index].near_overrun;) {
      if (recent_[index].record.start + recent_[index].record.length < since) break;
      recent_[index].near_overrun = true;
    }
  }
  recent_.push_back({record, record.start <= keep_until_});
}

std::vector<TraceRecord> FlightRecorder::records() const {
  std::vector<TraceRecord> all;
  all.reserve(kept_.size() + recent_.size());
  for (std::size_t index = 0; index < kept_.size(); ++index) all.push_back(kept_[index]);
  for (std::size_t index = 0; index < recent_.size(); ++index) all.push_back(recent_[index].record);
  return all;
}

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
