#include "quic/http3.hpp"

#include <nghttp3/nghttp3.h>

#include "util/bits.hpp"

namespace tactus::http3 {
namespace {

constexpr std::uint8_t control_stream_type = 0;
constexpr std::uint64_t headers_frame = 1;
constexpr std::uint64_t settings_frame = 4;

// Each is set to 1. Browsers follow different drafts, and ignore the settings that they do not know.
constexpr auto enabled_settings = std::to_array<std::uint64_t>({
    0x08,        // ENABLE_CONNECT_PROTOCOL
    0x33,        // H3_DATAGRAM
    0xffd277,    // the same, in its draft 4
    0x2b603742,  // ENABLE_WEBTRANSPORT, of draft 2, for Chrome and Firefox
    0xc671706a,  // WEBTRANSPORT_MAX_SESSIONS, of draft 7
    0x14e9cd29,  // WT_MAX_SESSIONS, of draft 13, for Safari
});

// RFC 9000, section 16: two bits give the length, as 1, 2, 4 or 8 bytes.
std::uint64_t read_varint(BitReader& in) noexcept {
  const auto more_bytes = (1U << in.bits(2)) - 1;
  auto value = in.bits(6);
  for (unsigned count = 0; count < more_bytes; ++count) value = value << 8U | in.bits(8);
  return value;
}

void append_varint(Buffer& out, std::uint64_t value) {
  unsigned length_code = 0;
  while (value >> ((8U << length_code) - 2) != 0) ++length_code;
  value |= std::uint64_t{length_code} << ((8U << length_code) - 2);
  for (auto bytes = 1U << length_code; bytes-- > 0;) out.push_back(static_cast<std::uint8_t>(value >> 8 * bytes));
}

void append_frame(Buffer& out, std::uint64_t type, const Buffer& payload) {
  append_varint(out, type);
  append_varint(out, payload.size());
  out.insert(out.end(), payload.begin(), payload.end());
}

template <class Object, class Open>
std::unique_ptr<Object, void (*)(Object*)> make_qpack(Open open, void (*close)(Object*)) {
  Object* object = nullptr;
  if (open(&object) != 0) throw std::bad_alloc{};
  return {object, close};
}

std::string take_text(nghttp3_rcbuf* counted) {
  const std::unique_ptr<nghttp3_rcbuf, void (*)(nghttp3_rcbuf*)> owned{counted, nghttp3_rcbuf_decref};
  const auto bytes = nghttp3_rcbuf_get_buf(counted);
  return std::string{as_text({bytes.base, bytes.len})};
}

HttpRequest faulty(int status) { return {.fault = HttpReply{status}}; }

// The server allows no dynamic table, so a block stands alone.
HttpRequest read_headers(Bytes block) {
  const auto* memory = nghttp3_mem_default();
  const auto decoder =
      make_qpack([&](auto** out) { return nghttp3_qpack_decoder_new(out, 0, 0, memory); }, nghttp3_qpack_decoder_del);
  const auto stream =
      make_qpack([&](auto** out) { return nghttp3_qpack_stream_context_new(out, session_stream, memory); },
                 nghttp3_qpack_stream_context_del);
  HttpRequest request;
  for (std::uint8_t flags = 0; (flags & NGHTTP3_QPACK_DECODE_FLAG_FINAL) == 0;) {
    nghttp3_qpack_nv field{};
    const auto used = nghttp3_qpack_decoder_read_request(decoder.get(), stream.get(), &field, &flags, block.data(),
                                                         block.size(), /*fin=*/1);
    if (used < 0 || (flags & (NGHTTP3_QPACK_DECODE_FLAG_EMIT | NGHTTP3_QPACK_DECODE_FLAG_FINAL)) == 0)
      return faulty(400);
    block = block.subspan(static_cast<std::size_t>(used));
    if ((flags & NGHTTP3_QPACK_DECODE_FLAG_EMIT) != 0) request.headers[take_text(field.name)] = take_text(field.value);
  }
  request.method = request.header(":method");
  request.target = request.header(":path");
  request.headers["host"] = request.header(":authority");
  request.headers["upgrade"] = request.header(":protocol");
  // No proxy adds this to what it cannot read, so it would be the client's own word.
  request.headers.erase("x-forwarded-for");
  return request;
}

}  // namespace

Buffer control_stream() {
  Buffer settings;
  for (const auto setting : enabled_settings) {
    append_varint(settings, setting);
    append_varint(settings, 1);
  }
  Buffer stream{control_stream_type};
  append_frame(stream, settings_frame, settings);
  return stream;
}

std::optional<HttpRequest> read_request(Bytes stream) {
  constexpr auto most = HttpRequestReader::max_head_bytes;
  for (BitReader in{stream}; in.ok();) {
    const auto type = read_varint(in);
    const auto length = read_varint(in);
    if (in.ok() && length > most) return faulty(431);
    const auto payload = in.view(static_cast<std::size_t>(length));
    if (in.ok() && type == headers_frame) return read_headers(payload);
  }
  return stream.size() > most ? std::optional{faulty(431)} : std::nullopt;
}

Buffer reply(int status) {
  const auto* memory = nghttp3_mem_default();
  const auto encoder =
      make_qpack([&](auto** out) { return nghttp3_qpack_encoder_new(out, 0, memory); }, nghttp3_qpack_encoder_del);
  std::array<std::string, 4> texts{":status", std::to_string(status), "sec-webtransport-http3-draft", "draft02"};
  const auto field = [&](std::size_t at) {
    const auto bytes = [&](std::size_t text) { return reinterpret_cast<std::uint8_t*>(texts[text].data()); };
    return nghttp3_nv{bytes(at), bytes(at + 1), texts[at].size(), texts[at + 1].size(), NGHTTP3_NV_FLAG_NONE};
  };
  const std::array fields{field(0), field(2)};
  std::array<nghttp3_buf, 3> parts{};  // the prefix, the fields, and what would go to a dynamic table
  const int result = nghttp3_qpack_encoder_encode(encoder.get(), parts.data(), &parts[1], &parts[2], session_stream,
                                                  fields.data(), fields.size());
  Buffer block;
  for (auto& part : parts) {
    block.insert(block.end(), part.pos, part.last);
    nghttp3_buf_free(&part, memory);
  }
  if (result != 0) throw std::bad_alloc{};
  Buffer frame;
  append_frame(frame, headers_frame, block);
  return frame;
}

}  // namespace tactus::http3
