#include "session/path_validator.hpp"

namespace tactus {

void PathValidator::observe(const Datagram& datagram, bool newest, const std::optional<Challenge>& echo,
                            const Entropy& entropy) {
  if (datagram.route == route_) {
    if (newest) probe_.reset();
    return;
  }
  if (!probe_ || probe_->route != datagram.route) {
    if (!newest) return;
    probe_ = Probe{datagram.route, draw<Challenge>(entropy)};
  }
  probe_->credit_bytes += datagram.bytes.size();
  if (echo == probe_->challenge) {
    route_ = datagram.route;
    probe_.reset();
  }
}

}  // namespace tactus
