#include "links/link_model.hpp"
#include "tape.hpp"
#include "target.hpp"

namespace tactus::fuzz {
namespace {

void run_link_trace(Bytes input) try {
  const auto trace = LinkTrace::parse("1", as_text(input));
  LinkModel link{{.trace = &trace}, 1};
  TimePoint latest;
  for (int count = 0; count < 64; ++count) {
    const TimePoint entered{count * count * std::chrono::milliseconds{7}};
    link.carry(entered, Buffer(largest_datagram_bytes), [&](TimePoint arrival, Bytes) {
      require(arrival >= entered && arrival >= std::exchange(latest, arrival),
              "a queue keeps its order, and time goes on");
    });
  }
} catch (const std::invalid_argument& error) {
  require(std::string_view{error.what()}.find(", line ") != std::string_view::npos, "a refusal names its line");
}

std::vector<Buffer> link_trace_seeds() {
  const auto text = as_bytes("0\n0\n3\r\n\n 250\n4294967295\n");
  return {{text.begin(), text.end()}};
}

}  // namespace

const Target link_trace_target{"link_trace", run_link_trace, link_trace_seeds};

}  // namespace tactus::fuzz
