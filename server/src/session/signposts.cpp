#include "session/signposts.hpp"

#include "packets/server_packet.hpp"

namespace tactus {
namespace {

// The picture holds until one has arrived.
constexpr int redirect_repeats = 2;
constexpr Duration redirect_interval = std::chrono::milliseconds{10};

}  // namespace

void Signposts::add_connection(Ticket ticket, Connection connection, const Route& route, TimePoint now) {
  const auto* way = ways_.find(ticket, now);
  if (way == nullptr) return;
  const auto id = connection.id();
  posts_.put(id, {std::move(connection), route, *way}, now);
  point(*posts_.find(id, now), route, now);
}

bool Signposts::answer(const Datagram& datagram) {
  auto* post = posts_.find(session_of(datagram.bytes), datagram.arrival);
  DatagramBuffer buffer;
  if (post == nullptr || std::holds_alternative<Drop>(post->connection.open(datagram.bytes, buffer, datagram.arrival)))
    return false;
  if (std::exchange(post->unproven, datagram.route) != datagram.route) post->credit_bytes = 0;
  post->credit_bytes += datagram.bytes.size();
  point(*post, datagram.route, datagram.arrival);
  return true;
}

void Signposts::point(Post& post, const Route& route, TimePoint now) const {
  if (now < post.quiet_until) return;
  for (int count = 0; count < redirect_repeats && post.connection.sent().has_room(); ++count) {
    DatagramBuffer buffer;
    auto out = post.connection.begin(buffer, now);
    write_server_packet(out, {.refusal = Reason::moved});
    write_redirect(out, *post.way);
    const auto cost = route == post.route ? 0 : out.finish().size() + tag_bytes;
    if (cost > post.credit_bytes) return;
    post.credit_bytes -= cost;
    post.quiet_until = now + redirect_interval;
    send_(route, post.connection.seal(buffer, out, now));
  }
}

}  // namespace tactus
