// In place of udp_transport.cpp, in a browser.
#include <stdexcept>

#include "platform/transport.hpp"

namespace tactus {

std::unique_ptr<Transport> open_udp_transport(const std::string& /*server*/) {
  throw std::invalid_argument{"a browser has no UDP, so it connects through the JavaScript package"};
}

}  // namespace tactus
