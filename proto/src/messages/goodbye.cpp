#include "messages/goodbye.hpp"

#include "messages/protobuf.hpp"

namespace tactus {

void to_wire(const Goodbye& goodbye, wire::Goodbye& out) {
  out.set_reason(static_cast<std::uint32_t>(goodbye.reason));
  out.set_text(goodbye.text);
}

Goodbye from_wire(const wire::Goodbye& in) {
  const bool is_a_code = in.reason() > 0 && in.reason() <= UINT16_MAX;
  return {is_a_code ? static_cast<Reason>(in.reason()) : Reason::protocol_error, in.text()};
}

Buffer encode(const Goodbye& goodbye) {
  wire::Goodbye out;
  to_wire(goodbye, out);
  return serialise(out);
}

std::optional<Goodbye> decode_goodbye(Bytes bytes) {
  wire::Goodbye in;
  if (!parse(in, bytes)) return std::nullopt;
  return from_wire(in);
}

}  // namespace tactus
