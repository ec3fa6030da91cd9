#include <fmt/core.h>

#include <tactus/token.hpp>

#include "commands/commands.hpp"

namespace tactus {
namespace {

struct TokenFlags {
  std::vector<std::string> keys;
  TokenOptions token;
  Duration lifetime{};
};

int print_token(TokenFlags& flags) {
  if (flags.keys.empty()) throw std::invalid_argument{"--key-file is needed; `keygen` prints a key to put in one"};
  warn_of_key_comments(flags.keys);
  flags.token.expires = std::chrono::system_clock::now() + std::chrono::ceil<std::chrono::seconds>(flags.lifetime);
  fmt::print("{}\n", mint_token(flags.keys.front(), flags.token));
  return exit_done;
}

}  // namespace

Subcommand token_command() {
  const auto flags = std::make_shared<TokenFlags>();
  return {
      "token",
      "Print a join token",
      "",
      {{"key-file", "FILE", "", "Sign with this file's first key", take_key_file(flags->keys)},
       {"player", "NAME", "player", "The player (`sub`)", take_text(flags->token.player)},
       {"room", "NAME", "", "The room (the first with space)", take_text(flags->token.room)},
       {"audience", "NAME", "", "The server that it is for, as `aud`", take_text(flags->token.audience)},
       {"ttl", "SECONDS", "3600", "How long it admits the player", take_seconds(flags->lifetime, 1, 1e8)},
       flag("spectator", "Admit to watch, and not to play", flags->token.spectator),
       {"claims", "JSON", "", R"(More claims, such as {"match": {"map": "dune"}})", take_text(flags->token.claims)}},
      [flags] { return print_token(*flags); }};
}

Subcommand keygen_command() {
  return {"keygen", "Print a new key, for a key file", "", {}, []() -> int {
            fmt::print("{}\n", generate_key());
            return exit_done;
          }};
}

}  // namespace tactus
