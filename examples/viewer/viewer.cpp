#include "viewer.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "window.hpp"

namespace viewer {
namespace {

enum ExitCode : int { done, failed, misuse };

// A server's text must not reach the terminal as control codes.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text;
}

int join(const tactus::ClientOptions& options, tactus::FramePacer& pacer) {
  tactus::Client client{options};
  play(client, pacer);
  const auto& [reason, text] = client.ending();
  if (reason == tactus::Reason::none) return done;
  fmt::print(stderr, "{}: {}{}\n", name_of(reason), describe(reason), text.empty() ? "" : " (" + printable(text) + ")");
  using enum tactus::Reason;
  return reason == match_over || reason == room_empty || reason == closed_by_backend ? done : failed;
}

}  // namespace

int run(const std::vector<tactus::GameType>& games, int argc, char** argv) {
  tactus::ClientOptions client{.games = games, .network_thread = true};
  tactus::PacerOptions pacing{.stamps = tactus::PacerOptions::Stamps::noisy};
  std::string recording;
  double extrapolation_ms = 0;
  double rollback_ms = 0;
  double delay_ms = 0;
  bool variable = false;

  CLI::App app{"Joins a Tactus server, or plays a recording"};
  auto* file = app.add_option("recording", recording, "A .tactus file to play, instead of joining")->type_name("FILE");
  auto* token = app.add_option("--token", client.token, "Join with this token")->type_name("JWT")->excludes(file);
  app.add_option("--server", client.server, "The server")
      ->type_name("HOST:PORT")
      ->capture_default_str()
      ->excludes(file);
  app.add_option("--name", client.name, "Without a token: the player's name")->excludes(token, file);
  app.add_option("--room", client.room, "Without a token: the room (the first with space)")->excludes(token, file);
  app.add_flag("--spectate", client.spectate, "Without a token: watch, and take no seat")->excludes(token, file);
  app.add_option("--extrapolate-ms", extrapolation_ms, "How long entities carry on when state runs out (0)")
      ->check(CLI::Range(0.0, 1000.0));
  app.add_option("--max-rollback-ms", rollback_ms, "In lockstep, how far to predict; 0 for no rollback (0)")
      ->check(CLI::Range(0.0, 1000.0));
  app.add_option("--input-delay-ms", delay_ms, "In lockstep, how long own input always takes to show (0)")
      ->check(CLI::Range(0.0, 1000.0));
  app.add_option("--desync-folder", client.desync_folder, "Write each desync to a file there")->type_name("DIR");
  app.add_option("--max-fps", pacing.max_fps, "A cap on the frame rate (none)")->check(CLI::Range(1.0, 1000.0));
  app.add_flag("--variable-refresh", variable, "The display waits for each frame");

  try {
    app.parse(argc, argv);
    client.max_extrapolation = tactus::from_seconds(extrapolation_ms / 1000);
    client.max_rollback = tactus::from_seconds(rollback_ms / 1000);
    client.input_delay = tactus::from_seconds(delay_ms / 1000);
    if (variable) pacing.stamps = tactus::PacerOptions::Stamps::variable;
    tactus::FramePacer pacer{pacing};
    if (file->count() == 0) return join(client, pacer);
    tactus::Playback playback{recording, games};
    watch(playback, pacer);
    return done;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : misuse;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? misuse : failed;
  }
}

}  // namespace viewer
