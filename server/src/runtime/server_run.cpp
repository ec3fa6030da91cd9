#include "runtime/server_run.hpp"

namespace tactus {

ServerRun::ServerRun(std::shared_ptr<const Settings> given_settings, std::shared_ptr<const KeyRing> given_keys)
    : settings{std::move(given_settings)},
      keys{std::move(given_keys)},
      sockets{UdpSocket::open_port(settings->options.listen, lanes, settings->options.receive_buffer_bytes)} {
  for (std::size_t thread = 0; thread < settings->threads; ++thread)
    ticks.emplace_back(*settings, thread, sockets[thread + 1], cgroup, jobs);

  const auto wanted = settings->options.receive_buffer_bytes;
  if (const auto bytes = handshake_socket().receive_buffer_bytes(); bytes + 1 < wanted) {
    write_log({LogLevel::warning,
               "the host limits receive buffers; to ride out stalls and floods, raise net.core.rmem_max",
               {{"bytes", static_cast<double>(bytes)}, {"wanted", static_cast<double>(wanted)}}});
  }
}

}  // namespace tactus
