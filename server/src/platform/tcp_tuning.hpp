#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace tactus {

// Each write goes out at once, and the kernel refuses more while any is waiting for the link. What waits then stays
// with the sender, who can still drop it.
inline void tune_for_datagrams(int socket) noexcept {
  const int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &on, sizeof on);
  // With few segments in flight, a second loss in a row does not double the wait.
  setsockopt(socket, IPPROTO_TCP, TCP_THIN_LINEAR_TIMEOUTS, &on, sizeof on);
}

}  // namespace tactus
