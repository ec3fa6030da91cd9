#include <fmt/core.h>
#include <httplib.h>

#include <tactus/server_options.hpp>

#include "commands/commands.hpp"
#include "net/address.hpp"
#include "util/http_timeouts.hpp"

namespace tactus {
namespace {

int check_health(const std::string& admin) {
  auto address = parse_address(admin).value();
  // So that the address that a server listens on can be given to both.
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";

  httplib::Client client{address.host, address.port};
  set_timeouts(client);
  const auto response = client.Get("/healthz");
  if (!response) throw std::runtime_error{"no server answers on " + address_text(address)};
  if (response->status != 200)
    throw std::runtime_error{"not healthy: " + std::string{clip_text(trim(response->body), 500)}};
  fmt::print("ok\n");
  return exit_done;
}

}  // namespace

Subcommand health_command() {
  const auto admin = std::make_shared<std::string>();
  return {"health",
          "Exit 0 if a server is live",
          "",
          {{"admin", "HOST:PORT", ServerOptions{}.admin, "The server's admin port", take_address(*admin)}},
          [admin] { return check_health(*admin); }};
}

}  // namespace tactus
