#include "web/http_session.hpp"

#include "util/json.hpp"
#include "web/web_root.hpp"

namespace tactus {
namespace {

constexpr int web_info_version = 1;
// A peer that sends pings and reads nothing would otherwise pile up their answers.
constexpr std::size_t max_outgoing_bytes = 4 * Download::piece_bytes;

// What a page needs before it connects, and what lets it name the cause if it cannot. Any page may read it.
HttpReply web_info(const WebContext& context, const HttpRequest& request) {
  const auto& settings = context.settings;
  const nlohmann::ordered_json info{{"version", web_info_version},
                                    {"game", settings.game.name},
                                    {"needs_token", !settings.is_open()},
                                    {"allows_origin", context.policy.allows_origin(request)},
                                    {"certificate_hashes", context.certificates.current().hashes}};
  return {200, "application/json", json_line(info) + '\n'};
}

}  // namespace

HttpSession::HttpSession(const WebContext& context, WebLine& line, const Route& peer)
    : context_{&context},
      line_{&line},
      peer_{peer},
      read_budget_{2 * context.settings.packets_per_second(), std::chrono::seconds{2}} {
  if (!context.certificates.is_own()) tls_.emplace(context.certificates.current().credentials, outgoing_);
}

void HttpSession::receive(Bytes bytes, TimePoint now) {
  if (stage_ == Stage::ending) return;
  if (!read_budget_.has_token(now) || outgoing_.size() > max_outgoing_bytes) return end_for(WebRefusal::flood);
  for (std::size_t paid = 0; paid < bytes.size(); paid += largest_datagram_bytes) read_budget_.take(now);
  now_ = now;
  if (!tls_) return take_plain(bytes);
  if (tls_->receive(bytes, [this](Bytes plain) { take_plain(plain); })) return;
  stage_ == Stage::asking ? end_for(WebRefusal::malformed) : end();
}

void HttpSession::take_plain(Bytes plain) {
  if (stage_ == Stage::asking) {
    request_ = reader_->read(as_text(plain));
    if (request_ != nullptr) answer(*request_);
  } else if (stage_ == Stage::playing) {
    const auto ending = websocket_->receive(plain);
    for (auto frames = websocket_->take_frame_count(); frames > 1; --frames) read_budget_.take(now_);
    send_frames();
    if (ending == WebSocket::End::closed) return end();
    if (ending) end_for(ending == WebSocket::End::too_large ? WebRefusal::too_large : WebRefusal::malformed);
  }
}

void HttpSession::answer(const HttpRequest& request) {
  if (request.fault) {
    context_->count(request.fault->status == 400 ? WebRefusal::malformed : WebRefusal::too_large);
    return reply(request, *request.fault);
  }
  if (!context_->policy.allows_host(request)) {
    context_->note(WebRefusal::host, request);
    return reply(request, reply_for(WebRefusal::host));
  }
  // Below any folder, so that a page finds them beside itself, and a proxy need not cut a path.
  if (request.path().ends_with(web_info_path))
    return reply(request, web_info(*context_, request), "Access-Control-Allow-Origin: *\r\nVary: Origin\r\n");
  if (request.path().ends_with(web_play_path)) return open_websocket(request);
  stage_ = Stage::downloading;
}

void HttpSession::open_websocket(const HttpRequest& request) {
  const auto head = accept_websocket(request);
  if (!head) {
    context_->note(WebRefusal::malformed, request);
    return reply(request, reply_for(WebRefusal::malformed));
  }
  const auto opened = context_->open_line(*line_, request, peer_, now_);
  if (const auto* refusal = std::get_if<WebRefusal>(&opened)) return reply(request, reply_for(*refusal));

  id_ = std::get<Switchboard::LineId>(opened);
  stage_ = Stage::playing;
  send(as_bytes(*head));
  websocket_.emplace(frames_, [this](Bytes datagram) { context_->switchboard.take_datagram(*id_, datagram, now_); });
  request_ = nullptr;
  reader_.reset();
}

void HttpSession::reply(const HttpRequest& request, const HttpReply& reply, std::string_view more_headers) {
  send(as_bytes(web_reply_text(request, reply, more_headers)));
  end();
}

void HttpSession::send(Bytes plain) {
  if (tls_) return tls_->send(plain);
  outgoing_.insert(outgoing_.end(), plain.begin(), plain.end());
}

void HttpSession::fill(TimePoint now) {
  if (stage_ != Stage::playing || !outgoing_.empty()) return;
  // A few at a time, as what has been framed can no longer be dropped.
  auto& queue = context_->switchboard.queue_of(*id_, now);
  for (; !queue.empty() && frames_.size() < 3 * largest_datagram_bytes; queue.pop()) websocket_->send(queue.front());
  send_frames();
}

void HttpSession::send_frames() {
  send(frames_);
  frames_.clear();
}

void HttpSession::end_for(WebRefusal refusal) {
  context_->count(refusal);
  end();
}

void HttpSession::end() {
  if (std::exchange(stage_, Stage::ending) == Stage::ending) return;
  unplug();
  if (websocket_) websocket_->close();
  send_frames();
  if (tls_) tls_->close();
}

void HttpSession::unplug() {
  if (id_) context_->switchboard.unplug(*std::exchange(id_, std::nullopt));
}

}  // namespace tactus
