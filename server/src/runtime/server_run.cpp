#include "runtime/server_run.hpp"

namespace tactus {
namespace {

constexpr std::size_t mailbox_size = 4096;

}  // namespace

ServerRun::ServerRun(std::shared_ptr<const Settings> given_settings, std::shared_ptr<const KeyRing> given_keys)
    : settings{std::move(given_settings)},
      keys{std::move(given_keys)},
      sockets{UdpSocket::open_port(settings->options.listen, lanes, settings->options.receive_buffer_bytes)} {
  if (!settings->options.web.listen.empty())
    gateway.emplace(*settings, lanes, sockets, [this](LogEntry entry) { log_later(std::move(entry)); });
  for (std::size_t thread = 0; thread < settings->threads; ++thread)
    ticks.emplace_back(*settings, thread, socket_of(thread + 1), cgroup, work);
  work.wake_coordinator = [this] { handshake_socket().wake(); };

  const auto wanted = settings->options.receive_buffer_bytes;
  if (const auto bytes = handshake_socket().receive_buffer_bytes(); bytes + 1 < wanted) {
    write_log({LogLevel::warning,
               "the host limits receive buffers; to ride out stalls and floods, raise net.core.rmem_max",
               {{"bytes", static_cast<double>(bytes)}, {"wanted", static_cast<double>(wanted)}}});
  }
}

void ServerRun::log_later(LogEntry entry) {
  const auto message = entry.message;
  if (!later_entries.push(entry, mailbox_size)) log.count_lost(message, 1);
}

void ServerRun::ask_keeper(ImageTask task) {
  if (image_tasks.push(task, SIZE_MAX)) work.image_work.post();
}

void ServerRun::tell_coordinator(ImageNews news) {
  if (image_news.push(news, SIZE_MAX)) handshake_socket().wake();
}

void ServerRun::dismiss_keeper() {
  image_tasks.close();
  work.image_work.post();
}

void ServerRun::submit(BackendRequest request) {
  if (requests.push(request, mailbox_size)) return handshake_socket().wake();
  request.reply(requests.is_closed() ? BackendReply{BackendStatus::draining, "the server is not running"}
                                     : BackendReply{BackendStatus::busy, "too many requests are waiting"});
}

}  // namespace tactus
