#include "telemetry/visit_note.hpp"

#include <cmath>

namespace tactus {

LogEntry VisitNote::entry(std::string address) const {
  constexpr std::array messages{
      "joined",
      "refused",
      "away",
      "resumed",
      "followed its room here",
      "left",
      "a token's exp seems to be in milliseconds, which makes it good for millennia; give it in seconds"};
  LogEntry entry{.level = kind == Kind::expiry_in_milliseconds ? LogLevel::warning : LogLevel::info,
                 .message = messages[static_cast<std::size_t>(kind)]};
  const auto text = [&](const char* name, std::string_view value) {
    if (!value.empty()) entry.fields.push_back({name, std::string{value}});
  };
  const auto number = [&](const char* name, double value) {
    entry.fields.push_back({name, std::round(100 * value) / 100});
  };

  text("room", room.view());
  text("player", player.view());
  if (seat == spectators) text("role", "spectator");
  if (seat && seat != spectators) number("seat", *seat);
  if (reason != Reason::none) text("reason", name_of(reason));
  text("detail", detail.view());
  if (!address.empty()) entry.fields.push_back({"address", std::move(address)});
  if (route.is_web()) text("transport", name_of(route.carrier));
  if (kind == Kind::away || kind == Kind::left) number("seconds", to_seconds(stay));
  if (round_trip) number("rtt_ms", 1000 * to_seconds(*round_trip));
  if (loss) number("loss_percent", 100 * *loss);
  if (starved) number("starved_percent", 100 * *starved);
  return entry;
}

}  // namespace tactus
